package runner_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
)

type scanned struct {
	*terraform.Snapshot
	*runner.Planner
}

func scan(t *testing.T, stack *lab.Stack, opts runner.Options, scanning runner.ScanOptions) scanned {
	t.Helper()
	opts.Dir, opts.Env, opts.Binary = stack.Dir, stack.Environ(), stack.TerraformCommand().Path
	root, err := runner.Open(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	snapshot, err := root.Scan(t.Context(), scanning)
	if err != nil {
		t.Fatal(err)
	}
	return scanned{snapshot, root.Planner(snapshot)}
}

func eachEngine(t *testing.T, test func(*testing.T, lab.Engine), engines ...lab.Engine) {
	t.Parallel()
	for _, engine := range engines {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

func TestScanReadsPlanAndState(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, engine, lab.Main(`
variable "secret" { sensitive = true }
variable "size" { default = 1 }
resource "null_resource" "a" {
  for_each = toset(["q\"uote $${x}", "é/ b"])
  triggers = { size = var.size, secret = var.secret }
}`))
		stack.Apply("-var", "secret=old")
		inputs := []eval.Input{{Assignment: "secret=a \"b\" ${c}\n"}, {Assignment: "size=9007199254740993"}}
		s := scan(t, stack, runner.Options{Inputs: inputs}, runner.ScanOptions{})

		if s.Engine.IsOpenTofu() != (engine.Tool == lab.OpenTofu.Tool) || s.Backend.Type != "local" ||
			*s.Plan.Pending() != (tfplan.Pending{Add: 2, Destroy: 2}) {
			t.Fatalf("%s on %s plans %+v: %v", s.Engine, s.Backend.Type, s.Plan.Pending(), s.Plan.Diagnostics)
		}
		addr := addrs.Address{Type: "null_resource", Name: "a", Key: addrs.StringKey(`q"uote ${x}`)}
		change := s.Plan.Change(addr)
		if change == nil || s.State.Object(addr) == nil || change.Action != tfplan.Replace {
			t.Fatalf("%s is planned as %+v", addr, change)
		}
		got := change.After().String()
		if got != `{"id":"(known after apply)","triggers":{"secret":"(sensitive)","size":"9007199254740993"}}` {
			t.Errorf("after: %s", got)
		}
		if got := change.After().Get("triggers", "secret").Text(); got != "a \"b\" ${c}\n" {
			t.Errorf("the variable arrived as %q", got)
		}
	}, lab.Current, lab.NoImportBlocks, lab.OpenTofu)
}

func TestConsoleAnswersWhatTheEvaluatorCannot(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, engine, lab.Main(`
terraform {
  backend "local" { path = "elsewhere.tfstate" }
}
resource "null_resource" "host" { triggers = { name = "a" } }
provider "vault" {
  address = replace(
    "http://${null_resource.host.triggers.name}.${terraform.workspace}.X/$${y}", # a comment
    "X", "test")
  token = "literal-token"
}`))
		stack.Init("-reconfigure")
		stack.Terraform("workspace", "new", "prod").WantExit(0)
		stack.Apply()
		before := stack.Snapshot()
		s := scan(t, stack, runner.Options{}, runner.ScanOptions{})
		settings, err := s.Settings(t.Context(), addrs.ProviderConfig{Type: "vault"})
		if got := settings.String(); err != nil ||
			got != `{"address":"http://a.prod.test/${y}","token":"(sensitive)"}` {
			t.Errorf("the settings are %s, %v", got, err)
		}
		before.WantUnchanged()
	}, lab.Current, lab.NoImportBlocks, lab.OpenTofu)
}

func TestImportsArePlannedSpeculativelyOnEveryEngine(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine lab.Engine) {
		vault := lab.StartVault(t)
		vault.Mount("there", "transit")
		stack := lab.NewStack(t, engine, vault, lab.Main(`
resource "vault_mount" "m" {
  for_each = toset(["there"])
  path     = each.key
  type     = "kv"
}
resource "vault_mount" "absent" {
  path = "absent"
  type = "kv"
}`))
		before := stack.Snapshot()
		there := addrs.Address{Type: "vault_mount", Name: "m", Key: addrs.StringKey("there")}
		absent := addrs.Address{Type: "vault_mount", Name: "absent"}
		s := scan(t, stack, runner.Options{}, runner.ScanOptions{NoPlan: true})
		plan, err := s.SpeculateImports(t.Context(), terraform.PlanRequest{},
			[]terraform.Import{{Address: there, ID: "there"}, {Address: absent, ID: "absent"}})
		if err != nil {
			t.Fatal(err)
		}
		if change := plan.Change(there); change == nil || !change.Importing || change.Action != tfplan.Replace {
			t.Errorf("the mount of another type is planned as %+v: %v", change, plan.Diagnostics)
		}
		change := plan.Change(absent)
		if change != nil && change.Importing || len(plan.Diagnostics.Mentioning("non-existent")) != 1 {
			t.Errorf("the absent mount is planned as %+v: %v", change, plan.Diagnostics)
		}
		before.WantUnchanged()
	}, lab.Current, lab.NoImportBlocks, lab.OpenTofu)
}

func TestASavedPlanIsStaleOnceTheStateIsWritten(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.Main("resource \"null_resource\" \"a\" {}\nresource \"null_resource\" \"b\" {}\n"))
	stack.Apply("-target=null_resource.a")
	stack.Terraform("plan", "-out=saved").WantExit(0)
	stack.Write("saved.json", "\uFEFF"+stack.Terraform("show", "-json", "saved").WantExit(0).Stdout)
	stack.Terraform("plan", "-destroy", "-out=destroy").WantExit(0)
	if s := scan(t, stack, runner.Options{}, runner.ScanOptions{PlanFile: stack.Path("destroy")}); !s.Destroying {
		t.Error("a plan made with -destroy was not recognised")
	}
	for _, stale := range []bool{false, true} {
		for _, file := range []string{"saved", "saved.json"} {
			s := scan(t, stack, runner.Options{}, runner.ScanOptions{PlanFile: stack.Path(file)})
			if s.Plan.Stale != stale || s.Destroying || s.Plan.Pending().Add != 1 {
				t.Errorf("%s: stale is %t, want %t; it plans %+v", file, s.Plan.Stale, stale, s.Plan.Pending())
			}
		}
		stack.Apply()
	}
}

func TestOpenRefusesWhatItCannotRun(t *testing.T) {
	dir := t.TempDir()
	script := func(output string) string {
		path := filepath.Join(t.TempDir(), "terraform")
		if err := os.WriteFile(path, []byte("#!/bin/sh\necho '"+output+"'\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	open := func(binary string) error {
		_, err := runner.Open(t.Context(), runner.Options{Dir: dir, Binary: binary})
		return errors.Join(err, os.WriteFile(filepath.Join(dir, "main.tf"), nil, 0o600))
	}
	for _, tc := range []struct {
		binary string
		want   error
	}{
		{"", runner.ErrNotARoot},
		{filepath.Join(dir, "absent"), runner.ErrNoEngine},
		{script("Terraform v0.12.31"), runner.ErrNotAnEngine},
		{script(`{"terraform_version": "0.15.5", "terraform_outdated": true}`), runner.ErrEngineTooOld},
	} {
		if err := open(tc.binary); !errors.Is(err, tc.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, tc.want)
		}
	}
}
