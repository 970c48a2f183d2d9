package provider

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

func TestAStrayProviderIsReportedOnlyWhereInitIsNoCure(t *testing.T) {
	const (
		registry  = "registry.terraform.io/"
		declared  = `resource "random_id" "a" {}`
		rebind    = "review: terraform state replace-provider " + registry
		toRandom  = " " + registry + "hashicorp/random"
		forget    = "destructive: terraform state rm random_id.a"
		noPackage = "Error: Incompatible provider version\n\nProvider " + registry +
			"old/random v1.0.0 does not have a package available for your current platform.\n"
	)
	for name, test := range map[string]struct {
		config, stored, locked, log string
		data, tofu                  bool
		want                        string // "" for no finding
	}{
		"legacy":                  {config: declared, stored: "-/random", want: rebind + "-/random" + toRandom},
		"legacy and not declared": {stored: "-/random", want: rebind + "-/random" + toRandom + "\n" + forget},
		"moved":                   {config: declared, stored: "old/random", want: rebind + "old/random" + toRandom},
		"moved since the last init": {
			config: declared, stored: "old/random", locked: "old/random", want: rebind + "old/random" + toRandom,
		},
		"moved, and init has worked": {config: declared, stored: "old/random", locked: "old/random hashicorp/random"},
		"the same":                   {config: declared, stored: "hashicorp/random"},
		"read by OpenTofu":           {config: declared, stored: "hashicorp/random", tofu: true},
		"objects left to destroy":    {stored: "old/random"},
		"and init has failed":        {stored: "old/random", locked: "old/random", log: noPackage, want: forget},
		"and init failed on another": {stored: "old/rand", log: noPackage},
		"only data": {
			stored: "old/random", data: true, want: "safe: terraform state rm data.random_id.a",
		},
		"only data, locked":         {stored: "old/random", locked: "old/random", data: true},
		"a module is not installed": {config: `module "m" { source = "a/b/c" }`, stored: "-/random"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, lock := t.TempDir(), ""
			for source := range strings.FieldsSeq(test.locked) {
				lock += fmt.Sprintf("provider %q { version = \"1.0.0\" }\n", registry+source)
			}
			detecttest.Write(t, dir, "main.tf", test.config)
			detecttest.Write(t, dir, ".terraform.lock.hcl", lock)
			state := fmt.Appendf(nil, `{"version": 4, "resources": [{"mode": %q, "type": "random_id", "name": "a",
				"provider": "provider[\"%s\"]", "instances": [{}]}]}`,
				map[bool]string{true: "data", false: "managed"}[test.data], registry+test.stored)
			engine := detecttest.Engine
			if test.tofu {
				engine.Name = terraform.OpenTofu
			}
			snapshot, err := runner.Replay(runner.Options{Dir: dir}, engine, runner.Recording{State: state})
			if err != nil {
				t.Fatal(err)
			}
			pass := detecttest.Pass(snapshot, detect.Options{})
			pass.Log, _ = runlog.Read(strings.NewReader(test.log))
			if len(detecttest.Run(t, changedRule, pass)) > 0 {
				t.Error("there is a finding although the plan passes")
			}

			pass.Plan.Diagnostics = tfdiags.Diagnostics{{Summary: "Inconsistent dependency lock file"}}
			want := map[string]string{}
			if test.want != "" {
				want[test.stored] = test.want
			}
			detecttest.WantOffers(t, detecttest.Run(t, changedRule, pass), want)
		})
	}
}

func TestAStateThatTheLockFileKeepsFromBeingRead(t *testing.T) {
	const absent = "Failed to query available provider packages: provider registry does not have a provider named "
	for initError, want := range map[string]map[string]string{
		absent + "registry.terraform.io/old/x":            {"old/x": ""},
		absent + "registry.terraform.io/hashicorp/random": {},
		"provider old/x: could not connect":               {},
		"Invalid legacy provider address":                 {"legacy": ""},
	} {
		dir := t.TempDir()
		detecttest.Write(t, dir, "main.tf", `resource "random_id" "a" {}`)
		detecttest.Write(t, dir, ".terraform.lock.hcl", `provider "registry.terraform.io/old/x" { version = "1.0.0" }
			provider "registry.terraform.io/hashicorp/random" { version = "1.0.0" }`)
		snapshot := detecttest.Snapshot(t, dir, runner.Recording{}).WithState(nil, errors.New("not installed"))
		snapshot.Plan.Diagnostics = tfdiags.Diagnostics{{Summary: "Required plugins are not installed"}}
		pass := detecttest.Pass(snapshot, detect.Options{ReadPastFixes: func() []detect.PastFix {
			return []detect.PastFix{{Kind: fix.KindInit, Error: initError}}
		}})
		detecttest.WantOffers(t, detecttest.Run(t, changedRule, pass), want)
	}
}
