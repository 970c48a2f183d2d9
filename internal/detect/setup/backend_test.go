package setup

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

func storedState(lineage string, serial int) string {
	return fmt.Sprintf(`{"version": 4, "lineage": %q, "serial": %d, "resources": [
		{"mode": "managed", "type": "terraform_data", "name": "a", "instances": [{"attributes": {}}]}]}`, lineage, serial)
}

var advisedFlags = regexp.MustCompile("`terraform init -([a-z-]+)`")

func TestTheFlagForAChangedBackend(t *testing.T) {
	const (
		local   = `{"type": "local", "config": {"path": "old", "workspace_dir": "olds"}}`
		toNew   = `backend "local" { path = "new" }`
		both    = "reconfigure migrate-state"
		bucket  = `{"type": "s3", "config": {"bucket": "b", "key": "k", "workspace_key_prefix": "w", "secret_key": "hunter2"}}`
		service = `{"type": "http", "config": {"address": "http://state.example", "password": "hunter2"}}`
	)
	type files = map[string]string
	dev, prod := storedState("dev", 3), storedState("prod", 1)
	for name, tt := range map[string]struct {
		recorded, block string
		given           []string
		files           files
		flags, said     string
	}{
		"another state":   {local, toNew, nil, files{"old": dev, "new": prod}, "reconfigure", "Do not use -migrate-state"},
		"encrypted there": {local, toNew, nil, files{"old": dev, "new": `{"encrypted_data": ""}`}, "reconfigure", ""},
		"a copy":          {local, toNew, nil, files{"old": dev, "new": dev}, "reconfigure", "already has this state"},
		"an older copy":   {local, toNew, nil, files{"old": dev, "new": storedState("dev", 2)}, "migrate-state", "older"},
		"no state":        {local, toNew, nil, files{"old": dev}, "migrate-state", "has no state"},
		"an empty state":  {local, toNew, nil, files{"old": dev, "new": `{"version": 4}`}, "migrate-state", ""},
		"none anywhere":   {local, toNew, nil, nil, "reconfigure", "nothing to copy"},
		"no block":        {local, "", nil, files{"old": dev}, "migrate-state", ""},
		"a flag wins":     {local, toNew, []string{"path=third"}, files{"old": dev, "third": prod}, "reconfigure", ""},
		"so does a file": {
			local, toNew, []string{"b.hcl"}, files{"old": dev, "new": prod, "b.hcl": `path = "third"`}, "migrate-state", "",
		},
		"a first backend": {
			"{}", toNew, nil, files{"terraform.tfstate": dev, "new": prod}, "reconfigure", "move terraform.tfstate",
		},
		"a workspace would be overwritten": {
			local, toNew, nil,
			files{"old": dev, "olds/eu/terraform.tfstate": dev, "terraform.tfstate.d/eu/terraform.tfstate": prod},
			"migrate-state", "another state for eu",
		},
		"a workspace would be left": {
			local, toNew, nil, files{"old": dev, "new": dev, "olds/eu/terraform.tfstate": prod},
			"reconfigure", "leaves the state of workspace eu",
		},
		"a partial block": {
			bucket, "backend \"s3\" {\nbucket = \"b\"\nkey = \"k2\"\n}", nil, nil, both, "does not set workspace_key_prefix",
		},
		"an empty block": {local, `backend "gcs" {}`, nil, nil, both, "does not set bucket"},
		"no client":      {local, `backend "consul" { path = "p" }`, nil, nil, both, "was not checked"},
		"only the login": {service, `backend "http" { address = "http://state.example" }`, nil, nil, "reconfigure", "password"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			detecttest.Write(t, dir, "main.tf", "terraform {\n"+tt.block+"\n}\n")
			detecttest.Write(t, dir, ".terraform/terraform.tfstate", `{"backend": `+tt.recorded+`}`)
			for file, content := range tt.files {
				detecttest.Write(t, dir, file, content)
			}
			pass := detecttest.PassOf(t, dir, runner.Recording{})
			failure := tfdiags.Diagnostic{Summary: "Backend initialization required"}
			if tt.recorded != "{}" {
				failure.Detail = "Reason: Backend configuration block has changed"
			}
			pass.BackendConfig, pass.Plan.Diagnostics = tt.given, tfdiags.Diagnostics{failure}

			finding := detecttest.Run(t, notInitializedRule, pass)["backend"]
			var flags []string
			for _, match := range advisedFlags.FindAllStringSubmatch(finding.Advice, -1) {
				flags = append(flags, match[1])
			}
			if strings.Join(flags, " ") != tt.flags || len(finding.Fixes) > 0 {
				t.Errorf("want %s and no fix, got %v and: %s", tt.flags, finding.Fixes, finding.Advice)
			}
			detecttest.WantSaid(t, finding, tt.said)
			if strings.Contains(strings.Join(finding.Evidence, ""), "hunter2") {
				t.Errorf("a password is in %q", finding.Evidence)
			}
		})
	}
}
