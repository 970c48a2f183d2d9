package report

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var testRules = []detect.Rule{
	{
		ID: "vault-mount-orphaned", Title: "Orphaned mount", Severity: detect.Error,
		Kinds: []fix.Kind{fix.KindFinish, fix.KindCleanup},
		Doc:   "The plan creates a mount\nthat exists.\n\nAn apply that fails after mounting leaves\nthe mount outside the state, where every later apply trips over it.\n\n- `finish` writes its config\n- `cleanup` disables it",
	},
	{
		ID: "kvs-access-denied", Title: "Access denied", Severity: detect.Error,
		Doc: "The data plane refuses this identity.",
	},
	{
		ID: "drift", Title: "Drift", Severity: detect.Warning, Kinds: []fix.Kind{fix.KindApply},
		Doc: "An outside change would be undone.",
	},
	{ID: "unchecked", Title: "Not checked", Severity: detect.Warning, Doc: "A check could not be made."},
}

func orphan() Finding {
	return Finding{
		ID: "vault-mount-orphaned:vault_jwt_auth_backend.backend", Rule: "vault-mount-orphaned",
		Severity: detect.Error, Status: Open,
		Address: "vault_jwt_auth_backend.backend", Location: addrs.Location{File: "main.tf", Line: 14},
		Summary:  "auth/k8s/backend-1 is mounted in Vault but missing from state, so apply will fail",
		Evidence: []string{"the plan creates it", "Vault has a jwt mount there with no config"},
		Fixes: []Fix{
			{Kind: fix.KindFinish, Risk: fix.Safe, Title: "Write the missing config and import the mount",
				Steps:   []string{"vault write auth/k8s/backend-1/config"},
				Command: "tfrepair --fix --only vault-mount-orphaned:vault_jwt_auth_backend.backend --chdir envs/prod"},
			{Kind: fix.KindCleanup, Risk: fix.Destructive, Title: "Disable the empty mount",
				Steps:   []string{"vault auth disable k8s/backend-1"},
				Command: "tfrepair --fix --use cleanup --allow destructive --only vault-mount-orphaned:vault_jwt_auth_backend.backend --chdir envs/prod"},
		},
	}
}

func rootWith(findings ...Finding) Root {
	return Root{
		Dir: "envs/prod", Workspace: "default", Engine: terraform.Engine{Name: "terraform", Version: "1.15.5"},
		Pending: &tfplan.Pending{Add: 1},
		Source:  Source{Local: "envs/prod", Repository: "infra/envs/prod", Anchor: "main.tf"}, Findings: findings,
	}
}

func checked() Report {
	return Report{Roots: []Root{rootWith(orphan(),
		Finding{
			ID:   `kvs-access-denied:aws_cloudfrontkeyvaluestore_key.route["/a,b"]`,
			Rule: "kvs-access-denied", Severity: detect.Error, Status: Open,
			Address:  `aws_cloudfrontkeyvaluestore_key.route["/a,b"]`,
			Location: addrs.Location{File: "../common keys/kvs.tf", Line: 3},
			Summary:  "the role <ci> may not describe the store, 100% of the time",
			Evidence: []string{"AWS says: ask @admins about #12\n::error::not ours\n```"},
			Advice:   "Add this statement to the role's policy:\n{\n  \"Action\": \"cloudfront-keyvaluestore:*\"\n}\nThen run `terraform apply` again.",
		},
		Finding{
			ID: "drift:a.b", Rule: "drift", Severity: detect.Warning, Status: Ignored, Address: "a.b",
			Summary: "a.b was changed", Reason: "the autoscaler owns it",
		},
		Finding{
			ID: "unchecked:audit", Rule: "unchecked", Severity: detect.Info, Status: Open,
			Summary: "could not check audit devices",
		},
	)}}
}

func previewed() Preview {
	return Preview{
		Fix: orphan().Fixes[0],
		Changes: []Change{{
			"auth/k8s/backend-1/config", "write", []Attribute{{"oidc_client_secret", "null", "(sensitive)"}},
		}},
		NextPlanChanges: []Change{{
			"vault_jwt_auth_backend.backend", "update", []Attribute{{"description", `""`, `"cluster login"`}},
		}},
		Diffs:        []string{"--- a/main.tf\n+++ b/main.tf\n@@ -1 +1 @@\n-old\n+new\n"},
		Notes:        []string{"The import can be planned only after the write."},
		Undo:         []string{"terraform state rm vault_jwt_auth_backend.backend"},
		Irreversible: []string{"Vault cannot delete a config"},
	}
}

