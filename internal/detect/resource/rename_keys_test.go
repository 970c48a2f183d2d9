package resource

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
)

// rekeyed is one object that goes from a key to another, with attributes that both have.
func rekeyed(resourceType, from, to, attributes string) []plannedObject {
	return []plannedObject{
		{resourceType, from, fmt.Sprintf(`{%s,"result":"generated for %s"}`, attributes, strings.Trim(from, `"`)), ""},
		{resourceType, to, "", "{" + attributes + "}"},
	}
}

func forEach(resourceType, arguments string) string {
	return fmt.Sprintf("resource %q \"x\" {\nfor_each = var.users\n%s\n}\n", resourceType, arguments)
}

func TestWhichTextsTieTwoKeys(t *testing.T) {
	const secret, thing = "random_password", "acme_thing"
	for name, c := range map[string]struct {
		// other is the attribute's value in a second instance, which does not move.
		resourceType, argument, attribute, other, want string
	}{
		"shared keepers": {secret, "keepers = { v = var.v }", `"keepers":{"v":"may"}`, "", ""},
		"a shared name":  {secret, "keepers = { name = local.app }", `"keepers":{"name":"shop"}`, "", ""},
		"one beside its own": {
			secret, "keepers = { name = var.v, v = each.value }", `"keepers":{"name":"shop","v":"may"}`, "", "",
		},
		"a version of its own": {secret, "keepers = each.value", `"keepers":{"v":"may"}`, `"keepers":{"v":"june"}`, ""},
		"its own name":         {secret, "keepers = { user = each.value }", `"keepers":{"user":"a.b"}`, "", "sure"},
		"its old key":          {secret, "keepers = { of = each.value }", `"keepers":{"of":"x-alice"}`, "", "sure"},
		"a part of a word":     {secret, "keepers = { of = each.value }", `"keepers":{"of":"malice"}`, "", ""},
		"a shared setting":     {thing, "image = var.image", `"image":"debian"`, "", ""},
		"the only setting":     {thing, "size = each.value", `"size":"large"`, "", ""},
		"a range for each":     {thing, "cidr = each.value", `"cidr":"10.0.1.0/24"`, `"cidr":"10.0.2.0/24"`, "sure"},
		"the object's name":    {thing, "name = var.name", `"name":"shop"`, "", "sure"},
	} {
		t.Run(name, func(t *testing.T) {
			objects := rekeyed(c.resourceType, `"alice"`, `"bob"`, c.attribute)
			if stays := "{" + c.other + "}"; c.other != "" {
				objects = append(objects, plannedObject{c.resourceType, `"carol"`, stays, stays})
			}
			config := "locals { app = var.app }\n" + forEach(c.resourceType, c.argument)
			wantFirstFixes(t, rootOf(t, config, objects...), c.want)
		})
	}
}

const usersAndRoles = `variable "users" { default = { bob = "app" } }
resource "acme_role" "x" {
  for_each = var.users
  name     = each.value
  region   = "north"
}
`

func TestAKeyChangeCountsOnlyForWhatIsTiedToIt(t *testing.T) {
	for argument, want := range map[string]string{
		`keepers = { at = "north" }`:                      "sure",
		"keepers = { at = acme_role.x[each.key].region }": "sure sure",
	} {
		wantFirstFixes(t, rootOf(t, usersAndRoles+forEach("random_password", argument), slices.Concat(
			rekeyed("acme_role", `"alice"`, `"bob"`, `"name":"app","region":"north"`),
			rekeyed("random_password", `"alice"`, `"bob"`, `"keepers":{"at":"north"}`))...), want)
	}
}

