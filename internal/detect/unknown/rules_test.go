package unknown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
)

// A scene is a failed plan.
type scene struct {
	main, child string
	// changes are "ACTION ADDRESS AFTER", where an attribute that is "?" is unknown. Those that exist are in the state.
	changes []string
	// errors are "ADDRESS: TEXT" or, for the engine's complaint about an expression, its "FILE:LINE".
	errors []string
}

func (sc scene) pass(t *testing.T) *detect.Pass {
	t.Helper()
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", sc.main)
	detecttest.Write(t, dir, "child/main.tf", sc.child)
	detecttest.Write(t, dir, ".terraform/modules/modules.json",
		`{"Modules":[{"Key":"m","Source":"./child","Dir":"child"}]}`)
	var changes, stored []string
	for _, line := range sc.changes {
		parts := append(strings.SplitN(line, " ", 3), `{"id":"?"}`)
		addr, mode := detecttest.Address(t, parts[1]), "managed"
		if addr.Data {
			mode = "data"
		}
		if !slices.Contains([]string{"create", "read"}, parts[0]) {
			stored = append(stored,
				fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"instances":[{"attributes":{}}]}`,
					addr.Type, addr.Name))
		}
		if parts[0] == "stored" {
			continue
		}
		changes = append(changes, fmt.Sprintf(`{"module_address":%q,"mode":%q,"type":%q,"name":%q,"index":%s,`+
			`"change":{"actions":["%s"],"after":%s,"after_unknown":%s}}`,
			addr.Module, mode, addr.Type, addr.Name, addr.Key.Value().Reveal(),
			strings.Replace(parts[0], "replace", `delete","create`, 1),
			strings.ReplaceAll(parts[2], `"?"`, "null"), strings.ReplaceAll(parts[2], `"?"`, "true")))
	}
	var stream strings.Builder
	for _, text := range sc.errors {
		fields := ""
		if address, summary, ok := strings.Cut(text, ": "); ok {
			fields = fmt.Sprintf(`"address":%q,"summary":%q`, address, summary)
		} else {
			file, line, _ := strings.Cut(text, ":")
			fields = fmt.Sprintf(`"summary":"Invalid argument","detail":"It cannot be determined until apply.",`+
				`"range":{"filename":%q,"start":{"line":%s}}`, file, line)
		}
		fmt.Fprintf(&stream, `{"type":"diagnostic","diagnostic":{"severity":"error",%s}}`+"\n", fields)
	}
	return detecttest.PassOf(t, dir, runner.Recording{
		Stream: []byte(stream.String()),
		Plan: fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},"resource_changes":[%s]}`,
			strings.Join(changes, ",")),
		State: fmt.Appendf(nil, `{"version":4,"resources":[%s]}`, strings.Join(stored, ",")),
	})
}

// outcome gives each finding as its subject and the targets of its fix.
func outcome(t *testing.T, pass *detect.Pass) string {
	t.Helper()
	var all []string
	for _, f := range detecttest.RunAll(t, pass, Rules()...) {
		targets := strings.NewReplacer("review: terraform apply", "", "-target=", "", "'", "").
			Replace(detecttest.Offers(f))
		all = append(all, f.Subject+":"+targets)
	}
	return strings.Join(all, "; ")
}

const sources = `
resource "t" "a" {}
resource "t" "b" {}
resource "t" "copy" { name = t.a.id }
resource "t" "many" { count = 2 }
data "t" "asks" { name = t.a.id }
data "t" "waits" { depends_on = [t.b] }
ephemeral "t" "login" { name = t.b.id }
locals {
  pair = { first = t.a.id, second = t.b.id }
  list = [{ key = t.a.id, value = t.b.id }]
}
module "m" {
  source   = "./child"
  for_each = { x = t.a.id, y = t.b.id }
  given    = each.value
}`

