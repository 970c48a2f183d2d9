package resource

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

func wantKinds(t *testing.T, findings map[string]detect.Finding, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for subject, f := range findings {
		got[subject] = strings.Join(lists.Map(f.Fixes, func(offered fix.Fix) string {
			return fmt.Sprintf("%s (%s)", offered.Kind, offered.Risk)
		}), ", ")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("fixes by subject (-want +got):\n%s", diff)
	}
}

// A stuckRoot is a root of the provider hashicorp/x whose plan fails.
type stuckRoot struct {
	detect.Planner
	config string
	// entries and creates hold attributes in JSON, by address. The creates are those of a plan without the entries.
	entries, creates map[string]string
	provider         string // of the entries; the root's default unless set
	instance         string // further fields of each entry
	schemas          map[string]terraform.ResourceSchema
	errs             tfdiags.Diagnostics

	t *testing.T
}

const xProvider = `provider["registry.terraform.io/hashicorp/x"]`

func (r stuckRoot) render(format string, objects map[string]string) string {
	var rendered []string
	for _, text := range slices.Sorted(maps.Keys(objects)) {
		addr := detecttest.Address(r.t, text)
		name := fmt.Sprintf(`"module": %q, "mode": "managed", "type": %q, "name": %q`,
			addr.Module, addr.Type, addr.Name)
		rendered = append(rendered, fmt.Sprintf(format, name, addr.Key.Value().Reveal(), objects[text]))
	}
	return strings.Join(rendered, ",")
}

func (r stuckRoot) Speculate(context.Context, terraform.PlanRequest) (*tfplan.Plan, error) {
	changes := r.render(`{%s, "index": %s, "change": {"actions": ["create"], "after": %s}}`, r.creates)
	return tfplan.Parse([]byte(`{"format_version": "1.2", "planned_values": {}, "resource_changes": [` +
		changes + `]}`))
}

func (r stuckRoot) ResourceSchemas(context.Context) (terraform.ResourceSchemas, error) {
	return terraform.ResourceSchemas{{Type: "x"}: r.schemas}, nil
}

func (r stuckRoot) findings(t *testing.T) map[string]detect.Finding {
	t.Helper()
	r.t = t
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", r.config)
	if r.provider == "" {
		r.provider = xProvider
	}
	entries := r.render(`{%s, "provider": `+strconv.Quote(r.provider)+
		`, "instances": [{`+r.instance+`"index_key": %s, "attributes": %s}]}`, r.entries)
	snapshot := detecttest.Snapshot(t, dir,
		runner.Recording{State: []byte(`{"version": 4, "resources": [` + entries + `]}`)})
	snapshot.Plan.Diagnostics = r.errs
	findings := detecttest.Run(t, unreadableRule, detect.NewPass(snapshot, r, detect.Options{}))
	for _, f := range findings {
		for _, offered := range f.Fixes {
			if err := offered.Validate(); err != nil {
				t.Error(err)
			}
		}
	}
	return findings
}

func removedModuleOf(config string, entries, creates map[string]string) stuckRoot {
	r := stuckRoot{config: config, entries: entries, creates: creates, provider: "module.m." + xProvider + ".eu"}
	for addr := range entries {
		r.errs = append(r.errs, tfdiags.Diagnostic{
			Summary: "Provider configuration not present",
			Detail:  "To work with " + addr + " (orphan) its original provider configuration at " + r.provider,
		})
	}
	return r
}

func TestARemovedModuleIsOneFinding(t *testing.T) {
	const providers = "provider \"x\" {}\nprovider \"x\" { alias = \"eu\" }"
	findings := removedModuleOf(providers, map[string]string{
		"module.m.x_a.p[0]": `{}`, "module.m.x_a.p[1]": `{}`, `module.m.module.n["k"].x_a.q`: `{}`,
	}, nil).findings(t)
	wantKinds(t, findings, map[string]string{"module.m": "rebind (review), rebind (review), forget (destructive)"})
	step := findings["module.m"].Fixes[0].Steps[0].(fix.Rebind)
	if step.To.String() != "x.eu" || len(step.Addresses) != 3 || findings["module.m"].Group == "" {
		t.Errorf("the first fix gives %v to %s, in the group %q", step.Addresses, step.To, findings["module.m"].Group)
	}
}

func TestAnObjectThatMayHaveMovedIsNotReboundUnasked(t *testing.T) {
	for config, want := range map[string]bool{"": false, `resource "x_a" "p" {}`: true} {
		f := removedModuleOf(config, map[string]string{"module.m.x_a.p": `{"name":"old"}`}, nil).findings(t)["module.m"]
		if f.Fixes[0].Kind != fix.KindRebind || f.Fixes[0].OnRequest != want {
			t.Errorf("beside %q, the first fix is %+v", config, f.Fixes[0])
		}
	}
}

