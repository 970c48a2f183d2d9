package statefile

import (
	"context"
	"path/filepath"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfstate"
)

var lostRule = detect.Rule{
	ID: "state-lost", Title: "Lost state", Severity: detect.Error, Kinds: []fix.Kind{fix.KindRestore},
	Stage: detect.Retrospective, BlocksRepairs: true, ProviderConfirms: true,
	Doc: "An earlier version of the state has objects that the plan would create again, " +
		"or has newer values than the current state.\n\n" +
		"This happens after a `state rm`, a forced push of an old state, a deleted state, or two applies with no " +
		"lock. The rule reads the backend's history only if the plan has a create that is neither a rename nor " +
		"drift, or if there is a sign that the serial went down. One such sign is a plan that replaces or overwrites " +
		"a secret. If the search finds nothing and leaves versions unread, a note says how many it read.\n\n" +
		"The rule reports no error for an object that was destroyed, or that another root or workspace now " +
		"manages. An entry that a `removed` block removed looks lost if its resource is declared again, unless the " +
		"backend's history shows that an apply removed the entry. " +
		"If another rule, such as `vault-mount-orphaned`, reports an error for each lost " +
		"object, this finding is only a note.\n\n" +
		"`restore` copies back only the entries that are missing or were rolled back, so generated passwords and " +
		"keys survive. `--from` names another version, and `tfrepair versions` lists the versions. With `--adopt` " +
		"the restore comes before any import, unless `--use` or `--only` asks for something else.",
	Run: lost,
}

func lost(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	if pass.StateErr != nil || pass.Destroying {
		return nil, nil
	}
	s := &search{Pass: pass, creates: unexplainedCreates(pass)}
	s.suspect = showsLoss(pass, s.creates)
	mayLack := len(s.creates) > 0 || s.suspect
	if !mayLack && pass.Past.From == "" && !serialFell(pass) && !showsRollback(pass.Plan) {
		return nil, nil
	}
	if pass.Backend.StateFile != "" && len(damagedLocalState(ctx, pass)) > 0 {
		return nil, nil
	}
	s.unsaved, _ = tfstate.ReadFile(filepath.Join(pass.Dir, erroredState)) // state-unsaved reports any error
	err := s.run(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && pass.Past.From != "":
		return []detect.Finding{unusableVersion(pass, err)}, nil
	}
	if finding, ok := s.finding(); ok {
		return []detect.Finding{finding}, nil
	}
	if !mayLack && !serialFell(pass) {
		return s.boundNote(), nil // a plan that only rotates a secret gets no note about a missing history
	}
	return s.unreadVersions(ctx, err), nil
}