func TestOnlyWhatTheValueNeedsIsApplied(t *testing.T) {
	const a, b, both = "t.a: t.a", "t.b: t.b", "t.a: t.a t.b"
	for expression, want := range map[string]string{
		`for_each = toset([t.a.id, t.b.id])`:                           both,
		`for_each = { (t.a.id) = t.b.id }`:                             a,
		`for_each = merge({ x = t.a.id }, t.b.id)`:                     b,
		`for_each = zipmap([t.a.id], [t.b.id])`:                        a,
		`for_each = { for e in local.list : e.key => e.value }`:        a,
		`for_each = { for e in local.list : "k" => 1 if e.value > 1 }`: b,
		`for_each = toset(local.list[*].value)`:                        b,
		`for_each = toset([t.a.name, t.b.id])`:                         b,
		`count = length(concat([t.a.id], t.b.id))`:                     b,
		`count = length(replace(local.pair.second, "-", ""))`:          b,
		`count = lookup(local.pair, "first", "") == "" ? 0 : 1`:        a,
		`count = t.a.id == "" ? t.b.id : 1`:                            a,
		`count = t.a.name == "a" ? t.b.id : t.a.id`:                    b,
		`count = local.pair[t.b.id]`:                                   b,
		`count = t.copy.name`:                                          a,
		`count = t.copy.id`:                                            "t.copy: t.copy",
		`count = t.many[1].id`:                                         "t.many[1]: t.many[1]",
		`count = sum(t.many[*].id)`:                                    "t.many[0]: t.many[0] t.many[1]",
		`count = data.t.asks.id`:                                       a,
		`count = data.t.waits.id`:                                      b,
		`count = ephemeral.t.login.id`:                                 b,
		`count = module.m["y"].passed`:                                 b,
		`count = module.m["x"].own`:                                    `module.m["x"].t.own: module.m["x"].t.own`,
		`count = length(timestamp())`:                                  "count-of-t.x:",
		`count = provider::t::unknown()`:                               "",
	} {
		pass := scene{
			main: "resource \"t\" \"x\" { " + expression + " }" + sources,
			child: `variable "given" {}
resource "t" "own" {}
output "passed" { value = var.given }
output "own" { value = t.own.id }`,
			changes: []string{
				`create t.a {"id":"?","name":"a"}`, "create t.b", `create t.copy {"id":"?","name":"?"}`,
				"create t.many[0]", "create t.many[1]", "read data.t.asks", "read data.t.waits",
				`create module.m["x"].t.own`, `create module.m["y"].t.own`,
			},
			errors: []string{"main.tf:1"},
		}.pass(t)
		if got := outcome(t, pass); got != want {
			t.Errorf("%s gives %q, want %q", expression, got, want)
		}
	}
}

