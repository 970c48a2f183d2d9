package soak

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"tfrepair/internal/lab"
)

// An action is a plan's list of actions as one word.
type action string

const (
	noOp    action = "no-op"
	create  action = "create"
	update  action = "update"
	replace action = "replace"
	destroy action = "delete"
	release action = "forget" // a removed block takes the object out of the state
)

func (a action) destroys() bool { return a == destroy || a == replace }

// A change is what a plan does at one address.
type change struct {
	action    action
	object    object
	movedFrom string
	imports   bool
	trigger   object // the object in replace_triggered_by whose change causes this replacement
	values    string // before and after, as JSON
}

// A plan has a change for each address that Terraform planned.
type plan struct {
	changes map[string]change
	failed  bool
	// partial is set if Terraform stopped before it had planned every address.
	partial bool
}

func (p plan) empty() bool {
	for _, c := range p.changes {
		if c.action != noOp || c.imports || c.movedFrom != "" {
			return false
		}
	}
	return !p.failed
}

// does reports whether the plan has one of these actions for the object.
func (p plan) does(o object, actions ...action) bool {
	for _, c := range p.changes {
		if o != "" && c.object == o && slices.Contains(actions, c.action) {
			return true
		}
	}
	return false
}

// plan plans a site. Many faults make a plan fail only during the refresh. A second plan
// with -refresh=false then still shows the changes that the configuration asks for.
func (e *estate) plan(stack *lab.Stack) plan {
	p := e.savedPlan(stack)
	if p.failed {
		stored := e.savedPlan(stack, "-refresh=false")
		maps.Copy(stored.changes, p.changes)
		p.changes, p.partial = stored.changes, stored.partial
	}
	return p
}

func (e *estate) savedPlan(stack *lab.Stack, args ...string) plan {
	file := filepath.Join(e.t.TempDir(), "plan")
	args = append([]string{"plan", "-input=false", "-lock=false", "-out=" + file}, args...)
	failed := stack.Terraform(args...).Exit != 0
	p := plan{changes: map[string]change{}, failed: failed, partial: failed}
	if !stack.Exists(file) {
		return p
	}
	show := stack.Terraform("show", "-json", file)
	if failed && show.Exit != 0 {
		return p // Terraform cannot show a plan whose state has an entry that it cannot decode
	}
	var shown struct {
		Changes []resourceChange `json:"resource_changes"`
	}
	decode(e.t, show.WantExit(0).Stdout, &shown)
	for _, rc := range shown.Changes {
		if rc.Mode != "data" {
			p.changes[rc.Address] = e.changeOf(rc)
		}
	}
	return p
}

type resourceChange struct {
	Address, Mode, Type string
	PreviousAddress     string `json:"previous_address"`
	Reason              string `json:"action_reason"`
	Change              struct {
		Actions       []action
		Before, After json.RawMessage
		Importing     *struct{}
	}
}

func (e *estate) changeOf(rc resourceChange) change {
	c := change{
		action: rc.Change.Actions[0], movedFrom: rc.PreviousAddress, imports: rc.Change.Importing != nil,
		values: string(rc.Change.Before) + " to " + string(rc.Change.After),
	}
	if len(rc.Change.Actions) > 1 {
		c.action = replace
	}
	known := rc.Change.Before
	if c.action == create {
		known = rc.Change.After
	}
	var values struct {
		attributes
		Input object
	}
	decode(e.t, string(known), &values)
	c.object = values.object(rc.Type)
	if rc.Reason == "replace_by_triggers" {
		c.trigger = values.Input
	}
	return c
}
