package resource

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
)

// A plannedObject has its attributes as JSON. Before is "" for a create, and after for a delete.
type plannedObject struct{ resourceType, key, before, after string }

// rootOf names each block "x".
func rootOf(t *testing.T, config string, objects ...plannedObject) *detect.Pass {
	t.Helper()
	var changes, resources []string
	instances := map[string][]string{}
	const head = `{"mode":"managed","type":%q,"name":"x",`
	for _, o := range objects {
		change := fmt.Sprintf(`["update"],"before":%s,"after":%s`, o.before, o.after)
		switch {
		case o.before == "":
			change = `["create"],"after_unknown":{"result":true},"after":` + o.after
		case o.after == "":
			change = `["delete"],"before":` + o.before
		}
		changes = append(changes,
			fmt.Sprintf(head+`"index":%s,"change":{"actions":%s}}`, o.resourceType, o.key, change))
		if o.before != "" {
			instances[o.resourceType] = append(instances[o.resourceType],
				fmt.Sprintf(`{"index_key":%s,"attributes":%s}`, o.key, o.before))
		}
	}
	for resourceType, stored := range instances {
		provider, _, _ := strings.Cut(resourceType, "_")
		resources = append(resources,
			fmt.Sprintf(head+`"provider":"provider[\"registry.terraform.io/hashicorp/%s\"]","instances":[%s]}`,
				resourceType, provider, strings.Join(stored, ",")))
	}
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", config)
	return detecttest.PassOf(t, dir, runner.Recording{
		Plan: fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},"resource_changes":[%s]}`,
			strings.Join(changes, ",")),
		State: fmt.Appendf(nil, `{"version":4,"resources":[%s]}`, strings.Join(resources, ",")),
	})
}

func wantFirstFixes(t *testing.T, pass *detect.Pass, want string) {
	t.Helper()
	var got []string
	for _, f := range detecttest.RunAll(t, pass, renamedRule) {
		if len(f.Fixes) > 0 {
			got = append(got, map[bool]string{true: "guess", false: "sure"}[f.Fixes[0].Guess])
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the fixes are %q, want %q", got, want)
	}
}

func passwords(argument string) string {
	return "resource \"random_password\" \"x\" {\nfor_each = var.users\n" + argument + "\n}\n"
}

func TestHowASecretIsMadeTiesNoKeys(t *testing.T) {
	wantFirstFixes(t, rootOf(t, passwords("override_special = var.special"),
		plannedObject{"random_password", `"alice"`, `{"override_special":"!","result":"hers"}`, ""},
		plannedObject{"random_password", `"bob"`, "", `{"override_special":"!"}`}), "")
}

func TestASecretCrossesOnlyWithItsBlock(t *testing.T) {
	const block = "length = 9"
	for left, want := range map[string]string{"": "sure", passwords(block): "guess"} {
		pass := rootOf(t, left, plannedObject{"random_password", `"alice"`, `{"length":9,"result":"hers"}`, ""})
		other := rootOf(t, "variable \"users\" { default = { alice = 1 } }\n"+passwords(block),
			plannedObject{"random_password", `"alice"`, "", `{"length":9}`})
		pass.Others = []detect.OtherRoot{{
			Name: "dev", State: other.State, Files: other.Snapshot,
			Plan: func(context.Context) (*detect.Pass, error) { return other, nil },
		}}
		wantFirstFixes(t, pass, want)
	}
}

func TestTwoCallsOfAModuleAreNoNamesakes(t *testing.T) {
	in := func(module addrs.Module) addrs.Address {
		return addrs.Address{Module: module, Type: "random_password", Name: "this"}
	}
	for module, want := range map[addrs.Module]bool{
		"": true, "module.orders": true, "module.shop.module.orders": true, "module.billing": false,
	} {
		if got := haveSameName(in("module.orders"), in(module)); got != want {
			t.Errorf("module.orders and %q: got %t", module, got)
		}
	}
}

// Both passwords are rotated, each to the version that the other had.
func TestAShiftThatItsUsersDoNotShareIsAGuess(t *testing.T) {
	const config = `
resource "random_password" "x" {
  count   = 2
  keepers = { version = var.versions[count.index] }
}
resource "acme_role" "x" {
  count    = 2
  name     = var.roles[count.index]
  password = random_password.x[count.index].result
}`
	version := func(v string) string { return `{"keepers":{"version":"` + v + `"},"result":"r"}` }
	role := func(name string) string { return fmt.Sprintf(`{"id":%q,"name":%[1]q}`, name) }
	wantFirstFixes(t, rootOf(t, config,
		plannedObject{"random_password", "0", version("a"), version("b")},
		plannedObject{"random_password", "1", version("b"), version("a")},
		plannedObject{"acme_role", "0", role("red"), role("red")},
		plannedObject{"acme_role", "1", role("blue"), role("blue")}), "guess")
}