func TestStages(t *testing.T) {
	const main = `resource "t" "x" { count = t.a.id }
resource "t" "y" { count = t.b.id }
resource "t" "z" { count = t.c.id }
resource "t" "a" { name = t.base.id }
resource "t" "b" { name = t.base.id }
resource "t" "c" { name = timestamp() }
resource "t" "base" {}`
	both := []string{"main.tf:1", "main.tf:2"}
	for name, tt := range map[string]struct {
		changes, errors []string
		prepare         func(*detect.Pass)
		want            string
	}{
		"apart": {changes: []string{"create t.a", "create t.b"}, errors: both, want: "t.a: t.a; t.b: t.b"},
		"with a change in common": {
			changes: []string{"create t.a", "create t.b", "update t.base"}, errors: both, want: "t.a: t.a t.b",
		},
		"one would be replaced": {
			changes: []string{"replace t.a", "create t.b", "update t.base"}, errors: both, want: "t.a:; t.b: t.b",
		},
		"what both depend on would be replaced": {
			changes: []string{"create t.a", "create t.b", "replace t.base"}, errors: both, want: "t.base:",
		},
		"changed by every plan": {
			changes: []string{`update t.c {"id":"?","name":"?"}`}, errors: []string{"main.tf:3"}, want: "count-of-t.z:",
		},
		"in a destroy plan": {
			changes: []string{"create t.a"}, errors: both[:1], want: "t.a:",
			prepare: func(p *detect.Pass) { p.Destroying = true },
		},
		"while objects are adopted": {
			changes: []string{"create t.a"}, errors: both[:1], want: "t.a:",
			prepare: func(p *detect.Pass) { p.Adopt = true },
		},
		"after a run that began to create it": {
			changes: []string{"create t.a", "create t.b"}, errors: both, want: "t.a:; t.b: t.b",
			prepare: func(p *detect.Pass) { p.Log, _ = runlog.Read(strings.NewReader("t.a: Creating...\n")) },
		},
		"possibly renamed": {
			changes: []string{"create t.a", "delete t.old"}, errors: both[:1], want: "t.a:",
			prepare: func(p *detect.Pass) { p.Disputed = func(a addrs.Address) bool { return a.Name == "old" } },
		},
	} {
		pass := scene{main: main, changes: tt.changes, errors: tt.errors}.pass(t)
		if tt.prepare != nil {
			tt.prepare(pass)
		}
		if got := outcome(t, pass); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func TestWhatAProviderCannotSeeIsNotMadeAgain(t *testing.T) {
	pass := scene{
		main: `resource "t" "x" { count = k_m.old.id }
provider "k" { host = t.a.id }
resource "t" "a" {}
resource "k_m" "old" {}`,
		changes: []string{"update t.a", "stored k_m.old", "create k_m.old"}, errors: []string{"main.tf:1"},
	}.pass(t)
	pass.Plan.Drift = []*tfplan.Change{{Address: detecttest.Address(t, "k_m.old"), Action: tfplan.Delete}}
	if got, want := outcome(t, pass), "k_m.old:; t.a: t.a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProvidersAndManifests(t *testing.T) {
	const (
		refused  = "k_m.old: dial tcp 127.0.0.1:80: connect: connection refused"
		unserved = `k_m.new: no matches for kind "Widget" in group "a.test"`
		found    = "t.a: t.a"
	)
	crd := func(group string) string {
		return `create k_manifest.crd {"manifest":{"kind":"CustomResourceDefinition",` +
			`"spec":{"group":"` + group + `","names":{"kind":"Widget"}}}}`
	}
	for name, tt := range map[string]struct{ setting, change, failure, want string }{
		"an unknown host":           {setting: "host = t.a.id", failure: refused, want: found},
		"in a nested block":         {setting: "exec { args = [t.a.id] }", failure: refused, want: found},
		"any error of a refresh":    {setting: "host = t.a.id", failure: "k_m.old: EOF", want: found},
		"a new resource, no client": {setting: "host = t.a.id", failure: "k_m.new: no client config", want: found},
		"a new resource's fault":    {setting: "host = t.a.id", failure: "k_m.new: the name is too long"},
		"a damaged entry": {
			setting: "host = t.a.id", failure: "k_m.old: Previously Saved State",
		},
		"only tags are unknown":     {setting: "default_tags { tags = t.a.id }", failure: refused},
		"a known name of a server":  {setting: "host = t.a.name", failure: refused, want: found},
		"a known name, other fault": {setting: "host = t.a.name", failure: "k_m.old: EOF"},
		"a server that is down":     {setting: `host = "a"`, failure: refused},
		"it reads other objects": {
			setting: "host = t.a.id", change: "no-op k_m.read {}", failure: "k_m.old: the object is malformed",
		},
		"a CRD":               {change: crd("a.test"), failure: unserved, want: "k_manifest.crd: k_manifest.crd"},
		"another group's CRD": {change: crd("b.test"), failure: unserved},
		"a chart it waits for": {
			change: "create helm_release.r", failure: unserved, want: "helm_release.r: helm_release.r",
		},
		"another chart": {change: "create helm_release.other", failure: unserved},
		"a CRD in YAML": {
			change:  `create k_manifest.crd {"y":"kind: CustomResourceDefinition\n group: a.test\n  kind: Widget\n"}`,
			failure: unserved, want: "k_manifest.crd: k_manifest.crd",
		},
	} {
		changes := []string{`create t.a {"id":"?","name":"a"}`, "stored k_m.old"}
		if tt.change != "" {
			changes = append(changes, tt.change)
		}
		pass := scene{main: "provider \"k\" {\n" + tt.setting + `
}
resource "t" "a" {}
resource "k_m" "old" {}
resource "k_m" "read" {}
resource "k_m" "new" { depends_on = [helm_release.r] }
resource "k_manifest" "crd" {}
resource "helm_release" "r" {}
resource "helm_release" "other" {}`, changes: changes, errors: []string{tt.failure}}.pass(t)
		if got := outcome(t, pass); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}
