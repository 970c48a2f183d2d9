package executor

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A planned change is one entry of a made-up plan, in the words of its JSON.
type planned struct {
	name      string
	actions   []string
	deposed   string
	importing bool
	moved     bool
}

func (p planned) address() addrs.Address { return addrs.Address{Type: "t", Name: p.name} }

func (p planned) acts() bool { return p.actions[0] != "no-op" && p.actions[0] != "read" }

func planOf(t *testing.T, errored bool, changes ...planned) *tfplan.Plan {
	t.Helper()
	var entries []string
	for _, c := range changes {
		actions, _ := json.Marshal(c.actions)
		entry := fmt.Sprintf(`{"mode": "managed", "type": "t", "name": %q, "deposed": %q, "change": {"actions": %s`,
			c.name, c.deposed, actions)
		if c.importing {
			entry += `, "importing": {"id": "x"}`
		}
		entry += "}"
		if c.moved {
			entry += `, "previous_address": "t.old"`
		}
		entries = append(entries, entry+"}")
	}
	plan, err := tfplan.Parse(fmt.Appendf(nil,
		`{"format_version": "1.2", "planned_values": {}, "errored": %t, "resource_changes": [%s]}`,
		errored, strings.Join(entries, ",")))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// Every action that a plan can hold today, and one that it may hold tomorrow.
var allActions = [][]string{
	{"no-op"}, {"no-op"}, {"no-op"}, {"read"}, {"create"}, {"update"}, {"delete"},
	{"delete", "create"}, {"create", "delete"},
	{"forget"}, {"create", "forget"}, {"teleport"},
}

func randomChanges(random *rand.Rand) []planned {
	var changes []planned
	for _, name := range []string{"a", "b", "c"} {
		for _, deposed := range []string{"", "00000001"} {
			if deposed == "" && random.IntN(4) > 0 || random.IntN(12) == 0 {
				changes = append(changes, planned{
					name, allActions[random.IntN(len(allActions))], deposed, random.IntN(6) == 0, random.IntN(10) == 0,
				})
			}
		}
	}
	return changes
}

func TestNoPlanWithAnUndeclaredActionPassesTheGuard(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	declarable := map[string]tfplan.Action{
		"create": tfplan.Create, "update": tfplan.Update, "delete": tfplan.Delete,
		"delete create": tfplan.Replace, "create delete": tfplan.Replace,
	}
	passed := 0
	for range 20_000 {
		changes, errored, upstream := randomChanges(random), random.IntN(10) == 0, random.IntN(2) == 0
		intent := fix.Intent{
			Address: planned{name: "a"}.address(),
			Actions: []tfplan.Action{tfplan.Create, tfplan.Replace, tfplan.Update}[:1+random.IntN(3)],
		}
		extra, err := guardApply(planOf(t, errored, changes...), []fix.Intent{intent}, upstream)
		if err != nil {
			continue
		}
		passed++
		intended := false
		for _, c := range changes {
			action := declarable[strings.Join(c.actions, " ")]
			declared := c.name == "a" && c.deposed == "" && slices.Contains(intent.Actions, action)
			ridesAlong := upstream && len(extra) > 0 && (action == tfplan.Create || action == tfplan.Update)
			intended = intended || declared
			if errored || c.importing ||
				c.acts() && !declared && !ridesAlong || c.moved && len(extra) == 0 {
				t.Fatalf("passed with %+v, given %v and upstream=%t: %+v", c, intent.Actions, upstream, changes)
			}
		}
		if !intended {
			t.Fatalf("passed without making the intended change: %+v", changes)
		}
	}
	if passed < 200 {
		t.Errorf("only %d plans passed, which proves little", passed)
	}
}

func TestOnlyAPlanThatJustImportsIsAppliedAsAnImport(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	passed := 0
	for range 20_000 {
		changes, errored := randomChanges(random), random.IntN(10) == 0
		want := !errored && slices.ContainsFunc(changes, func(c planned) bool { return c.importing }) &&
			!slices.ContainsFunc(changes, func(c planned) bool {
				return c.acts() || c.moved || c.importing && c.name != "a"
			})
		if slices.ContainsFunc(changes, func(c planned) bool { return c.importing && c.deposed != "" }) {
			continue // no plan imports a deposed object
		}
		if got := onlyImports(planOf(t, errored, changes...),
			[]addrs.Address{planned{name: "a"}.address()}); got != want {
			t.Fatalf("got %t for %+v", got, changes)
		} else if got {
			passed++
		}
	}
	if passed < 50 {
		t.Errorf("only %d plans passed, which proves little", passed)
	}
}
