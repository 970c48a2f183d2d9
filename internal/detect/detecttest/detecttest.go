// Package detecttest runs rules on recorded plans, for their tests.
package detecttest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfstate"
)

// Pass returns a Pass that cannot run the engine.
func Pass(snapshot *terraform.Snapshot, opts detect.Options) *detect.Pass {
	return detect.NewPass(snapshot, runner.Offline(snapshot), opts)
}

// Engine is the engine that made the recordings.
var Engine = terraform.Engine{Name: terraform.Terraform, Version: "1.15.5"}

// Replay loads a recording of a real run from testdata, which the family's tests
// under test/ make with -update.
func Replay(t testing.TB, name string) *detect.Pass {
	t.Helper()
	dir := filepath.Join("testdata", name)
	return PassOf(t, dir, Recording(t, dir))
}

// Recording reads the recorded files of a scan from a directory.
func Recording(t testing.TB, dir string) runner.Recording {
	t.Helper()
	read := func(file string) []byte {
		content, err := os.ReadFile(filepath.Join(dir, file))
		// A failed plan leaves no plan.json.
		if err != nil && (file != "plan.json" || !errors.Is(err, fs.ErrNotExist)) {
			t.Fatal(err)
		}
		return content
	}
	return runner.Recording{Stream: read("plan.jsonl"), Plan: read("plan.json"), State: read("state.json")}
}

// Snapshot replays a recording on a directory, with env as the only environment variables.
func Snapshot(t testing.TB, dir string, recording runner.Recording, env ...string) *terraform.Snapshot {
	t.Helper()
	snapshot, err := runner.Replay(runner.Options{Dir: dir, Env: append(terraform.Env{}, env...)}, Engine, recording)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

// PassOf returns a Pass for a directory and the recording of its scan.
func PassOf(t testing.TB, dir string, recording runner.Recording) *detect.Pass {
	t.Helper()
	return Pass(Snapshot(t, dir, recording), detect.Options{})
}

// OtherRoot returns a root whose state has the resources, each given as "TYPE
// ATTRIBUTES-IN-JSON" and named "theirs".
func OtherRoot(t testing.TB, name string, resources ...string) detect.OtherRoot {
	t.Helper()
	entries := lists.Map(resources, func(resource string) string {
		resourceType, attributes, _ := strings.Cut(resource, " ")
		const entry = `{"mode":"managed","type":%q,"name":"theirs","instances":[{"attributes":%s}]}`
		return fmt.Sprintf(entry, resourceType, attributes)
	})
	state, err := tfstate.Parse([]byte(`{"version":4,"resources":[` + strings.Join(entries, ",") + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	return detect.OtherRoot{Name: name, State: state}
}

// Address parses an address.
func Address(t testing.TB, text string) addrs.Address {
	t.Helper()
	addr, err := addrs.ParseAddress(text)
	if err != nil {
		t.Fatal(err)
	}
	return addr
}

// Write saves a file, and makes its directory.
func Write(t testing.TB, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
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

// RunAll returns the findings of the rules in order, each with its Rule and Subject filled in.
func RunAll(t testing.TB, pass *detect.Pass, rules ...detect.Rule) []detect.Finding {
	t.Helper()
	var all []detect.Finding
	for _, rule := range rules {
		findings, err := rule.Run(t.Context(), pass)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range findings {
			if f.Rule == "" {
				f.Rule = rule.ID
			}
			if f.Subject == "" {
				f.Subject = f.Address.String()
			}
			all = append(all, f)
		}
	}
	return all
}

// Run returns a rule's findings by subject.
func Run(t testing.TB, rule detect.Rule, pass *detect.Pass) map[string]detect.Finding {
	t.Helper()
	bySubject := map[string]detect.Finding{}
	for _, f := range RunAll(t, pass, rule) {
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