func TestWhatLeftAModuleIsMovedAndNeverForgotten(t *testing.T) {
	const config = "resource \"x_a\" \"one\" {}\nresource \"x_a\" \"two\" {}"
	type objects = map[string]string
	for name, test := range map[string]struct {
		entries, creates objects
		kinds, moves     string
	}{
		"equal values are told apart by name": {
			objects{"module.m.x_a.one": `{"size": 1}`, "module.m.x_a.two": `{"size": 1}`},
			objects{"x_a.one": `{"size": 1}`, "x_a.two": `{"size": 1}`},
			"edit (review)", "from module.m.x_a.one to x_a.one and a moved block from module.m.x_a.two to x_a.two",
		},
		"another name": {
			objects{"module.m.x_a.old": `{"size": 2}`}, objects{"x_a.one": `{"size": 1}`, "x_a.two": `{"size": 2}`},
			"edit (review)", "from module.m.x_a.old to x_a.two",
		},
		"two that match": {
			objects{"module.m.x_a.old": `{"size": 1}`}, objects{"x_a.one": `{"size": 1}`, "x_a.two": `{"size": 1}`},
			"rebind (review)", "",
		},
		"the same name with other values": {
			objects{"module.m.x_a.one": `{"size": 3}`}, objects{"x_a.one": `{"size": 1}`}, "rebind (review)", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			findings := removedModuleOf(config, test.entries, test.creates).findings(t)
			wantKinds(t, findings, map[string]string{"module.m": test.kinds})
			if offers := detecttest.Offers(findings["module.m"]); !strings.Contains(offers, test.moves) {
				t.Errorf("the fixes are %s", offers)
			}
		})
	}
}

func TestAGoneTypeIsForgottenOnlyIfNothingTakesItsPlace(t *testing.T) {
	for name, test := range map[string]struct{ declared, planned, want string }{
		"the same object":          {"q", `{"name": "demo", "added": 1}`, "reimport (review)"},
		"the same object, edited":  {"p", `{"name": "demo", "text": "b"}`, "reimport (review)"},
		"a namesake":               {"p", `{"name": "other"}`, ""},
		"something else":           {"q", `{"name": "other", "text": "a"}`, "forget (destructive)"},
		"nothing but a flag alike": {"q", `{"enabled": true}`, "forget (destructive)"},
	} {
		t.Run(name, func(t *testing.T) {
			findings := stuckRoot{
				config:  fmt.Sprintf(`resource "x_new" %q {}`, test.declared),
				entries: map[string]string{"x_old.p": `{"id": "demo", "name": "demo", "text": "a", "enabled": true}`},
				creates: map[string]string{"x_new." + test.declared: test.planned},
				errs:    tfdiags.Diagnostics{{Summary: "no schema available for x_old.p while reading state; this is"}},
			}.findings(t)
			wantKinds(t, findings, map[string]string{"x_old.p": test.want})
		})
	}
}

func failingOnA(t *testing.T, summary, value string, wanted cty.Type) stuckRoot {
	return stuckRoot{
		config:  `resource "x_a" "a" {}`,
		entries: map[string]string{"x_a.a": `{"id": "i", "gone": 1, "v": ` + value + `}`},
		schemas: map[string]terraform.ResourceSchema{"x_a": {Attributes: map[string]cty.Type{
			"id": cty.String, "v": wanted,
		}}},
		errs: tfdiags.Diagnostics{{Summary: summary, Address: detecttest.Address(t, "x_a.a")}},
	}
}

func TestAPatchIsForReviewOnlyIfItLosesNothing(t *testing.T) {
	block := cty.Object(map[string]cty.Type{"port": cty.Number})
	for stored, test := range map[string]struct {
		wanted cty.Type
		value  string // "" if it cannot be kept
	}{
		`""`:             {cty.Map(cty.String), "null"},
		`"a"`:            {cty.Set(cty.String), `["a"]`},
		`[{"port": 1}]`:  {block, `{"port":1}`},
		`{"port": [2]}`:  {cty.List(block), `[{"port":2}]`},
		`["a", "b"]`:     {cty.String, ""},
		`{"other": "a"}`: {cty.List(block), ""},
	} {
		findings := failingOnA(t, "missing expected [", stored, test.wanted).findings(t)
		if test.value == "" {
			wantKinds(t, findings, map[string]string{"x_a.a": "reimport (review), patch (destructive)"})
			continue
		}
		wantKinds(t, findings, map[string]string{"x_a.a": "patch (review)"})
		corrections := findings["x_a.a"].Fixes[0].Steps[0].(fix.Patch).Corrections
		if len(corrections) != 1 || corrections[0].Value.String() != test.value {
			t.Errorf("%s gets %v, want %s", stored, corrections, test.value)
		}
	}
}