func dryRun() Report {
	f := orphan()
	f.Preview = new(previewed())
	root := rootWith(f)
	root.Serial, root.LockID = new(uint64(0)), "4f1c"
	return Report{Digest: "9a1b", Approve: "tfrepair --fix --expect 9a1b", Roots: []Root{root}}
}

func manyRoots() Report {
	fixed, failed := orphan(), orphan()
	fixed.Status, fixed.Applied = Fixed, &Applied{
		Kind: fix.KindFinish, JournalID: "20260102-1", Title: fixed.Fixes[0].Title,
		Undo: previewed().Undo, NextPlanChanges: previewed().NextPlanChanges,
		Irreversible: previewed().Irreversible, Command: "tfrepair undo 20260102-1",
	}
	failed.Status, failed.Reason = Failed, "Vault says: error checking jwks URL"
	blue, clean := rootWith(failed), rootWith()
	blue.Name, blue.Workspace, blue.Pending = "blue|green", "blue", nil
	clean.Dir, clean.Pending = "envs/test", &tfplan.Pending{}
	return Report{Roots: []Root{{Dir: "broken", Error: "init failed:\nno such bucket"}, rootWith(fixed), blue, clean}}
}

func output(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func rendered(t *testing.T, r Report, format Format, style Style) string {
	t.Helper()
	return output(t, func(w io.Writer) error {
		return r.Write(w, format, Options{Style: style, Version: "1.2.3", Rules: testRules})
	})
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Errorf("%s (-want +got; -update rewrites it):\n%s", path, diff)
	}
}

func TestGolden(t *testing.T) {
	for name, r := range map[string]Report{"check": checked(), "dry-run": dryRun(), "roots": manyRoots()} {
		for _, format := range []Format{Text, JSON, Markdown, GitHub} {
			golden(t, name+"."+string(format), rendered(t, r, format, Style{}))
		}
	}
	golden(t, "check.sarif", rendered(t, checked(), SARIF, Style{}))
	golden(t, "narrow.text", rendered(t, checked(), Text, Style{Width: 50}))
}

func TestGoldenReference(t *testing.T) {
	golden(t, "rules.text", output(t, func(w io.Writer) error {
		return WriteRules(w, testRules, Text, Style{Width: 60})
	}))
	golden(t, "rule.text", output(t, func(w io.Writer) error {
		return WriteRule(w, testRules[0], Text, Style{Width: 60})
	}))
}

