package graph

import (
	"encoding/json"
	"slices"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

// failing returns a Pass on a configuration whose plan fails with one error that has no location.
func failing(t *testing.T, config, summary, detail string) *detect.Pass {
	t.Helper()
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", config)
	event, err := json.Marshal(map[string]any{
		"type": "diagnostic", "diagnostic": map[string]string{
			"severity": "error", "summary": summary, "detail": detail,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return detecttest.PassOf(t, dir, runner.Recording{Stream: event})
}

func TestCyclesAreReadInEachForm(t *testing.T) {
	for text, want := range map[string][][]string{
		`Cycle: t.b["x, (y)"] (destroy), module.m[0].t.a (destroy deposed 0a1b), t.c (expand)`: {
			{"module.m[0].t.a (destroy deposed 0a1b)", `t.b["x, (y)"] (destroy)`, "t.c"},
		},
		"Cycle: module.m.var.v (expand, input), module.m.var.v (expand, reference), module.m (close)": {
			{"module.m", "module.m.var.v"},
		},
		"Cycle:\n  t.b\n  ephemeral.t.a (expand)":              {{"ephemeral.t.a", "t.b"}},
		"Cycle: t.b, t.a\nCycle: local.y (expand), data.t.x":   {{"t.a", "t.b"}, {"data.t.x", "local.y"}},
		"the policy is invalid: Cycle: t.a, t.b are in a loop": nil,
	} {
		got := lists.Map(cyclesIn(tfdiags.Diagnostic{Summary: text}), cycle.names)
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestCycleThroughAProvider(t *testing.T) {
	pass := failing(t, `data "vault_generic_secret" "login" {}
provider "vault" { token = data.vault_generic_secret.login.data.token }`,
		`Cycle: data.vault_generic_secret.login (expand), provider["registry.terraform.io/hashicorp/vault"]`, "")
	f := detecttest.Run(t, cycleRule, pass)["provider.vault"]
	if f.Location.Line != 2 {
		t.Fatalf("the finding is %+v, want one at the provider's reference", f)
	}
	// A log has the same cycle in another order.
	if !f.Explains(tfdiags.Diagnostic{
		Summary: `Cycle: provider["registry.terraform.io/hashicorp/vault"], data.vault_generic_secret.login (expand)`,
	}) || f.Explains(tfdiags.Diagnostic{Summary: "Cycle: t.a, t.b"}) {
		t.Error("it must explain its own cycle, and no other")
	}
}

func TestAnImportOfManyIsNotTurnedOffForOne(t *testing.T) {
	pass := failing(t, `import {
  to = t.other
  id = "x"
}
import {
  for_each = toset(["a", "b c"])
  to       = t.many[each.key]
  id       = each.key
}`, "Cannot import non-existent remote object",
		`While attempting to import an existing object to "t.many[\"b c\"]", none was found.`)
	findings := detecttest.Run(t, moveRule, pass)
	detecttest.WantOffers(t, findings, map[string]string{"t.many": ""})
	if line := findings["t.many"].Location.Line; line != 5 {
		t.Errorf("the finding is at line %d, want 5", line)
	}
}

func TestAnErrorOfAnotherBlockIsLeftAlone(t *testing.T) {
	pass := failing(t, "import {\n  to = t.a\n  id = \"x\"\n}", "Invalid value", "t.a has a wrong value.")
	detecttest.WantOffers(t, detecttest.Run(t, moveRule, pass), map[string]string{})
}

func TestCycleOfADestroyAndItsProvider(t *testing.T) {
	pass := failing(t, `resource "t_cluster" "c" {}
provider "kubectl" { host = t_cluster.c.endpoint }`,
		`Cycle: kubectl_manifest.m (destroy), t_cluster.c, provider["registry.terraform.io/hashicorp/kubectl"]`, "")
	if f := detecttest.Run(t, cycleRule, pass)["provider.kubectl"]; f.Location.Line != 2 || len(f.Fixes) > 0 {
		t.Errorf("the finding is %+v, want one at the provider's reference, with no fix", f)
	}
}
