package fix_test

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

var mount = addrs.Address{Type: "vault_mount", Name: "kv"}

func TestAnImportBecomesABlockWhereOneCanSayIt(t *testing.T) {
	objects := []terraform.Import{{Address: mount, ID: "kv"}}
	for want, step := range map[string]fix.Step{
		"fix.Edit":   fix.Import{Objects: objects},
		"fix.Import": fix.Import{Objects: objects, Env: terraform.Env{"NAMESPACE=team"}},
	} {
		made := fix.Fix{Steps: []fix.Step{step}}.WithImportBlocks()
		got := strings.Join(lists.Map(made.Steps, func(s fix.Step) string { return fmt.Sprintf("%T", s) }), " ")
		if got != want || made.NeedsRun() != (want == "fix.Import") || made.Validate() != nil {
			t.Errorf("%+v becomes %s, want %s", step, got, want)
		}
	}
}

func TestTheRunToStartHasTheTargetsAndTheReplacements(t *testing.T) {
	rotate := fix.Fix{Steps: []fix.Step{fix.Apply{Intents: []fix.Intent{{Address: mount, Force: true}}}}}
	for endpoint, want := range map[string]string{
		"":                         "apply -target=vault_mount.kv -replace=vault_mount.kv",
		"https://tfe.test/v2/runs": `{"target-addrs":["vault_mount.kv"],"replace-addrs":["vault_mount.kv"],"auto-apply":false}`,
	} {
		got := rotate.CommandsIn(&terraform.Snapshot{Remote: &terraform.Remote{ID: "ws-1", RunsEndpoint: endpoint}})
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %s in it", got, want)
		}
	}
}
