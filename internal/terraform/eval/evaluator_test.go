package eval_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runner"
)

type files map[string]string

func replay(t *testing.T, tree files, opts runner.Options, state string) *terraform.Snapshot {
	t.Helper()
	opts.Dir = t.TempDir()
	for name, text := range tree {
		path := filepath.Join(opts.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	engine := terraform.Engine{Name: terraform.Terraform, Version: "1.15.5"}
	snapshot, err := runner.Replay(opts, engine, runner.Recording{State: []byte(state)})
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func address(t *testing.T, text string) addrs.Address {
	t.Helper()
	addr, err := addrs.ParseAddress(text)
	if err != nil {
		t.Fatal(err)
	}
	return addr
}

func TestProvidersAreFollowedThroughModules(t *testing.T) {
	s := replay(t, files{
		"main.tf": `
provider "vault" { alias = "eu" }
module "passed" {
  source    = "./m"
  providers = { secrets = vault.eu }
}
module "inherited" { source = "./m" }
module "own" { source = "./own" }`,
		"m/main.tf": `
terraform {
  required_providers { secrets = { source = "hashicorp/vault" } }
}
resource "vault_mount" "m" { provider = secrets }`,
		"own/main.tf": "provider \"vault\" { address = \"x\" }\nresource \"vault_mount\" \"m\" {}",
	}, runner.Options{}, `{"version": 4, "resources": [{"mode": "managed", "type": "vault_mount", "name": "gone",
		"provider": "module.own.provider[\"registry.terraform.io/hashicorp/vault\"].old", "instances": [{}]}]}`)
	for addr, want := range map[string]string{
		"module.passed.vault_mount.m": "vault.eu", "module.inherited.vault_mount.m": "vault",
		"module.own.vault_mount.m": "module.own.vault", "vault_mount.gone": "module.own.vault.old",
	} {
		if got := s.ProviderOf(address(t, addr)).String(); got != want {
			t.Errorf("%s uses %s, want %s", addr, got, want)
		}
	}
	if !s.Config.Shared(address(t, "module.passed.vault_mount.m")) ||
		s.Config.Shared(address(t, "module.own.vault_mount.m")) {
		t.Error("only a module with two callers is shared")
	}
}

func TestASettingIsTracedToOneInstance(t *testing.T) {
	s := replay(t, files{
		"main.tf": `
variable "host" {}
module "mint" {
  source = "./mint"
  names  = ["a", "b"]
}
locals {
  keys = module.mint.keys
  auth = local.keys["b"]
}
provider "grafana" {
  url  = "https://${lower(var.host)}/"
  auth = local.auth
  dynamic "headers" {
    for_each = { x = 1 }
    content { name = headers.key }
  }
}`,
		"mint/main.tf": `
variable "names" { type = set(string) }
resource "g_token" "t" { for_each = var.names }
output "keys" { value = { for name, t in g_token.t : name => t.key } }`,
	}, runner.Options{Env: terraform.Env{"TF_VAR_host=Example"}},
		`{"version": 4, "resources": [{"module": "module.mint", "mode": "managed", "type": "g_token", "name": "t",
		"instances": [{"index_key": "a", "attributes": {"key": "key-of-a"}}, {"index_key": "b", "attributes": {"key": "key-of-b"}}]}]}`)

	provider := s.Provider(addrs.ProviderConfig{Type: "grafana"})
	got := provider.Settings.String()
	if got != `{"auth":"(sensitive)","headers":[{"name":"x"}],"url":"https://example/"}` {
		t.Errorf("the settings are %s", got)
	}
	if got := provider.Settings.Get("auth").Text(); got != "key-of-b" {
		t.Errorf("auth is %q", got)
	}
	want := []eval.Flow{{
		From: address(t, `module.mint.g_token.t["b"]`), Attribute: "key", Argument: attr.Path{"auth"},
		Via: []string{"module.mint.output.keys", "local.keys", "local.auth"},
	}}
	if diff := cmp.Diff(want, provider.Flows); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCannotBeEvaluatedIsNeverGuessed(t *testing.T) {
	s := replay(t, files{"main.tf": `provider "vault" { address = try(base64decode("eA=="), "http://fallback") }`},
		runner.Options{}, "")
	if got := s.Provider(addrs.ProviderConfig{Type: "vault"}).Settings.Get("address"); !got.IsUnknown() {
		t.Errorf("the address is %s", got)
	}
	_, err := runner.Offline(s).Settings(t.Context(), addrs.ProviderConfig{Type: "vault"})
	if err == nil || !strings.Contains(err.Error(), "main.tf:1") {
		t.Errorf("without a console the error is %v", err)
	}
}

func TestVariablesFollowTerraformsPrecedence(t *testing.T) {
	tree := files{
		"terraform.tfvars":   "b = \"tfvars\"\r\nc = \"tfvars\"\r\nd = \"tfvars\"\r\n",
		"z.auto.tfvars.json": `{"c": "${auto}", "d": "auto"}`,
		"extra.tfvars":       `d = "file"`,
		"main.tf":            "variable \"missing\" {}\nvariable \"list\" { type = list(number) }\nvariable \"f\" { default = \"default\" }\n",
	}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		tree["main.tf"] += "variable \"" + name + "\" {}\n"
	}
	s := replay(t, tree, runner.Options{
		Env: terraform.Env{"TF_VAR_a=env", "TF_VAR_b=env"},
		Inputs: []eval.Input{
			{Assignment: "d=flag"}, {File: "extra.tfvars"}, {Assignment: "e=[1]"}, {Assignment: "list=[1, 2]"},
		},
	}, "")
	for name, want := range map[string]string{
		"a": `"env"`, "b": `"tfvars"`, "c": `"${auto}"`, "d": `"file"`, "e": `"[1]"`, "f": `"default"`, "list": "[1,2]",
	} {
		if got := s.Variable(name).String(); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	if missing := s.MissingVariables(); len(missing) != 1 || missing[0].Name != "missing" {
		t.Errorf("missing: %v", missing)
	}
}

func TestBlocksOnOneLineHaveTheirOwnForEach(t *testing.T) {
	s := replay(t, files{"main.tf.json": `{"resource": {"x_a": {` +
		`"a": {"for_each": {"k": "A"}, "name": "${each.value}"}, ` +
		`"b": {"for_each": {"k": "B"}, "name": "${each.value}"}}}}`}, runner.Options{}, "")
	for _, name := range []string{"a", "b"} {
		got := s.Configured(address(t, "x_a."+name+`["k"]`)).Settings.Get("name").Text()
		if got != strings.ToUpper(name) {
			t.Errorf("%s has the name %q", name, got)
		}
	}
}

func TestNoClientIsBuiltOnAGuessAtTheProvider(t *testing.T) {
	s := replay(t, files{"main.tf": "provider \"vault\" {\nalias = \"site\"\nfor_each = { b = 1 }\n}\n"},
		runner.Options{},
		`{"version": 4, "resources": [{"mode": "managed", "type": "vault_mount", "name": "m", "instances": [
			{"index_key": "b", "provider": "provider[\"registry.opentofu.org/hashicorp/vault\"].site[\"b\"]"}]}]}`)
	site := addrs.ProviderConfig{Type: "vault", Alias: "site"}
	if got := s.ProviderOf(address(t, `vault_mount.m["b"]`)); got != site {
		t.Errorf("the instance's provider is %v", got)
	}
	for _, provider := range []addrs.ProviderConfig{site, {}, {Type: "vault", Alias: "gone"}} {
		if settings, err := runner.Offline(s).Settings(t.Context(), provider); err == nil {
			t.Errorf("provider %q has the settings %s", provider, settings)
		}
	}
}

func TestAnOverrideClearsNoIgnoredChange(t *testing.T) {
	block := func(ignored string) string {
		return "resource \"a_b\" \"c\" {\nlifecycle { ignore_changes = " + ignored + " }\n}\n"
	}
	for _, tt := range []struct{ base, override, want string }{
		{"[a]", "[]", "false [a]"}, {"[a]", "[b]", "false [b]"}, {"all", "[b]", "true []"}, {"[a]", "all", "true []"},
	} {
		s := replay(t, files{"main.tf": block(tt.base), "override.tf": block(tt.override)}, runner.Options{}, "")
		lifecycle := s.Config.Resource(address(t, "a_b.c")).Lifecycle()
		if got := fmt.Sprint(lifecycle.IgnoreAll, lifecycle.IgnoreChanges); got != tt.want {
			t.Errorf("%s under %s gives %s", tt.base, tt.override, got)
		}
	}
}

func TestAVariableThatAFileInUTF16HidesIsExplained(t *testing.T) {
	s := replay(t, files{"vars.tf": "\xff\xfev\x00"}, runner.Options{}, "")
	if _, _, err := (eval.Input{Assignment: "pw=x"}).Assigned(s.Config.Root); !errors.Is(err, eval.ErrUTF16) {
		t.Errorf("got %v", err)
	}
}
