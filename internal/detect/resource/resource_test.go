package resource

import (
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfplan"
)

func TestTainted(t *testing.T) {
	pass := detecttest.Replay(t, "tainted")
	findings := detecttest.Run(t, taintedRule, pass)
	intents := findings["null_resource.server"].Fixes[1].Steps[0].(fix.Apply).Intents
	if len(intents) != 2 || intents[1].Deposed == "" {
		t.Errorf("the apply declares %v, want the replacement and the deposed object's delete", intents)
	}
	delete(findings, "null_resource.server")
	detecttest.WantOffers(t, findings, map[string]string{
		"terraform_data.cache": "review: terraform untaint terraform_data.cache\n" +
			"review: terraform apply -target=terraform_data.cache",
	})
	pass.Destroying = true
	detecttest.WantOffers(t, detecttest.Run(t, taintedRule, pass), map[string]string{})
}

func TestADeposedObjectThatHoldsDataIsAnError(t *testing.T) {
	pass := detecttest.Replay(t, "tainted")
	deposed := lists.Where(pass.Plan.Changes, func(c *tfplan.Change) bool { return c.Deposed != "" })
	if f := taintedFinding(pass, deposed); f.Severity != detect.Warning {
		t.Errorf("one with no data gives %v", f)
	}
	deposed[0].Address.Type = "random_password"
	if f := taintedFinding(pass, deposed); f.Severity != detect.Error {
		t.Errorf("a password gives %v", f)
	}
}

func TestProviderGone(t *testing.T) {
	pass := detecttest.Replay(t, "provider-gone")
	var log strings.Builder
	for _, d := range pass.Plan.Diagnostics.Errors() {
		log.WriteString("Error: " + d.Summary + "\n\n" + d.Detail + "\n\n")
	}
	var err error
	pass.Log, err = runlog.Read(strings.NewReader(log.String()))
	if err != nil || len(pass.LoggedErrors()) == 0 {
		t.Fatalf("the log has no errors: %v", err)
	}
	findings := detecttest.Run(t, unreadableRule, pass)
	for _, d := range append(pass.Plan.Diagnostics.Errors(), pass.LoggedErrors()...) {
		for subject, f := range findings {
			if got, want := f.Explains(d), d.Mentions("To work with "+subject+" "); got != want {
				t.Errorf("%s explains %q: %t", subject, d.Text(), got)
			}
		}
	}
	wantKinds(t, findings, map[string]string{
		`null_resource.orphan["a (b)"]`: "rebind (review), forget (destructive)",
		"null_resource.server":          "rebind (review)",
	})
	if group := findings["null_resource.server"].Group; group == "" ||
		group != findings[`null_resource.orphan["a (b)"]`].Group {
		t.Error("the entries of one provider configuration do not share a group")
	}
}