func TestGoldenHistoryAndUndo(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	done := &journal.Fix{Finding: orphan().ID, Kind: "finish", Risk: "safe", Title: orphan().Fixes[0].Title}
	failed := &journal.Fix{
		Finding: orphan().ID, Kind: "undo", Risk: "review", Title: "Undo it", Error: "the state is locked",
	}
	history := History{Dir: ".", Workspace: "default", Repairs: []Repair{
		NewRepair(&journal.Entry{
			ID: "2", Time: at.Add(time.Hour), Status: journal.Failed, Undoes: "1", Fixes: []*journal.Fix{failed},
		}, ""),
		NewRepair(&journal.Entry{ID: "1", Time: at, Status: journal.Done, Fixes: []*journal.Fix{done}},
			"/state/1/backup.tfstate"),
	}}
	undo := Undo{Dir: ".", Workspace: "default", Undoes: "1", Digest: "9a1b", Serial: new(uint64(7)), Fixes: []Reversal{
		{orphan().ID, Preview{Fix: Fix{Kind: "undo", Risk: fix.Review, Title: "Undo it", Steps: previewed().Undo}}},
	}}
	for _, format := range []Format{Text, JSON} {
		golden(t, "history."+string(format), output(t, func(w io.Writer) error {
			return history.Write(w, format, Style{})
		}))
		golden(t, "undo."+string(format), output(t, func(w io.Writer) error { return undo.Write(w, format, Style{}) }))
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	for _, r := range []Report{checked(), dryRun(), manyRoots()} {
		coloured := rendered(t, r, Text, Style{Color: true, Width: 50})
		if diff := cmp.Diff(rendered(t, r, Text, Style{Width: 50}), ansi.Strip(coloured)); diff != "" ||
			!strings.Contains(coloured, "\x1b[") {
			t.Errorf("want the same text, in colour (-plain +coloured):\n%s", diff)
		}
	}
}

func TestALoneRootsErrorIsLeftToStderr(t *testing.T) {
	if text := rendered(t, Report{Roots: []Root{{Dir: ".", Error: "no .tf files"}}}, Text, Style{}); text != "" {
		t.Errorf("got %q, want nothing", text)
	}
}

func TestSARIFHasWhatCodeScanningRequires(t *testing.T) {
	type text struct{ Text string }
	var log struct {
		Schema  string `json:"$schema"`
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct {
					Rules []struct {
						ID                                      string
						ShortDescription, FullDescription, Help text
					}
				}
			}
			Invocations []struct{ ExecutionSuccessful bool }
			Results     []struct {
				RuleID    string
				RuleIndex int
				Message   text
				Locations []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	r := Report{Roots: append(manyRoots().Roots, checked().Roots...)}
	if err := json.Unmarshal([]byte(rendered(t, r, SARIF, Style{})), &log); err != nil ||
		log.Schema == "" || log.Version != "2.1.0" || len(log.Runs) != 1 {
		t.Fatalf("got %+v, %v", log, err)
	}
	run := log.Runs[0]
	if len(run.Results) != 4 || run.Invocations[0].ExecutionSuccessful {
		t.Errorf("want every finding but the fixed and the ignored one, and an unsuccessful run, got %+v", run)
	}
	for _, result := range run.Results {
		rule, place := run.Tool.Driver.Rules[result.RuleIndex], result.Locations[0].PhysicalLocation
		if rule.ID != result.RuleID || rule.ShortDescription.Text == "" ||
			rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("%s has the rule %+v", result.RuleID, rule)
		}
		if uri := place.ArtifactLocation.URI; result.Message.Text == "" || place.Region.StartLine < 1 ||
			!strings.HasPrefix(uri, "infra/") || strings.Contains(uri, " ") {
			t.Errorf("want a message and a place in the repository, got %+v", result)
		}
	}
}

func TestAFixWithNoCommandShowsItsSteps(t *testing.T) {
	f := orphan()
	f.Fixes[0].Command = ""
	for _, format := range []Format{Text, Markdown, GitHub, SARIF} {
		got := rendered(t, Report{Roots: []Root{rootWith(f)}}, format, Style{})
		if !strings.Contains(got, "y hand, in the source") || !strings.Contains(got, f.Fixes[0].Steps[0]) ||
			strings.Contains(got, f.Fixes[1].Steps[0]) {
			t.Errorf("%s: want the steps of the first fix alone in\n%s", format, got)
		}
	}
}

func TestQuotedTextIsNeverAWorkflowCommand(t *testing.T) {
	const quoted = "the server says ::one\n::error::a line\n \t::error::an indented line\n::error::A sentence.\nthe old ##[error]form\narn:aws:iam::1:root"
	f := orphan()
	f.Summary, f.Evidence, f.Advice, f.Reason = quoted, []string{quoted}, quoted, quoted
	r := Report{Roots: []Root{rootWith(f), {Dir: "broken", Error: quoted}}}
	history := History{Repairs: []Repair{{Fixes: []PastFix{{Error: quoted}}}}}
	for _, text := range []string{
		rendered(t, r, Text, Style{}), rendered(t, r, Text, Style{Width: 10}), rendered(t, r, Markdown, Style{}),
		output(t, func(w io.Writer) error { return history.Write(w, Text, Style{}) }),
	} {
		for line := range strings.Lines(text) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Errorf("a runner would obey %q", line)
			}
		}
		if !strings.Contains(text, "arn:aws:iam::1:root") {
			t.Errorf("the ARN was changed in\n%s", text)
		}
	}
}
