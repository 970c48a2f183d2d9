package tfconfig_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

type files map[string]string

func (tree files) write(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range tree {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (tree files) load(t *testing.T) *tfconfig.Config {
	t.Helper()
	dir := tree.write(t)
	return tfconfig.Load(dir, filepath.Join(dir, ".terraform"), false)
}

func address(t *testing.T, text string) addrs.Address {
	t.Helper()
	addr, err := addrs.ParseAddress(text)
	if err != nil {
		t.Fatal(err)
	}
	return addr
}

// The two files say the same, and each block starts on the same line in both.
var syntaxes = files{
	"main.tf": `moved {
  from = a_x.old[0]
  to   = module.m["k"].a_x.new
}
moved {
  from = module.a
  to   = module.b[1]
}
import {
  for_each = var.ids
  to       = module.m[each.key].a_x.b["c"]
  id       = "one"
}
removed {
  from = a_x.kept
  lifecycle { destroy = false }
}
removed { from = module.gone }
ephemeral "a_secret" "s" { name = "two" }
action "a_run" "r" {}
resource "a_x" "r" {
  lifecycle {
    action_trigger {
      events    = [after_create, before_update]
      actions   = [action.a_run.r[count.index]]
      condition = true
    }
  }
}`,
	"main.tf.json": `{"moved": [{"from": "a_x.old[0]",
  "to": "module.m[\"k\"].a_x.new"},


  {"from": "module.a",
  "to": "module.b[1]"}],


"import": {"to": "module.m[each.key].a_x.b[\"c\"]",
  "for_each": "${var.ids}",
  "id": "one"},


"removed": [{"from": "a_x.kept",
  "lifecycle": {"destroy": false}},


  {"from": "module.gone"}],
"ephemeral": {"a_secret": {"s": {"name": "two"}}},
"action": {"a_run": {"r": {}}},
"resource": {"a_x": {"r": {
  "lifecycle": {
    "action_trigger": [{
      "events": ["after_create", "before_update"],
      "actions": ["action.a_run.r[count.index]"],
      "condition": true}]}}}}}`,
}

func TestBlocksReadAlikeInBothSyntaxes(t *testing.T) {
	want := []string{
		`1: a_x.old[0] to module.m["k"].a_x.new, in ""`, `5: module.a to module.b[1], in "module.b[1]"`,
		`9: one to module.m.a_x.b["c"], true`, "14: a_x.kept, false", "18: module.gone, true",
		"19: two", "20", "23: if true",
	}
	for name, text := range syntaxes {
		// An override of another lifecycle argument leaves the triggers in force.
		override := "resource \"a_x\" \"r\" {\n  lifecycle { ignore_changes = all }\n}"
		config := files{name: text, "override.tf": override}.load(t)
		var got []string
		say := func(at addrs.Location, format string, args ...any) {
			got = append(got, fmt.Sprint(at.Line)+fmt.Sprintf(format, args...))
		}
		for _, moved := range config.Root.Moved {
			say(moved.Location, ": %s to %s, in %q", moved.From, moved.To, moved.To.Module)
		}
		for _, block := range config.Root.Imports {
			say(block.Location, ": %s to %s, %t", block.Argument("id").Text(), block.To, block.ComputedKey)
		}
		for _, removed := range config.Root.Removed {
			say(removed.Location, ": %s, %t", removed.From, removed.Destroy)
		}
		secret := config.Root.Ephemeral[tfconfig.Label{Type: "a_secret", Name: "s"}]
		say(secret.Location, ": %s", secret.Argument("name").Text())
		say(config.Root.Actions[tfconfig.Label{Type: "a_run", Name: "r"}].Location, "")
		for _, trigger := range config.Resource(address(t, "a_x.r")).Blocks["lifecycle"][0].Blocks["action_trigger"] {
			say(trigger.Location, ": if %s", trigger.Argument("condition").Text())
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAMalformedBlockNamesNothing(t *testing.T) {
	root := files{
		"main.tf":   "moved { from = upper(1) }\nmoved { from = data }",
		"a.tf.json": `{"moved": {"from": 1, "to": "a.["}}`,
	}.load(t).Root
	for _, moved := range root.Moved {
		if moved.From != (tfconfig.Endpoint{}) || moved.To != (tfconfig.Endpoint{}) {
			t.Errorf("got %+v", moved)
		}
	}
	if len(root.Moved) != 3 {
		t.Errorf("%d blocks were read", len(root.Moved))
	}
}

func TestOpenTofuForgetsWhatIsRemoved(t *testing.T) {
	dir := files{"main.tf": "removed { from = a_x.a }"}.write(t)
	if tfconfig.Load(dir, dir, true).Root.Removed[0].Destroy {
		t.Error("a block with no lifecycle destroys")
	}
}

func TestProvidersOfOneTypeAreToldApart(t *testing.T) {
	config := files{
		"main.tf": `terraform {
  required_version = ">= 1.5"
  required_providers {
    fork = { source = "acme/vault", version = "~> 1.0" }
  }
}
provider "fork" { address = "theirs" }
resource "vault_mount" "plain" {}
resource "vault_mount" "forked" { provider = fork }
module "m" { source = "./m" }`,
		"m/main.tf.json": `{"terraform": {"required_providers": {"vault": {"source": "acme/vault", "version": "!= 1.2.0"}}},
			"resource": {"vault_mount": {"inner": {}}}}`,
		tfconfig.LockFile: `provider "registry.terraform.io/acme/vault" {
  version     = "1.2.0"
  constraints = "~> 1.0"
  hashes      = ["h1:a", "zh:b"]
}
provider "registry.terraform.io/hashicorp/vault" { version = "5.9.0" }`,
	}.load(t)
	fork, source := addrs.ProviderConfig{Namespace: "acme", Type: "vault"}, addrs.ParseProvider("acme/vault", false)
	for resource, want := range map[string]addrs.ProviderConfig{
		"vault_mount.plain": {Type: "vault"}, "vault_mount.forked": fork, "module.m.vault_mount.inner": fork,
	} {
		got, _ := config.ProviderOf(address(t, resource))
		if got != want || (config.ProviderBlock(got) != nil) != (want == fork) {
			t.Errorf("%s uses %#v, with the block %v", resource, got, config.ProviderBlock(got))
		}
	}
	if name := config.Root.LocalName(fork); name != "fork" || config.Root.Source(name) != source {
		t.Errorf("the fork's local name is %s", name)
	}

	locked, constraints := config.LockedProviders()[0], config.Constraints(source)
	if locked.Source != source || locked.Constraints != "~> 1.0" ||
		!cmp.Equal(locked.Hashes, []string{"h1:a", "zh:b"}) {
		t.Errorf("the lock file has %+v", locked)
	}
	if config.LockedVersion(source).String() != "1.2.0" || config.ProviderVersion("vault").String() != "5.9.0" {
		t.Error("one provider has the other's version")
	}
	want := []tfconfig.Constraint{
		{Text: "!= 1.2.0", Location: addrs.Location{File: "m/main.tf.json", Line: 1}},
		{Text: "~> 1.0", Location: addrs.Location{File: "main.tf", Line: 4}},
	}
	if !cmp.Equal(constraints, want) {
		t.Errorf("the constraints are %v", constraints)
	}
}

func TestAnAddressWithNoNamespaceFindsTheOnlyProviderOfItsType(t *testing.T) {
	config := files{"main.tf": `terraform {
  required_providers { vault = { source = "example.com/acme/vault" } }
}
provider "vault" { address = "theirs" }`}.load(t)
	if config.ProviderBlock(addrs.ProviderConfig{Type: "vault"}) == nil {
		t.Error("a provider as a released journal names it has no block")
	}
}

func TestASourceIsTakenFromWhereItsCallerReallyIs(t *testing.T) {
	top := files{
		"root/main.tf":       `module "a" { source = "./link" }`,
		"lib/a/main.tf":      `module "b" { source = "../b" }`,
		"lib/b/main.tf":      `resource "a_x" "real" {}`,
		"root/b/not_this.tf": `resource "a_x" "decoy" {}`,
	}.write(t)
	if err := os.Symlink("../lib/a", top+"/root/link"); err != nil {
		t.Fatal(err)
	}
	config := tfconfig.Load(top+"/root", top, false)
	if got := config.Location(address(t, "module.a.module.b.a_x.real")).File; got != "../lib/b/main.tf" {
		t.Errorf("the resource is in %q", got)
	}
}
