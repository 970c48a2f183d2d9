package state

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/runlog"
	"tfrepair/internal/terraform"
)

var engine = terraform.Engine{Name: terraform.Terraform, Version: "1.15.5"}

// replay loads a recording of a real run, which `go test ./test/state -update`
// makes.
func replay(t *testing.T, name string) *detect.Pass {
	t.Helper()
	dir := filepath.Join("testdata", name)
	read := func(file string) []byte {
		content, _ := os.ReadFile(filepath.Join(dir, file)) // a failed plan leaves no plan.json
		return content
	}
	return passOf(t, dir, terraform.Recording{Stream: read("plan.jsonl"), Plan: read("plan.json"), State: read("state.json")})
}

func passOf(t testing.TB, dir string, recording terraform.Recording) *detect.Pass {
	t.Helper()
	snapshot, err := terraform.Replay(terraform.Options{Dir: dir, Env: terraform.Env{}}, engine, recording)
	if err != nil {
		t.Fatal(err)
	}
	return detect.NewPass(snapshot, detect.Options{})
}

func write(t testing.TB, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func value(t *testing.T, json string) attr.Value {
	t.Helper()
	v, err := attr.Parse([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// run returns a rule's findings by subject.
func run(t testing.TB, rule detect.Rule, pass *detect.Pass) map[string]detect.Finding {
	t.Helper()
	findings, err := rule.Run(t.Context(), pass)
	if err != nil {
		t.Fatal(err)
	}
	bySubject := map[string]detect.Finding{}
	for _, f := range findings {
		if f.Subject == "" {
			f.Subject = f.Address.String()
		}
		bySubject[f.Subject] = f
	}
	return bySubject
}

// offers gives each fix as its risk and its commands.
func offers(f detect.Finding) string {
	var lines []string
	for _, offered := range f.Fixes {
		lines = append(lines, offered.Risk.String()+": "+strings.Join(offered.Commands(engine), "; "))
	}
	return strings.Join(lines, "\n")
}

func wantOffers(t *testing.T, findings map[string]detect.Finding, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for subject, f := range findings {
		got[subject] = offers(f)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("fixes by subject (-want +got):\n%s", diff)
	}
}

func wantSaid(t *testing.T, f detect.Finding, text string) {
	t.Helper()
	if said := strings.Join(append(f.Evidence, f.Summary, f.Advice), "\n"); !strings.Contains(said, text) {
		t.Errorf("the finding does not say %q:\n%s", text, said)
	}
}

func TestTainted(t *testing.T) {
	pass := replay(t, "tainted")
	findings := run(t, taintedRule, pass)
	if intents := findings["null_resource.server"].Fixes[1].Steps[0].(fix.Apply).Intents; len(intents) != 2 || intents[1].Deposed == "" {
		t.Errorf("the apply declares %v, want the replacement and the deposed object's delete", intents)
	}
	delete(findings, "null_resource.server")
	wantOffers(t, findings, map[string]string{
		"terraform_data.cache": "review: terraform untaint terraform_data.cache\nreview: terraform apply -target=terraform_data.cache",
	})
	pass.Destroying = true
	wantOffers(t, run(t, taintedRule, pass), map[string]string{})
}

func TestProviderGone(t *testing.T) {
	pass := replay(t, "provider-gone")
	var log strings.Builder
	for _, d := range pass.Plan.Diagnostics.Errors() {
		log.WriteString("Error: " + d.Summary + "\n\n" + d.Detail + "\n\n")
	}
	var err error
	if pass.Log, err = runlog.Read(strings.NewReader(log.String())); err != nil || len(pass.LoggedErrors()) == 0 {
		t.Fatalf("the log has no errors: %v", err)
	}
	findings := run(t, unreadableRule, pass)
	for _, d := range append(pass.Plan.Diagnostics.Errors(), pass.LoggedErrors()...) {
		for subject, f := range findings {
			if got, want := f.Explains(d), d.Mentions("To work with "+subject+" "); got != want {
				t.Errorf("%s explains %q: %t", subject, d.Text(), got)
			}
		}
	}
	wantOffers(t, findings, map[string]string{
		`null_resource.orphan["a (b)"]`: `destructive: terraform state rm 'null_resource.orphan["a (b)"]'`,
		"null_resource.server":          "",
	})
}
