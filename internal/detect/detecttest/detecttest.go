// Package detecttest runs rules on recorded plans, for their tests.
package detecttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

// Pass returns a Pass that cannot run the engine.
func Pass(snapshot *terraform.Snapshot, opts detect.Options) *detect.Pass {
	return detect.NewPass(snapshot, runner.Offline(snapshot), opts)
}

// Engine made the recordings.
var Engine = terraform.Engine{Name: terraform.Terraform, Version: "1.15.5"}

// Replay loads a recording of a real run, which `go test ./test/state -update`
// makes.
func Replay(t *testing.T, name string) *detect.Pass {
	t.Helper()
	dir := filepath.Join("testdata", name)
	read := func(file string) []byte {
		content, _ := os.ReadFile(filepath.Join(dir, file)) // a failed plan leaves no plan.json
		return content
	}
	return PassOf(t, dir, runner.Recording{Stream: read("plan.jsonl"), Plan: read("plan.json"), State: read("state.json")})
}

// PassOf returns a Pass on a directory and what a scan of it gave.
func PassOf(t testing.TB, dir string, recording runner.Recording) *detect.Pass {
	t.Helper()
	snapshot, err := runner.Replay(runner.Options{Dir: dir, Env: terraform.Env{}}, Engine, recording)
	if err != nil {
		t.Fatal(err)
	}
	return Pass(snapshot, detect.Options{})
}

// Write saves a file.
func Write(t testing.TB, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Value parses JSON.
func Value(t *testing.T, json string) attr.Value {
	t.Helper()
	v, err := attr.Parse([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Run returns a rule's findings by subject.
func Run(t testing.TB, rule detect.Rule, pass *detect.Pass) map[string]detect.Finding {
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

// Offers gives each fix as its risk and its commands.
func Offers(f detect.Finding) string {
	var lines []string
	for _, offered := range f.Fixes {
		lines = append(lines, offered.Risk.String()+": "+strings.Join(offered.Commands(Engine), "; "))
	}
	return strings.Join(lines, "\n")
}

// WantOffers fails the test unless these are the Offers of each subject.
func WantOffers(t *testing.T, findings map[string]detect.Finding, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for subject, f := range findings {
		got[subject] = Offers(f)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("fixes by subject (-want +got):\n%s", diff)
	}
}

// WantSaid fails the test unless the finding has the text.
func WantSaid(t *testing.T, f detect.Finding, text string) {
	t.Helper()
	if said := strings.Join(append(f.Evidence, f.Summary, f.Advice), "\n"); !strings.Contains(said, text) {
		t.Errorf("the finding does not say %q:\n%s", text, said)
	}
}
