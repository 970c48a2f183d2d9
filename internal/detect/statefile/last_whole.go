package statefile

import (
	"context"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfhistory"
)

// offerLastWhole adds the commands that restore the last complete version of a remote
// state that the engine cannot read. The engine refuses every push over such a state,
// even a forced push, so the commands write to the bucket.
func offerLastWhole(ctx context.Context, pass *detect.Pass, finding *detect.Finding) {
	source := pass.History()
	timeline, err := tfhistory.Open(ctx, source, tfhistory.PageSize)
	if err != nil {
		finding.Evidence = append(finding.Evidence, "its earlier versions cannot be listed: "+err.Error())
		return
	}
	at, state, err := timeline.LastWhole(ctx)
	if err != nil {
		finding.Evidence = append(finding.Evidence, "its last complete version is not known: "+err.Error())
		return
	}
	if at == 0 {
		return // the current version is complete, and only the user can know whether it is the right state
	}
	id := timeline.Versions[at].ID
	finding.Evidence = append(finding.Evidence, describeWhole("version "+id, state))
	var commands []string
	for _, command := range source.Store.PutBack(id) {
		commands = append(commands, fix.Shell(command...))
	}
	if len(commands) > 0 {
		finding.Advice = strings.TrimSpace("Terraform refuses to push over this state, so restore the last complete " +
			"version in the bucket:\n  " + strings.Join(commands, "\n  ") + "\nThen run tfrepair again.\n" +
			finding.Advice)
	}
}
