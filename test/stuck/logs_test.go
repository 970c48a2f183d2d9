package stuck_test

import (
	"net/http"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// logsCheck diagnoses with the output of a failed run.
func logsCheck(s *lab.Stack, run lab.Result) lab.Report {
	s.Write("failed.log", run.WantExit(1).Output())
	return s.Check("--log", "failed.log")
}

func logsApply(s *lab.Stack) lab.Result { return s.Terraform("apply", "-auto-approve") }

func TestAFileThatTheApplyRewrites(t *testing.T) {
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		s := lab.NewStack(t, engine, lab.Files{"bundle.txt": "one", "main.tf": `
resource "terraform_data" "build" {
  triggers_replace = 1
  provisioner "local-exec" { command = "echo more >> bundle.txt" }
}
resource "terraform_data" "function" {
  input      = filemd5("${path.module}/bundle.txt")
  depends_on = [terraform_data.build]
}`})
		const id = "apply-failed:file-changed:terraform_data.function"
		once := logsCheck(s, logsApply(s)).Want(0, id).Finding(id)
		setupWantSaid(t, once, `filemd5("./bundle.txt")`, "terraform_data.build")
		s.Apply()
		s.Check("--log", "failed.log").Want(0)

		// Now every apply writes the file, so the warning becomes an error, and the next apply confirms it.
		s.Replace("main.tf", "triggers_replace = 1", "triggers_replace = timestamp()")
		s.Write("bundle.txt", "two")
		if again := logsCheck(s, logsApply(s)).WantExit(2).Report().Finding(id); again.Severity != "error" {
			t.Errorf("the finding is %+v", again)
		}
		s.ApplyFails("inconsistent")
	})
}

func TestTheImportCommandSeesOnlyTheState(t *testing.T) {
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		const ids = `
resource "random_id" "x" {
  for_each    = toset(["a", "b"])
  byte_length = 3
}
`
		for name, user := range map[string]string{
			"index": `output "hex" { value = [for k in ["a", "b"] : random_id.x[k].hex] }`,
			"count": "resource \"terraform_data\" \"y\" { count = 1 }\n" +
				`resource "terraform_data" "z" { count = length(terraform_data.y) }`,
		} {
			t.Run(name, func(t *testing.T) {
				s := lab.NewStack(t, engine, lab.Main(ids+user))
				const address, id = `random_id.x["a"]`, `apply-failed:import:random_id.x["a"]`
				finding := logsCheck(s, s.Terraform("import", address, "AAAa")).Want(0, id).Finding(id)
				setupWantSaid(t, finding, "not in the state yet", "!AAAa")

				_, block, _ := strings.Cut(string(finding.Advice), "\n\n")
				s.Write("imports.tf", strings.Replace(block, `"ID"`, `"AAAa"`, 1))
				s.Apply()
				if got := s.State().Attr(address, "id"); got != "AAAa" {
					t.Errorf("the advised block gave the ID %q", got)
				}
			})
		}
	})
}

func TestAnObjectThatIsAbsentAfterItsCreate(t *testing.T) {
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		engine.Providers = lab.Current.Providers // the older provider cannot import this type
		// No Vault rule knows this type.
		vault := lab.StartVault(t)
		proxy := vault.Proxy()
		s := lab.NewStack(t, engine, proxy, lab.Main(`
resource "vault_quota_rate_limit" "q" {
  name = "global"
  rate = 1000
}`))
		const address, path = "vault_quota_rate_limit.q", "sys/quotas/rate-limit/global"
		proxy.Fail("GET /v1/"+path, lab.Fault{Status: http.StatusNotFound, Body: `{"errors": []}`})
		run := logsApply(s).WantOutput("but now absent")
		const absent = "apply-failed:absent:" + address
		if f := logsCheck(s, run).WantExit(2).Report().Finding(absent); f.Address != address || f.Severity != "error" {
			t.Errorf("the finding is %+v", f)
		}

		// Once the provider can read the object, the error belongs to the finding that adopts it.
		proxy.Heal()
		s.Write(".tfrepair.hcl", "import_id \"vault_quota_rate_limit\" { ids = [\"${name}\"] }\n")
		const orphan = "resource-orphaned:" + address
		report := s.Check("--log", "failed.log").Want(2, orphan)
		if len(report.Findings()) != 1 {
			t.Errorf("one cause has several findings:\n%s", report.Result)
		}
		s.Fix("--log", "failed.log", "--allow", "review").Want(0).WantFixed(orphan, "import")
		if s.WantPlan(nil); vault.Read(path) == nil {
			t.Error("the object is gone")
		}
	})
}
