package adopt

import (
	"context"
	"fmt"
	"regexp"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// Causes returns the family's causes of apply-failed.
func Causes() []detect.Cause {
	return []detect.Cause{{
		Doc: "**A deleted secret still has the name.** AWS Secrets Manager keeps a deleted secret for up to " +
			"30 days. During that time the provider does not find the secret, and cannot create another secret " +
			"with the same name. This is an error as long as the plan creates a secret with that name.",
		Find: findHeldNames,
	}}
}

// quotedSecret finds the name in the error. Older providers give none.
var quotedSecret = regexp.MustCompile(`Secrets Manager Secret \(([^)]+)\)`)

// heldName returns the logged error which says that a deleted secret still has this name.
func (h logRecord) heldName(name attr.Value) (runlog.Diagnostic, bool) {
	for _, d := range h.errors {
		quoted := quotedSecret.FindStringSubmatch(d.Text())
		renamed := quoted != nil && !masked(quoted[1]) && quoted[1] != name.Text()
		if d.Mentions("already scheduled for deletion") && !renamed {
			return d, true
		}
	}
	return runlog.Diagnostic{}, false
}

func findHeldNames(_ context.Context, pass *detect.Pass, _ tfdiags.Diagnostics) []detect.Finding {
	var findings []detect.Finding
	log := readLog(pass.Log)
	for _, change := range pass.Plan.Changes {
		if change.Action != tfplan.Create {
			continue
		}
		if d, held := log.of(change.Address).heldName(change.After().Get("name")); held {
			findings = append(findings, heldName(change, tfdiags.Logged(d)))
		}
	}
	return findings
}

func heldName(change *tfplan.Change, logged tfdiags.Diagnostic) detect.Finding {
	addr, name := change.Address, "NAME"
	if planned := change.After().Get("name"); planned.Text() != "" && !planned.IsSensitive() {
		name = planned.Text()
	}
	command := func(words ...string) string {
		if region := change.After().Get("region").Text(); region != "" {
			words = append(words, "--region", region)
		}
		return fix.Shell(append([]string{"aws", "secretsmanager"}, words...)...)
	}
	return detect.Finding{
		Subject: "awaits-deletion:" + addr.String(), Address: addr, FromLog: true, Severity: detect.Error,
		Title: "Name taken by a deleted secret", Explains: detect.Explaining(logged),
		Summary: fmt.Sprintf("a secret that is scheduled for deletion has the name of %s, so apply will fail", addr),
		Evidence: []string{
			"the log says: " + logged.Text(),
			"the provider cannot find or import a secret that is scheduled for deletion",
		},
		Sides: detect.Sides{Config: "declared", State: "missing", Live: "awaits deletion"},
		Advice: fmt.Sprintf("To keep the secret and its value, restore it, and then import it with "+
			"`tfrepair --fix --adopt --allow review`:\n%s\n"+
			"To free the name and lose the value permanently, force the deletion, and then apply:\n%s",
			command("restore-secret", "--secret-id", name),
			command("delete-secret", "--secret-id", name, "--force-delete-without-recovery")),
	}
}
