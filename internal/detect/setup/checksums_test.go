package setup

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

func TestWhenTheHashesAreBlamed(t *testing.T) {
	const (
		null      = "registry.terraform.io/hashicorp/null"
		program   = null + "/3.2.0/linux_amd64/terraform-provider-null"
		refused   = "the current package for " + null + " 3.2.0 doesn't match any of the checksums"
		noPackage = "Provider " + null + " v3.2.0 does not have a package available for your current platform, "
		// The hash of a package whose one file is empty.
		own, other = `"h1:YO4PQ/mrzHVKfhzNYRkA3gHyhuwgWDZ/HV0WEVF1wk4="`, `"h1:mac"`
		signed     = other + `, "zh:1", "zh:2"`
		local      = `provider_installation { filesystem_mirror { path = "mirror" } }`
		network    = `provider_installation { network_mirror { url = "https://me:hunter2@mirror.example/" } }`
		runInit    = "terraform init -input=false"
	)
	relock := func(flag string) string { return "review: terraform providers lock " + flag + null + "; " + runInit }
	for name, tt := range map[string]struct {
		hashes, cli, lastInit string
		otherLock, installed  bool
		want                  string
	}{
		"nothing is known":             {hashes: other, want: "safe: " + runInit},
		"the mirror's package fits":    {hashes: own, cli: local, lastInit: refused, want: "safe: " + runInit},
		"the mirror's package differs": {hashes: other, cli: local, want: relock("-fs-mirror=DIR/mirror ")},
		"an unpacked one has no zh:":   {hashes: signed, cli: local, want: relock("-fs-mirror=DIR/mirror ")},
		"init was refused":             {hashes: other, lastInit: refused, want: relock("")},
		"by a network mirror": {
			hashes: other, cli: network, lastInit: refused, want: relock("-net-mirror=https://mirror.example/ "),
		},
		"with another lock file":        {hashes: other, lastInit: refused, otherLock: true, want: "safe: " + runInit},
		"though every platform is in":   {hashes: signed, lastInit: refused},
		"and the mirrors are not known": {hashes: other, cli: "provider_installation {", lastInit: refused},
		"a damaged copy":                {hashes: own, cli: local, installed: true},
		"an installed one lacks h1:":    {hashes: signed, installed: true, want: relock("")},
		"which no mirror can vouch for": {hashes: signed, cli: network, installed: true},
		"no package":                    {hashes: signed, lastInit: noPackage + "linux_amd64."},
		"none for another engine":       {hashes: signed, lastInit: noPackage + "darwin_arm64.", want: "safe: " + runInit},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			detecttest.Write(t, dir, "main.tf", `resource "null_resource" "a" {}`)
			detecttest.Write(t, dir, "rc", tt.cli)
			detecttest.Write(t, dir, "mirror/"+program, "")
			detecttest.Write(t, dir, ".terraform.lock.hcl",
				fmt.Sprintf("provider %q {\nversion = \"3.2.0\"\nhashes = [%s]\n}\n", null, tt.hashes))
			failure := tfdiags.Diagnostic{Summary: "Required plugins are not installed"}
			if tt.installed {
				detecttest.Write(t, dir, ".terraform/providers/"+program, "damaged")
				failure.Detail = "the cached package for " + null + " 3.2.0 (in .terraform/providers) does not match"
			}
			snapshot := detecttest.Snapshot(t, dir, runner.Recording{}, "TF_CLI_CONFIG_FILE=rc", "HOME="+dir)
			pass := detecttest.Pass(snapshot, detect.Options{})
			pass.Platform, pass.Plan.Diagnostics = "linux_amd64", tfdiags.Diagnostics{failure}
			past := detect.PastFix{Kind: fix.KindInit, Basis: lockFileDigest(pass), Error: tt.lastInit}
			if tt.otherLock {
				past.Basis = "another"
			}
			pass.ReadPastFixes = func() []detect.PastFix { return []detect.PastFix{past} }
			detecttest.WantOffers(t, detecttest.Run(t, notInitializedRule, pass),
				map[string]string{"providers": strings.ReplaceAll(tt.want, "DIR", dir)})
		})
	}
}
