package tfplan_test

import (
	"testing"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

func TestARedactedPlanGetsBackTheSecretsThatTheStateHas(t *testing.T) {
	state, err := tfstate.Parse([]byte(`{"version": 4, "resources": [
		{"mode": "managed", "type": "t", "name": "kept", "instances": [{"attributes": {"keys": [{"v": {"a": 1}}]}}]},
		{"mode": "managed", "type": "t", "name": "drifted", "instances": [{"attributes": {"v": "stored"}}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := tfplan.ParseRedacted([]byte(`{"plan_format_version": "1.2",
		"resource_drift": [{"mode": "managed", "type": "t", "name": "drifted", "change": {"actions": ["update"],
			"before": {"v": "d2"}, "before_sensitive": {"v": true}, "after": {"v": "d3"}, "after_sensitive": {"v": true}}}],
		"resource_changes": [
			{"mode": "managed", "type": "t", "name": "kept", "change": {"actions": ["delete"],
				"before": {"keys": [{"v": "d1"}]}, "before_sensitive": {"keys": [{"v": true}]}}},
			{"mode": "managed", "type": "t", "name": "drifted", "change": {"actions": ["update"],
				"before": {"v": "d3"}, "before_sensitive": {"v": true}, "after": {"v": "d2"}, "after_sensitive": {"v": true}}},
			{"mode": "managed", "type": "t", "name": "new", "change": {"actions": ["create"],
				"after": {"v": "d1", "plain": "d1"}, "after_sensitive": {"v": true}}}]}`), state)
	if err != nil {
		t.Fatal(err)
	}
	at := func(name string) addrs.Address { return addrs.Address{Type: "t", Name: name} }
	refreshed, _ := plan.Refreshed(at("kept"))
	created, drifted := plan.Change(at("new")).After(), plan.Change(at("drifted"))
	for want, got := range map[string][]byte{
		`{"keys":[{"v":{"a":1}}]}`: refreshed.Reveal(), `{"plain":"d1","v":{"a":1}}`: created.Reveal(),
		`{"v":"d3"}`: drifted.Before().Reveal(), `{"v":"stored"}`: drifted.After().Reveal(),
	} {
		if string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, exists := plan.Refreshed(at("new")); exists || !created.Get("v").IsSensitive() {
		t.Error("the new object counts as refreshed, or its secret is not marked")
	}
	if _, err := tfplan.ParseRedacted([]byte(`{"errors": []}`), state); err == nil {
		t.Error("a document that is no plan was taken for an empty one")
	}
}
