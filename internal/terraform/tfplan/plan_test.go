package tfplan_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
)

const recording = "testdata/triggered"

func record(t *testing.T) {
	stack := lab.NewStack(t, lab.Main(`resource "terraform_data" "source" {
  input = { name = "a" }
}
`))
	stack.Apply()
	stack.Write("main.tf", stack.Read("main.tf")+`
resource "terraform_data" "user" {
  input = terraform_data.source.output.name
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.greet]
    }
  }
}

action "local_command" "greet" {
  config {
    command = "true"
  }
}
`)
	stack.Record(recording, "-target=terraform_data.user")
}

func TestAPlanHasItsActionsAndWarnings(t *testing.T) {
	if lab.Updating() {
		record(t)
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(recording + "/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	snapshot, err := runner.Replay(runner.Options{Dir: recording}, terraform.Engine{},
		runner.Recording{Stream: read("plan.jsonl"), Plan: read("plan.json"), State: read("state.json")})
	if err != nil {
		t.Fatal(err)
	}
	plan, user := snapshot.Plan, addrs.Address{Type: "terraform_data", Name: "user"}
	invocations := []tfplan.Invocation{{
		Address: "action.local_command.greet", Provider: addrs.ParseProvider("hashicorp/local", false),
		Trigger: user, Event: "AfterCreate",
		Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(
			`{"arguments":null,"command":"true","environment":null,"stdin":null,"working_directory":null}`))),
	}}
	if !slices.Equal(plan.Invocations, invocations) {
		t.Errorf("the invocations are %+v", plan.Invocations)
	}
	if warnings := plan.Warnings(); len(warnings.Mentioning("targeting")) != 1 || plan.Failed() {
		t.Errorf("the warnings are %v", warnings)
	}
	if source := plan.Change(user).ProviderSource(); !source.IsBuiltIn() {
		t.Errorf("the provider is %s", source)
	}
}

func parseChanges(t *testing.T, changes ...string) *tfplan.Plan {
	t.Helper()
	plan, err := tfplan.Parse([]byte(
		`{"format_version": "1.2", "planned_values": {}, "resource_changes": [` + strings.Join(changes, ",") + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestAnEphemeralResourceIsNoChange(t *testing.T) {
	plan := parseChanges(t,
		`{"mode": "managed", "type": "a_b", "name": "c", "change": {"actions": ["update"]}}`,
		`{"mode": "ephemeral", "type": "a_b", "name": "c", "change": {"actions": ["open"]}}`)
	if len(plan.Changes) != 1 || plan.Change(addrs.Address{Type: "a_b", Name: "c"}).Action != tfplan.Update {
		t.Errorf("the changes are %v", plan.Changes)
	}
}

func TestAReplacementThatForgetsAddsAndDestroysNothing(t *testing.T) {
	plan := parseChanges(t,
		`{"mode": "managed", "type": "a_b", "name": "c", "change": {"actions": ["create", "forget"]}}`,
		`{"mode": "managed", "type": "a_b", "name": "d", "change": {"actions": ["forget", "create"]}}`)
	if got := *plan.Pending(); got != (tfplan.Pending{Add: 2}) {
		t.Errorf("got %+v", got)
	}
}