func TestAnEntryThatFitsItsSchemaGetsNoPatch(t *testing.T) {
	wantKinds(t, failingOnA(t, "permission denied", `"1"`, cty.Number).findings(t), map[string]string{})

	newer := failingOnA(t, "Resource instance managed by newer provider version", `"a"`, cty.Number)
	newer.instance = `"schema_version": 2, `
	wantKinds(t, newer.findings(t), map[string]string{})

	older := failingOnA(t, "Unable to Upgrade Resource State", `"a"`, cty.Number)
	older.schemas["x_a"] = terraform.ResourceSchema{Version: 1, Attributes: older.schemas["x_a"].Attributes}
	wantKinds(t, older.findings(t), map[string]string{"x_a.a": "reimport (review)"})
}

func TestOnlyAnIdentityThatNamesNothingOrCannotBeDecodedIsRemoved(t *testing.T) {
	for _, test := range []struct{ summary, identity, want string }{
		{"Unexpected Identity Change: During the read", `{"name": null}`, "patch (review)"},
		{"Unexpected Identity Change: During the read", `{"name": "other"}`, ""},
		{`failed to decode identity: unsupported attribute "name"`, `{"name": "a"}`, "patch (review)"},
	} {
		r := failingOnA(t, test.summary, `1`, cty.Number)
		r.instance = `"identity": ` + test.identity + `, `
		wantKinds(t, r.findings(t), map[string]string{"x_a.a": test.want})
	}

	// The engine's own error names no entry.
	for identity, want := range map[string]map[string]string{
		`{"name": "a"}`: {}, `{"name": "a", "account": "b"}`: {"x_a.a": "patch (review)"},
	} {
		r := failingOnA(t, "", `1`, cty.Number)
		r.errs = tfdiags.Diagnostics{{Summary: `failed to decode identity: unsupported attribute "account"`}}
		r.schemas["x_a"] = terraform.ResourceSchema{Identity: map[string]cty.Type{"name": cty.String}}
		r.instance = `"identity": ` + identity + `, `
		wantKinds(t, r.findings(t), want)
	}
}

// Terraform 1.5 does not mark in the state what a provider calls sensitive.
func TestAReimportKnowsTheUnmarkedSecretsOfAGoneType(t *testing.T) {
	findings := stuckRoot{
		config:  `resource "x_new" "p" {}`,
		entries: map[string]string{"x_old.p": `{"id": "demo", "name": "demo", "result": "a", "password": "b"}`},
		creates: map[string]string{"x_new.p": `{"name": "demo"}`},
		schemas: map[string]terraform.ResourceSchema{"x_new": {Sensitive: map[string]bool{"result": true}}},
		errs:    tfdiags.Diagnostics{{Summary: "no schema available for x_old.p while reading state; this is"}},
	}.findings(t)
	secrets := findings["x_old.p"].Fixes[0].Steps[0].(fix.Reimport).Objects[0].Secrets.Secrets()
	if slices.Sort(secrets); !slices.Equal(secrets, []string{"a", "b"}) {
		t.Errorf("the import must bring back %v", secrets)
	}
}

func TestAnEntryThatAMovedBlockKeepsIsNotForgotten(t *testing.T) {
	for declared, want := range map[string]string{"b": "patch (review)", "c": "patch (review), forget (destructive)"} {
		r := failingOnA(t, "Unable to Read Previously Saved State", `""`, cty.Map(cty.String))
		r.config = fmt.Sprintf("resource \"x_a\" %q {}\nmoved {\nfrom = x_a.a\nto = x_a.b\n}", declared)
		wantKinds(t, r.findings(t), map[string]string{"x_a.a": want})
	}
}

func TestOnlyARefreshThatFindsNoObjectOffersToForgetIt(t *testing.T) {
	for summary, want := range map[string]map[string]string{
		"reading a: object not found":                     {"x_a.a": "forget (destructive)"},
		`exec: "aws": executable file not found in $PATH`: {},
		"status code 503: upstream not found":             {},
	} {
		wantKinds(t, stuckRoot{
			config:  `resource "x_a" "a" {}`,
			entries: map[string]string{"x_a.a": `{"id": "i"}`},
			schemas: map[string]terraform.ResourceSchema{"x_a": {}},
			errs:    tfdiags.Diagnostics{{Summary: summary, Address: detecttest.Address(t, "x_a.a")}},
		}.findings(t), want)
	}
}
