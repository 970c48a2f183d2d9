package drift

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/runner"
)

// shaped is a Planner that gives every provider the schema of one type.
type shaped struct {
	detect.Planner
	shapes map[string]*terraform.Shape
}

func (s shaped) Schemas(_ context.Context, sources []string) (map[string]terraform.Schema, error) {
	return map[string]terraform.Schema{sources[0]: {Shapes: s.shapes}}, nil
}

// withBlocks tells the pass that a type has a chain of nested blocks, each inside the one before.
func withBlocks(pass *detect.Pass, resourceType string, nesting terraform.Nesting, names ...string) *detect.Pass {
	top := &terraform.Shape{Nesting: terraform.NestingObject}
	shape := top
	for _, name := range names {
		shape.Parts = map[string]*terraform.Shape{name: {Nesting: nesting, Block: true}}
		shape = shape.Parts[name]
	}
	pass.Planner = shaped{pass.Planner, map[string]*terraform.Shape{resourceType: top}}
	return pass
}

// edited returns a file as a fix's edits leave it.
func edited(t *testing.T, pass *detect.Pass, offered fix.Fix, file string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(pass.Dir, file))
	for _, step := range offered.Steps {
		if edit, ok := step.(fix.Edit); ok && edit.File == file && err == nil {
			content, err = hcledit.ApplyAll(content, edit.Changes, t.Context().Err)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func fixOf(f detect.Finding, kind fix.Kind) fix.Fix {
	for _, offered := range f.Fixes {
		if offered.Kind == kind {
			return offered
		}
	}
	return fix.Fix{}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestARecordedDeploymentIsIgnoredKeptAndUndoneInOneFix(t *testing.T) {
	const web, container = "kubernetes_deployment_v1.web", "spec.0.template.0.spec.0.container.1."
	pass := withBlocks(detecttest.Replay(t, "deployment"), "kubernetes_deployment_v1", terraform.NestingList,
		"spec", "template", "spec", "container", "env")
	f := detecttest.Run(t, driftRule, pass)[web]
	wantEqual(t, "the evidence", f.Evidence, []string{
		`spec.0.replicas: was "2", is now "5"`, container + `env: gained {"name":"DEBUG","value":"1"}`,
		container + `image: was "web:1", is now "web:hotfix"`,
	})
	mixed, err := f.ByAttribute(t.Context(), []fix.Kind{fix.KindIgnore, fix.KindApply, fix.KindEdit})
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "the commands", mixed.Commands(detecttest.Engine), []string{
		`# edit main.tf: set default to "hotfix" in variable tag`,
		"# edit main.tf: ignore changes to spec[0].replicas in " + web, "terraform apply -target=" + web,
	})
	wantEqual(t, "the kept file", edited(t, pass, fixOf(f, fix.KindEdit), "main.tf"), strings.NewReplacer(
		`"1"`, `"hotfix"`, "replicas = 2", "replicas = 5", "\"live\"\n          }\n",
		"\"live\"\n          }\n          env {\n"+
			"            name  = \"DEBUG\"\n            value = \"1\"\n          }\n",
	).Replace(edited(t, pass, fix.Fix{}, "main.tf")))

	ignore := fixOf(f, fix.KindIgnore)
	if !ignore.OnRequest || !strings.Contains(strings.Join(ignore.Caveats, ""), container+`env.0 ("MODE")`) {
		t.Errorf("ignoring all of env should be on request, and name MODE: %+v", ignore)
	}
	if _, err := f.ByAttribute(t.Context(), []fix.Kind{"", fix.KindApply, fix.KindEdit}); err == nil {
		t.Error("an apply was offered that leaves an attribute out")
	}
}

func TestKeepingInRepeatedBlocks(t *testing.T) {
	block := func(name string, v any) string {
		return fmt.Sprintf("  n {\n    name = %q\n    v    = %v\n  }\n", name, v)
	}
	items := func(pairs ...string) string {
		return `{"n":[` + strings.Join(lists.Map(pairs, func(pair string) string {
			return fmt.Sprintf(`{"name":%q,"v":%s}`, pair[:1], pair[1:])
		}), ",") + "]}"
	}
	a1, b2 := block("a", 1), block("b", 2)
	for name, c := range map[string]struct {
		nesting            terraform.Nesting
		body, stored, live string
		want               string // "" if no value is written
	}{
		"the second of a list": {
			terraform.NestingList, a1 + b2, items("a1", "b2"), items("a1", "b3"), a1 + block("b", 3),
		},
		"a set in its own order": {
			terraform.NestingSet, b2 + a1, items("a1", "b2"), items("a1", "b3"), block("b", 3) + a1,
		},
		"one goes":           {terraform.NestingSet, b2 + a1, items("a1", "b2"), items("a1"), a1},
		"one comes in front": {terraform.NestingList, b2, items("b2"), items("a1", "b2"), a1 + b2},
		"one comes, one goes": {
			terraform.NestingList, a1 + b2, items("a1", "b2"), items("b2", "c3"), b2 + block("c", 3),
		},
		"one comes, one changes": {
			terraform.NestingList, a1, items("a1"), items("a5", "b2"), block("a", 5) + b2,
		},
		"an expression in a set": {
			terraform.NestingSet, block("a", "max(1)") + b2, items("a1", "b2"), items("a5", "b2"), "",
		},
		"a reference would be cut": {terraform.NestingList, block("a", "max(1)"), items("a1"), items("b2", "c3"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			body := strings.TrimSuffix(c.body, "\n")
			pass := driftCase{body: body, stored: c.stored, live: c.live, planned: c.stored}.pass(t)
			f := detecttest.Run(t, driftRule, withBlocks(pass, "aws_s3_bucket", c.nesting, "n"))["aws_s3_bucket.b"]
			if keep := fixOf(f, fix.KindEdit); c.want == "" {
				wantEqual(t, "whether a value is written", strings.Contains(keep.Title, "write"), false)
			} else {
				wantEqual(t, "main.tf", edited(t, pass, keep, "main.tf"),
					"resource \"aws_s3_bucket\" \"b\" {\n"+c.want+"}\n")
			}
		})
	}
}

func TestAnIgnoreThatIsWiderSaysSoAndIsNotRecommended(t *testing.T) {
	const stored = `{"n":[{"v":1,"w":7}]}`
	c := driftCase{
		body: "n {\nv = max(1)\nw = 7\n}", stored: stored, live: `{"n":[{"v":2,"w":7}]}`, planned: stored,
		change: `,"actions":["delete","create"],"replace_paths":[["n"]]`,
	}
	list := detecttest.Run(t, driftRule, withBlocks(c.pass(t), "aws_s3_bucket", terraform.NestingList, "n"))
	narrow := fixOf(list["aws_s3_bucket.b"], fix.KindIgnore)
	wantEqual(t, "the narrow fix", []any{narrow.Title, narrow.OnRequest}, []any{"Ignore changes to n[0].v", false})

	set := detecttest.Run(t, driftRule, withBlocks(c.pass(t), "aws_s3_bucket", terraform.NestingSet, "n"))
	for _, offered := range set["aws_s3_bucket.b"].Fixes {
		if !offered.OnRequest || offered.Kind == fix.KindEdit {
			t.Errorf("%q is offered as a recommendation, or as an edit", offered.Title)
		}
	}
	if caveats := fixOf(set["aws_s3_bucket.b"],
		fix.KindIgnore).Caveats; !strings.Contains(fmt.Sprint(caveats), "n.0.w") {
		t.Errorf("the caveats do not name the other setting: %q", caveats)
	}
}

func TestKeepingFollowsAValueThatNothingElseUses(t *testing.T) {
	const v1, v2, local = `{"v":1}`, `{"v":2}`, "locals {\n  x = 1\n}\n"
	const tagged, retagged = `{"tags":{"a":"1"}}`, `{"tags":{"b":"2"}}`
	const twoTags, oneRetagged = `{"tags":{"a":"1","b":"1"}}`, `{"tags":{"a":"2","b":"1"}}`
	const typedMap = "variable \"t\" {\n  type    = map(string)\n  default = { a = 1, b = 1 }\n}\n"
	dynamic := func(forEach, value string) string {
		return fmt.Sprintf("resource \"a_b\" \"c\" {\ndynamic \"n\" {\nfor_each = %s\ncontent { v = %s }\n}\n}\n",
			forEach, value)
	}
	for name, c := range map[string]struct {
		body, rest, stored, live string
		want                     string // the other file, or "" if the value is ignored
	}{
		"a local":   {"v = local.x", local, v1, v2, strings.Replace(local, "1", "2", 1)},
		"a default": {"v = var.x", `variable "x" { default = "1" }`, v1, v2, `variable "x" { default = "2" }`},
		"keys of a map": {
			"tags = local.t", "locals {\n  t = { a = \"1\" }\n}\n", tagged,
			retagged, "locals {\n  t = { b = \"2\" }\n}\n",
		},
		"another key is shared": {
			"v = local.m.a", "locals { m = { a = 1, b = 1 } }\noutput \"o\" { value = local.m.b }", v1, v2,
			"locals { m = { a = 2, b = 1 } }\noutput \"o\" { value = local.m.b }",
		},
		"a key of its own": {
			"tags = { a = local.x, b = 1 }", local, twoTags, oneRetagged, strings.Replace(local, "1", "2", 1),
		},
		"a key of a typed map": {
			"tags = var.t", typedMap, twoTags, oneRetagged, strings.Replace(typedMap, "a = 1", "a = 2", 1),
		},
		"a second key": {"tags = { a = local.x, b = local.x }", local, twoTags, oneRetagged, ""},
		"a second key of a local": {
			"tags = local.t", local + "locals { t = { a = local.x, b = local.x } }", twoTags, oneRetagged, "",
		},
		"a version": {"v = local.x", local + `resource "helm_release" "c" { version = local.x }`, v1, v2, ""},
		"a dynamic block's switch": {
			"v = local.x", local + dynamic("local.x == 1 ? [0] : []", "0"), v1, v2, "",
		},
		"a dynamic block that cannot be worked out": {
			"v = local.x", local + dynamic(`fileset(".", "*")`, "local.x"), v1, v2, "",
		},
		"a dynamic block that does not use it": {
			"v = local.x", local + dynamic("[0]", "n.value"), v1, v2,
			strings.Replace(local, "1", "2", 1) + dynamic("[0]", "n.value"),
		},
		"a second argument":   {"v = local.x\nw = local.x", local, v1, v2, ""},
		"another resource":    {"v = local.x", local + `resource "a_b" "c" { v = "${local.x}0" }`, v1, v2, ""},
		"an unknown function": {"v = local.x", local + `data "a_b" "c" { v = sha1(local.x) }`, v1, v2, ""},
		"a count":             {"v = local.x", local + `resource "a_b" "c" { count = local.x }`, v1, v2, ""},
		"a provider":          {"v = local.x", local + `provider "aws" { max_retries = local.x }`, v1, v2, ""},
		"an output":           {"v = local.x", local + `output "o" { value = local.x }`, v1, v2, ""},
	} {
		t.Run(name, func(t *testing.T) {
			pass := driftCase{body: c.body, stored: c.stored, live: c.live, planned: c.stored}.pass(t, c.rest)
			keep := fixOf(detecttest.Run(t, driftRule, pass)["aws_s3_bucket.b"], fix.KindEdit)
			ignores := strings.Contains(edited(t, pass, keep, "main.tf"), "ignore_changes")
			wantEqual(t, "whether it is ignored", ignores, c.want == "")
			if !ignores {
				c.rest = c.want
			}
			wantEqual(t, "the other file", edited(t, pass, keep, "rest.tf"), c.rest)
		})
	}
}

func TestKeepingBesideASetWhoseDefaultRepeatsAnItem(t *testing.T) {
	const config = `variable "s" {
  type    = set(string)
  default = ["a", "a"]
}
locals { x = 1 }
resource "a_b" "c" {
  v = local.x
  w = var.s
}
`
	plan := planOf([]string{entry("a_b.c", "update", `{"v":1}`, `{"v":2}`)},
		[]string{entry("a_b.c", "update", `{"v":2}`, `{"v":1}`)})
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", config)
	pass := detecttest.PassOf(t, dir,
		runner.Recording{Plan: append([]byte(`{"variables":{"s":{"value":["a"]}},`), plan[1:]...)})
	pass.Plan.Saved = true
	keep := fixOf(detecttest.Run(t, driftRule, pass)["a_b.c"], fix.KindEdit)
	wantEqual(t, "main.tf", edited(t, pass, keep, "main.tf"), strings.Replace(config, "x = 1", "x = 2", 1))
}

func TestOnlyTheChosenKeysOfANewMapAreKept(t *testing.T) {
	pass := driftCase{stored: `{"tags":{}}`, live: `{"tags":{"a":"1","b":"2","c":"3"}}`, planned: `{}`}.pass(t)
	f := detecttest.Run(t, driftRule, pass)["aws_s3_bucket.b"]
	offered, err := f.ByAttribute(t.Context(), []fix.Kind{fix.KindEdit, fix.KindApply, fix.KindEdit})
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "the edit", offered.Commands(detecttest.Engine)[0],
		`# edit main.tf: set tags to {"a":"1","c":"3"} in aws_s3_bucket.b`)
}

func TestWhatLooksLikeASecretIsNeitherWrittenNorShown(t *testing.T) {
	const variable = "variable \"x\" { default = \"old\" }\nvariable \"db_password\" { default = \"old\" }\n"
	const old = `{"v":"old"}`
	for name, c := range map[string]driftCase{
		"a new key":  {body: "m = { a = 1 }", stored: `{"m":{"a":1}}`, live: `{"m":{"a":1,"API_KEY":"hunter2"}}`},
		"a block":    {stored: `{"n":[]}`, live: `{"n":[{"name":"DB_PASSWORD","value":"hunter2"}]}`},
		"a literal":  {body: `v = "old"`, stored: old, live: `{"v":"redis://app:hunter2@cache"}`},
		"a variable": {body: "v = var.x", stored: old, live: `{"v":"password=hunter2"}`},
		"a part":     {body: `v = "r://a:${var.x}@c"`, stored: `{"v":"r://a:old@c"}`, live: `{"v":"r://a:hunter2@c"}`},
		"its name":   {body: "v = var.db_password", stored: old, live: `{"v":"hunter2"}`, want: "shown"},
	} {
		c.planned = c.stored
		pass := c.pass(t, variable)
		f := detecttest.Run(t, driftRule, pass)["aws_s3_bucket.b"]
		keep := fixOf(f, fix.KindEdit)
		text := edited(t, pass, keep, "main.tf") + edited(t, pass, keep, "rest.tf")
		if c.want != "shown" {
			text += fmt.Sprint(f.Evidence, f.Attributes)
		}
		if len(f.Attributes) != 1 || strings.Contains(text, "hunter2") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

// BenchmarkKeeping should take at most 12 times as long for 3,000 as for 300.
func BenchmarkKeeping(b *testing.B) {
	const each = "resource \"a_b\" \"r\" {\n  for_each = var.limits\n  v = %s\n}\n"
	for name, c := range map[string]struct{ once, block, address string }{
		"literals":   {"", "resource \"a_b\" \"r%d\" {\n  v = 1\n}\n", `"name":"r%d"`},
		"references": {"", "resource \"a_b\" \"r%d\" {\n  v = var.limits.r%[1]d\n}\n", `"name":"r%d"`},
		"each.value": {fmt.Sprintf(each, "each.value"), "# %d\n", `"name":"r","index":"r%d"`},
		"each.key":   {fmt.Sprintf(each, "var.limits[each.key]"), "# %d\n", `"name":"r","index":"r%d"`},
	} {
		for _, n := range []int{300, 3000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				config, limits := []byte("variable \"limits\" { type = map(number) }\n"+c.once), []byte("limits = {\n")
				var drifts, changes []string
				for i := range n {
					config, limits = fmt.Appendf(config, c.block, i), fmt.Appendf(limits, "  r%d = 1\n", i)
					at := strings.NewReplacer(`"name":"r"`, fmt.Sprintf(c.address, i)).Replace
					drifts = append(drifts, at(entry("a_b.r", "update", `{"v":1}`, `{"v":2}`)))
					changes = append(changes, at(entry("a_b.r", "update", `{"v":2}`, `{"v":1}`)))
				}
				dir := b.TempDir()
				detecttest.Write(b, dir, "main.tf", string(config))
				detecttest.Write(b, dir, "terraform.tfvars", string(limits)+"}\n")
				for b.Loop() {
					pass := detecttest.PassOf(b, dir, runner.Recording{Plan: planOf(drifts, changes)})
					found := detecttest.RunAll(b, pass, perpetualRule, driftRule)
					if len(found) != n || !fixOf(found[0], fix.KindEdit).ChangesNothingElse {
						b.Fatalf("found %d, and the first is %+v", len(found), found[0])
					}
				}
			})
		}
	}
}
