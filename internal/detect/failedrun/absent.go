package failedrun

import (
	"context"
	"fmt"
	"regexp"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// absentRoot has each engine's wording. The same words after a path mean only that a nested block is missing.
var absentRoot = regexp.MustCompile(`[Rr]oot (?:object|resource) was present, but now absent`)

func findAbsentObjects(_ context.Context, pass *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
	absent := errs.Where(func(d tfdiags.Diagnostic) bool { return absentRoot.MatchString(d.Text()) })
	var findings []detect.Finding
	for _, group := range lists.GroupBy(absent, func(d tfdiags.Diagnostic) addrs.Address { return d.Address }) {
		addr := group[0].Address
		change := pass.Plan.Change(addr)
		if !isPending(pass, addr) || change != nil && change.Action != tfplan.Create ||
			change == nil && pass.State.Object(addr) != nil {
			continue
		}
		next := pass.AdviseImport(addr.Type,
			fmt.Sprintf("Then import it: `%s`.", fix.Shell(pass.Engine.Command(), "import", addr.String(), "ID")))
		findings = append(findings, detect.Finding{
			Subject: "absent:" + addr.String(), Address: addr, FromLog: true, Severity: detect.Error,
			Title: "Created, then not found", Explains: detect.Explaining(group...),
			Summary: fmt.Sprintf("%s was created and then not found, so the state lacks it, and the next apply will "+
				"fail or create a second object", addr),
			Evidence: []string{
				"the failed run created the object, and the provider's read right after that found nothing",
				"Terraform did not record the object, and will create it again",
			},
			Sides: detect.Sides{Config: "declared", State: "missing", Live: "probably there"},
			Advice: "Look for the object in its service before you apply again. If it exists under a different " +
				"spelling of its name, such as another case or without a slash, use the service's spelling in the " +
				"configuration. If your login may create the object but not read it, add the read permission. A slow " +
				"service also causes this error. " + next + " If the object does not exist, apply again.",
		})
	}
	return findings
}