// The entries have no dependencies, as after `terraform state mv` or an import.
func TestAPasswordFollowsItsRoleByItsValue(t *testing.T) {
	config := `variable "users" { default = { ann = 1, bob = 1 } }` + "\n" + forEach("random_password", "") +
		forEach("acme_role", "name = each.key\nresult = random_password.x[each.key].result")
	var objects []plannedObject
	for i, user := range []string{`"bob"`, `"ann"`} {
		objects = slices.Concat(objects, rekeyed("random_password", fmt.Sprint(i), user, `"length":9`),
			rekeyed("acme_role", fmt.Sprint(i), user, `"name":`+user))
	}
	findings := detecttest.Run(t, renamedRule, rootOf(t, config, objects...))
	if got := findings["random_password.x[0]"].Sides.Config; got != `random_password.x["bob"]` {
		t.Errorf("the password of bob goes to %q", got)
	}
}

func TestAMovedBlockIsWeighedAgainstOtherWorkspaces(t *testing.T) {
	config := forEach("acme_role", "name = \"${var.env}-${each.key}\"") +
		forEach("random_password", "keepers = { role = acme_role.x[each.key].kind }")
	for name, c := range map[string]struct {
		from, theirKey, theirName string
		want                      fix.Kind
	}{
		"the same item":            {"0", "0", "prod-bob", fix.KindEdit},
		"another item":             {"0", "0", "prod-carol", fix.KindMove},
		"a longer name":            {"0", "0", "prod-bob-admin", fix.KindMove},
		"nothing at that index":    {"0", "1", "prod-carol", fix.KindEdit},
		"a state that is not read": {"0", "", "", fix.KindMove},
		"a key that it may keep":   {`"old"`, `"old"`, "prod-bob", fix.KindMove},
	} {
		t.Run(name, func(t *testing.T) {
			objects := func(key, name string) []plannedObject {
				return slices.Concat(rekeyed("acme_role", key, `"bob"`, fmt.Sprintf(`"name":%q,"kind":"k"`, name)),
					rekeyed("random_password", key, `"bob"`, `"keepers":{"role":"k"}`))
			}
			config := `variable "users" { default = { bob = 1 } }` + "\n" + config
			pass, others := rootOf(t, config, objects(c.from, "dev-bob")...), detect.Rivals{Unread: []string{"prod"}}
			if c.theirKey != "" {
				state := rootOf(t, config, objects(c.theirKey, c.theirName)...).State
				others = detect.Rivals{Read: []detect.OtherRoot{{Name: "prod", Workspace: "prod", State: state}}}
			}
			pass.ReadWorkspaces = func(context.Context) detect.Rivals { return others }
			findings := detecttest.RunAll(t, pass, renamedRule)
			if len(findings) != 2 {
				t.Fatalf("there are %d findings, want the role's and the password's", len(findings))
			}
			for _, f := range findings {
				if f.Fixes[0].Kind != c.want || f.Fixes[len(f.Fixes)-1].Kind != fix.KindMove {
					t.Errorf("%s has the fixes %q, want %s first", f.Address, detecttest.Offers(f), c.want)
				}
			}
		})
	}
}

func TestNoSecondMovedBlockLeadsToOneKey(t *testing.T) {
	const earlier = "moved {\nfrom = acme_role.x[2]\nto = acme_role.x[\"bob\"]\n}\n"
	pass := rootOf(t, earlier+forEach("acme_role", "name = each.key"),
		rekeyed("acme_role", "1", `"bob"`, `"name":"bob"`)...)
	detecttest.WantOffers(t, detecttest.Run(t, renamedRule, pass), map[string]string{
		"acme_role.x[1]": `review: terraform state mv 'acme_role.x[1]' 'acme_role.x["bob"]'`,
	})
}

func TestARenameIsAsSevereWhateverAnotherRuleHasSeen(t *testing.T) {
	pass := rootOf(t, forEach("vault_mount", "path = each.key"), rekeyed("vault_mount", "0", `"kv"`, `"path":"kv"`)...)
	pass.SawEmpty(detecttest.Address(t, "vault_mount.x[0]"))
	if got := detecttest.Run(t, renamedRule, pass)["vault_mount.x[0]"].Severity; got != detect.Error {
		t.Errorf("the severity is %q", got)
	}
}
