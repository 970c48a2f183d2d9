package destroy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/runner"
)

// A scene is a plan that is written by hand, with the files and the state that it was made from.
type scene struct {
	files                            map[string]string
	stored, refreshed, changes, gone []string
}

func head(address string) string {
	parts := strings.Split(address, ".")
	last, mode, module := len(parts)-1, "managed", ""
	if parts[0] == "data" {
		mode = "data"
	} else {
		module = strings.Join(parts[:last-1], ".")
	}
	return fmt.Sprintf(`"module_address":%q,"mode":%q,"type":%q,"name":%q`, module, mode, parts[last-1], parts[last])
}

func replaced(address, attribute, from, to string) string {
	return fmt.Sprintf(`{%s,"change":{"actions":["delete","create"],"before":{%[2]q:%[3]s},"after":{%[2]q:%[4]s},
		"replace_paths":[[%[2]q]]}}`, head(address), attribute, from, to)
}

func deleted(address, index, reason string) string {
	return fmt.Sprintf(`{%s,"index":%s,"action_reason":%q,"change":{"actions":["delete"],"before":{}}}`,
		head(address), index, reason)
}

func (s scene) pass(t *testing.T) *detect.Pass {
	t.Helper()
	dir := t.TempDir()
	for name, content := range s.files {
		detecttest.Write(t, dir, name, content)
	}
	return detecttest.PassOf(t, dir, runner.Recording{
		State: fmt.Appendf(nil, `{"version":4,"resources":[%s]}`, strings.Join(s.stored, ",")),
		Plan: fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},"resource_changes":[%s],
			"resource_drift":[%s],"prior_state":{"values":{"root_module":{"resources":[%s]}}}}`,
			strings.Join(s.changes, ","), strings.Join(s.gone, ","), strings.Join(s.refreshed, ",")),
	})
}

func only(t *testing.T, pass *detect.Pass) detect.Finding {
	t.Helper()
	findings := detecttest.RunAll(t, pass, Rules()...)
	if len(findings) != 1 {
		t.Fatalf("the findings are %v", findings)
	}
	return findings[0]
}

func TestAHiddenObjectHidesNoOtherLoss(t *testing.T) {
	t.Parallel()
	pass := scene{
		files: map[string]string{"main.tf": `locals { n = 24 }
resource "random_password" "dev" { length = local.n }
resource "random_password" "prod" { length = local.n }`},
		changes: []string{
			replaced("random_password.dev", "length", "20", "24"),
			replaced("random_password.prod", "length", "20", "24"),
		},
	}.pass(t)
	pass.Hides = func(f detect.Finding) bool { return f.Address.Name == "dev" }
	if f := only(t, pass); f.Address.Name != "prod" || f.Severity != detect.Error {
		t.Errorf("the finding is %v", f)
	}
}

func TestWhatFollowsAReplacementWithTwoReasonsIsInItsFinding(t *testing.T) {
	t.Parallel()
	f := only(t, scene{
		files: map[string]string{"main.tf": `resource "acme_net" "it" {
  name = "b"
  zone = "y"
}
resource "random_password" "db" { seed = acme_net.it.id }`},
		changes: []string{
			`{` + head("acme_net.it") + `,"change":{"actions":["delete","create"],"replace_paths":[["name"],["zone"]],
			"before":{"id":"1","name":"a","zone":"x"},"after":{"name":"b","zone":"y"},"after_unknown":{"id":true}}}`,
			`{` + head("random_password.db") + `,"change":{"actions":["delete","create"],"replace_paths":[["seed"]],
			"before":{"seed":"1"},"after":{},"after_unknown":{"seed":true}}}`,
		},
	}.pass(t))
	if f.Severity != detect.Error || f.Group != "main.tf:2, main.tf:3" {
		t.Errorf("the finding is %v", f)
	}
}

func TestAcceptingARemovalAcceptsNoOtherCause(t *testing.T) {
	t.Parallel()
	removal := deleted("random_password.db", "null", "delete_because_no_resource_config")
	f := only(t, scene{files: map[string]string{"main.tf": ""}, changes: []string{removal}}.pass(t))
	if f.Severity != detect.Warning || len(f.Attributes) == 0 {
		t.Errorf("the finding is %v", f)
	}
}

func TestNobodyAsksForAKeyThatADataSourceDrops(t *testing.T) {
	t.Parallel()
	f := only(t, scene{
		files: map[string]string{"main.tf": `data "acme_tenants" "all" {}
resource "random_password" "db" { for_each = toset(data.acme_tenants.all.names) }`},
		stored:    []string{`{` + head("data.acme_tenants.all") + `,"instances":[{"attributes":{"names":["a"]}}]}`},
		refreshed: []string{`{` + head("data.acme_tenants.all") + `,"values":{"names":[]}}`},
		changes:   []string{deleted("random_password.db", `"a"`, "delete_because_each_key")},
	}.pass(t))
	if f.Severity != detect.Error || f.Cause[0].Address != "data.acme_tenants.all" {
		t.Errorf("the finding is %v", f)
	}
}

func TestTheInputOfAHashIsNotShown(t *testing.T) {
	t.Parallel()
	f := only(t, scene{
		files: map[string]string{"terraform.tfvars": `token = "hunter2"`, "main.tf": `variable "token" {}
resource "terraform_data" "it" { triggers_replace = sha256(var.token) }`},
		changes: []string{replaced("terraform_data.it", "triggers_replace", `"ba08"`, `"f52f"`)},
	}.pass(t))
	if f.Cause[0].Location.File != "terraform.tfvars" || strings.Contains(fmt.Sprint(f.Cause, f.Evidence), "hunter2") {
		t.Errorf("the cause is %v", f.Cause)
	}
}

func TestAChangeInAPartThatIsNotUsedIsNotTheOrigin(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		oldName, oldZone string
		line             int
	}{"the local": {"dev-z", "z", 1}, "the part that is used": {"prod-y", "y", 2}} {
		update := fmt.Sprintf(`{%s,"change":{"actions":["update"],"before":{"tags":{"zone":%q,"note":"old"}},
			"after":{"tags":{"zone":"z","note":"new"}}}}`, head("acme_net.it"), c.oldZone)
		f := only(t, scene{
			files: map[string]string{"main.tf": `locals { env = "prod" }
resource "acme_net" "it" { tags = { zone = "z", note = "new" } }
resource "acme_db" "it" { name = "${local.env}-${acme_net.it.tags.zone}" }`},
			changes: []string{update, replaced("acme_db.it", "name", `"`+c.oldName+`"`, `"prod-z"`)},
		}.pass(t))
		if f.Cause[0].Location.Line != c.line || f.Cause[len(f.Cause)-1].Location.Line != 3 {
			t.Errorf("%s: the cause is %v", name, f.Cause)
		}
	}
}

func TestAnOriginInADownloadedModuleBeginsAtItsVersion(t *testing.T) {
	t.Parallel()
	for _, change := range []string{
		replaced("module.db.random_password.it", "length", "11", "12"),
		deleted("module.db.random_password.old", "null", "delete_because_no_resource_config"),
	} {
		f := only(t, scene{
			files: map[string]string{
				"main.tf":                         "module \"db\" {\nsource = \"acme/db/aws\"\nversion = \"2.0.0\"\n}",
				".terraform/modules/modules.json": `{"Modules":[{"Key":"db","Dir":".terraform/modules/db"}]}`,
				".terraform/modules/db/main.tf":   `resource "random_password" "it" { length = 12 }`,
			},
			changes: []string{change},
		}.pass(t))
		if f.Cause[0].Location.String() != "main.tf:3" || f.Severity != detect.Error {
			t.Errorf("the finding is %v", f)
		}
	}
}

func TestAReferenceToAnObjectThatIsGoneIsNotIgnored(t *testing.T) {
	t.Parallel()
	f := only(t, scene{
		files: map[string]string{"main.tf": `resource "acme_net" "it" {}
resource "acme_db" "it" { net = acme_net.it.id }`},
		stored: []string{`{` + head("acme_net.it") + `,"instances":[{"attributes":{"id":"n"}}]}`},
		gone:   []string{deleted("acme_net.it", "null", "")},
		changes: []string{
			`{` + head("acme_net.it") + `,"change":{"actions":["create"],"after":{},"after_unknown":{"id":true}}}`,
			`{` + head("acme_db.it") + `,"change":{"actions":["delete","create"],"before":{"net":"n"},"after":{},
				"after_unknown":{"net":true},"replace_paths":[["net"]]}}`,
		},
	}.pass(t))
	ignores := slices.ContainsFunc(f.Fixes, func(offered fix.Fix) bool { return offered.Kind == fix.KindIgnore })
	if ignores || f.Cause[0].Address != "acme_net.it" {
		t.Errorf("the finding is %v", f)
	}
}
