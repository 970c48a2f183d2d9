package compat_test

import (
	"maps"
	"slices"
	"testing"

	"tfrepair/internal/lab"
)

func configFiles(t *testing.T, names ...string) lab.Files {
	t.Helper()
	files := lab.Files{}
	for _, name := range append(names, ".tfrepair.hcl") {
		files[name] = readFixture(t, "config/"+name)
	}
	return files
}

func TestRootBlocksMeanTheSame(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.NoInit, configFiles(t, "main.tf"), lab.Files{
		"stacks/app/main.tf": objects("app"), "stacks/other/main.tf": objects("other"),
		"stacks/app/common.tfvars": "", "staging.tfvars": "", "backends/staging.tfbackend": "",
	})
	observe := func() any { return decode[any](t, s.Run("roots", "--format", "json").WantExit(0).Stdout) }
	for _, loss := range lost("roots", released(t, "config/roots.json", observe), observe()) {
		t.Error(loss)
	}
}

// A meaning is what the configuration file decides about a finding.
type meaning struct {
	Severity  string `json:"severity"`
	Status    string `json:"status"`
	Excuse    string `json:"excuse,omitempty"`
	Recommend string `json:"recommend,omitempty"`
}

// meanings returns the meaning of each finding of these rules, by ID.
func meanings(t *testing.T, report lab.Report, rules ...string) map[string]meaning {
	t.Helper()
	found := map[string]meaning{}
	for _, f := range report.Findings() {
		if !slices.Contains(rules, f.Rule) {
			continue
		}
		m := meaning{Severity: f.Severity, Status: f.Status}
		if f.Status == "ignored" {
			m.Excuse = f.Reason
		} else if len(f.Fixes) > 0 {
			m.Recommend = f.Fixes[0].Kind + "/" + f.Fixes[0].Risk
		}
		found[f.ID] = m
	}
	return found
}

func wantMeanings(t *testing.T, fixture string, now map[string]meaning) {
	t.Helper()
	was := released(t, fixture, func() map[string]meaning { return now })
	if len(was) == 0 || !maps.Equal(was, now) {
		t.Errorf("the release found\n%+v\nand this binary finds\n%+v", was, now)
	}
}

func TestIgnoreAndTokenBlocksMeanTheSame(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, configFiles(t, "main.tf"))
	s.Apply()
	for _, key := range []string{"excused", "lapsed", "any-rule", "plain"} {
		s.Terraform("taint", `terraform_data.tainted["`+key+`"]`).WantExit(0)
	}
	vault.Write("identity/entity/name/covered", lab.Data{"metadata": lab.Data{"team": "core", "scanned": "today"}})
	vault.Write("identity/entity/name/beyond", lab.Data{"metadata": lab.Data{"team": "other", "scanned": "today"}})

	wantMeanings(t, "config/findings.json", meanings(t, s.Check("--unmanaged"),
		"drift", "resource-tainted", "vault-mount-unmanaged", "token-expired", "token-expiring", "unchecked"))
}

func TestImportIDBlocksMeanTheSame(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	twin := vault.Write("identity/group", lab.Data{"name": "team-twin"})["id"]
	vault.Write("sys/quotas/rate-limit/api", lab.Data{"rate": 1000})
	vault.Write("identity/oidc/key/signer", lab.Data{"rotation_period": 86400})
	s := lab.NewStack(t, vault, configFiles(t, "creates.tf"))

	report := s.Fix("--adopt", "--allow", "review")
	wantMeanings(t, "config/adoption.json", meanings(t, report, "resource-orphaned", "unchecked"))
	state := s.State()
	if got := state.Attr("vault_quota_rate_limit.api", "id"); got != "api" {
		t.Errorf("the templates imported the quota %s", got)
	}
	if got := state.Attr("vault_identity_group.team", "id"); got != twin {
		t.Errorf("the look-up imported the group %s, want %s", got, twin)
	}
	if state.Has("vault_identity_oidc_key.signer") {
		t.Error("an import that succeeds for any name was taken as proof of an object")
	}
}
