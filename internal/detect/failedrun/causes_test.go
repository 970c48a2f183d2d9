package failedrun

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
)

const (
	finalPlanLog = "Error: Provider produced inconsistent final plan\n\nWhen expanding the plan for t_r.a to include new values\n" +
		"learned so far during apply, provider \"p\" produced an invalid new value for .input: was \"hunter2\", but now \"b\".\n"
	callLog = "Error: Error in function call\n\n  on main.tf line 1, in locals:\n\n" +
		"Call to function \"filesha256\" failed: function returned an inconsistent result.\n"
	absentLog = "Error: Provider produced inconsistent result after apply\n\nWhen applying changes to\nt_r.a, provider \"p\" " +
		"produced an unexpected new value: Root resource was present, but now absent.\n"
	importLog = "t_r.a: Importing from ID \"hunter2\"...\n\n"
	indexLog  = "Error: Invalid index\n\n  on /ci/work/main.tf line 1, in locals:\n\nThe given key does not identify an element.\n"

	plain  = `resource "t_r" "a" { input = "x" }` + "\n"
	hashes = `locals { hash = filesha256("out/app.zip") }` + "\n" + `resource "t_r" "a" { input = local.hash }` + "\n"
	writes = `resource "local_file" "w" { filename = "out/app.zip" }` + "\n"
)

// planOf has a change for each "ADDRESS ACTION". Each created object has an unknown ID.
func planOf(changes ...string) []byte {
	return []byte(`{"format_version": "1.2", "planned_values": {}, "resource_changes": [` +
		strings.Join(lists.Map(changes, func(change string) string {
			address, action, _ := strings.Cut(change, " ")
			kind, name, _ := strings.Cut(address, ".")
			provider, _, _ := strings.Cut(kind, "_")
			return fmt.Sprintf(`{"address": %q, "mode": "managed", "type": %q, "name": %q,
			"provider_name": "registry.terraform.io/hashicorp/%s",
			"change": {"actions": [%q], "after": {"filename": "out/app.zip"}, "after_unknown": {"id": %t}}}`,
				address, kind, name, provider, action, action == "create")
		}), ",") + `]}`)
}

func TestWhetherTheNextApplyMeetsItAgain(t *testing.T) {
	const waits = `resource "t_r" "a" { input = t_r.b.id }` + "\n" + `resource "t_r" "b" {}` + "\n"
	create := []string{"t_r.a create"}
	for name, tt := range map[string]struct {
		config, log string
		changes     []string
		want, said  string
	}{
		"a file, through a local": {
			hashes, finalPlanLog, create, "warning file-changed:t_r.a", `filesha256("out/app.zip")`,
		},
		"its writer is done": {
			hashes + writes, callLog, []string{"t_r.a create", "local_file.w no-op"},
			"warning file-changed:local.hash", "",
		},
		"its writer runs again": {
			hashes + writes, callLog, []string{"t_r.a create", "local_file.w create"},
			"error file-changed:local.hash", "local_file.w",
		},
		"applied since":       {hashes, callLog + finalPlanLog, []string{"t_r.a no-op"}, "", ""},
		"another root's call": {"locals { a = 1 }\n" + plain, callLog, create, "", ""},
		"inputs known now": {
			waits, finalPlanLog, []string{"t_r.a create", "t_r.b no-op"}, "warning final-plan:t_r.a", "",
		},
		"an input still waits": {
			waits, finalPlanLog, []string{"t_r.a create", "t_r.b create"}, "error final-plan:t_r.a", "-target=t_r.b",
		},
		"never known": {
			`resource "t_r" "a" { input = timestamp() }`, finalPlanLog, create, "error final-plan:t_r.a", "timestamp()",
		},
		"absent":                 {plain, absentLog, create, "error absent:t_r.a", ""},
		"absent, then imported":  {plain, absentLog, []string{"t_r.a update"}, "", ""},
		"absent in another root": {"", absentLog, nil, "", ""},
		"an import": {
			"locals { id = t_r.a.id }\n" + plain, importLog + indexLog, create,
			"warning import:t_r.a", "local.id, at main.tf:1",
		},
		"an index with no import": {plain, indexLog, create, "", ""},
		"an import's own error": {
			plain, importLog + "Error: Cannot import non-existent remote object\n", create, "", "",
		},
		"an import in another root": {"", importLog + indexLog, nil, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			detecttest.Write(t, dir, "main.tf", tt.config)
			log, err := runlog.Read(strings.NewReader(tt.log))
			if err != nil {
				t.Fatal(err)
			}
			pass := detecttest.Pass(detecttest.Snapshot(t, dir, runner.Recording{Plan: planOf(tt.changes...)}),
				detect.Options{Log: log})
			findings := detecttest.RunAll(t, pass, detect.ApplyFailed(Causes()...))
			got := lists.Map(findings, func(f detect.Finding) string { return f.Severity.String() + " " + f.Subject })
			if strings.Join(got, ", ") != tt.want {
				t.Fatalf("got %q, want %q", got, tt.want)
			}
			for _, f := range findings {
				detecttest.WantSaid(t, f, tt.said)
				if said := fmt.Sprint(f.Summary, f.Evidence, f.Advice); strings.Contains(said, "hunter2") {
					t.Errorf("a value from the log is in: %s", said)
				}
			}
		})
	}
}

func TestATypeWithNoImporterIsNotToBeImported(t *testing.T) {
	for name, text := range map[string]string{"absent": absentLog, "an import": importLog + indexLog} {
		rename := strings.NewReplacer("t_r", "vault_identity_oidc_client").Replace
		dir := t.TempDir()
		detecttest.Write(t, dir, "main.tf", rename("locals { id = t_r.a.id }\n"+plain))
		log, err := runlog.Read(strings.NewReader(rename(text)))
		if err != nil {
			t.Fatal(err)
		}
		plan := []byte(rename(string(planOf("t_r.a create"))))
		pass := detecttest.Pass(detecttest.Snapshot(t, dir, runner.Recording{Plan: plan}), detect.Options{Log: log})
		findings := detecttest.RunAll(t, pass, detect.ApplyFailed(Causes()...))
		if len(findings) != 1 {
			t.Fatalf("%s: got %d findings", name, len(findings))
		}
		if advice := findings[0].Advice; strings.Contains(advice, "import ") || !strings.Contains(advice, "overwrites") {
			t.Errorf("%s: the advice is %q", name, advice)
		}
	}
}
