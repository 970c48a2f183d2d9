// Package tfplan reads a plan from the JSON that `terraform show` gives. A
// resource's values stay raw until they are asked for.
package tfplan

import (
	"iter"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// An Action is what a plan does to one object.
type Action string

// The actions. Forget removes an object from the state without destroying it.
const (
	NoOp    Action = "no-op"
	Create  Action = "create"
	Read    Action = "read"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Forget  Action = "forget"
	// CreateAndForget is a replacement under `destroy = false`.
	CreateAndForget Action = "create and forget"
)

// Destroys reports whether the action deletes an existing object.
func (a Action) Destroys() bool { return a == Delete || a == Replace }

// Creates reports whether the action makes a new object.
func (a Action) Creates() bool { return a == Create || a == Replace || a == CreateAndForget }

// Idle reports whether the action changes neither the remote object nor its entry in the state.
func (a Action) Idle() bool { return a == NoOp || a == Read }

// A Change is what a plan would do to an object. In Plan.Drift, it is what has happened to the object outside
// Terraform.
type Change struct {
	Address      addrs.Address
	MovedFrom    addrs.Address // set if a moved block applies
	Deposed      string
	Action       Action
	CreateFirst  bool   // a replacement under create_before_destroy
	Reason       string // action_reason, such as replace_because_tainted
	ReplacePaths []attr.Path
	Importing    bool
	Provider     string // source address, such as registry.terraform.io/hashicorp/vault

	before, after *lazyValue
}

// NewRead returns a change for a data source that was read during the plan. A plan does not list such reads.
func NewRead(addr addrs.Address, before, after attr.Value) *Change {
	return &Change{Address: addr, Action: Read, before: fixedValue(before), after: fixedValue(after)}
}

// ProviderSource returns Provider in its parts.
func (c *Change) ProviderSource() addrs.Provider { return addrs.ParseProvider(c.Provider, false) }

// Before returns the refreshed object. For drift, it returns the stored object.
func (c *Change) Before() attr.Value { return c.before.get() }

// After returns the planned object. For drift, it returns the refreshed object.
func (c *Change) After() attr.Value { return c.after.get() }

// Diff lists the attributes that the change alters.
func (c *Change) Diff() []attr.Difference { return attr.Diff(c.Before(), c.After()) }

// A Plan is the result of planning, whether or not planning succeeded. A failed plan usually still has the changes
// of the resources that did not fail. The resources that failed, and their dependents, are absent.
type Plan struct {
	Changes     []*Change // no-ops included
	Drift       []*Change
	Outputs     []OutputChange // no-ops included
	Diagnostics tfdiags.Diagnostics
	// Invocations are the actions that an apply would run.
	Invocations []Invocation
	Crash       string // what a provider printed when it panicked

	// Missing is set if there are no changes to read: planning stopped before
	// it reached any resource, or has not finished yet.
	Missing bool
	// Saved is set for a plan that the user made earlier. Its values date from that time, and applying the plan
	// would send those values.
	Saved bool
	// Remote is set if another machine made the plan. Its errors then say nothing about what is installed on this
	// machine.
	Remote bool
	// Stale is set if the state was written after a saved plan was made.
	Stale bool
	// File is where a plan that tfrepair made is saved.
	File string
	// Variables has the values of the root module's variables, except the ephemeral ones. Only a Saved
	// or a Remote plan is sure to have them, so ask the evaluator for a variable's value.
	Variables map[string]attr.Value

	changes, drift map[addrs.Address]*Change
	refreshed      map[addrs.Address]*lazyValue
}

// Warnings returns the warnings of the run that made the plan. A saved plan has none.
func (p *Plan) Warnings() tfdiags.Diagnostics { return p.Diagnostics.Warnings() }

// Failed reports whether planning ended in an error.
func (p *Plan) Failed() bool { return len(p.Diagnostics.Errors()) > 0 }

// Change returns what the plan does to the current object at an address, or nil.
func (p *Plan) Change(addr addrs.Address) *Change { return p.changes[addr] }

// ChangeOfStored is like Change, but takes an address in the stored state. A moved block may give that object
// another address in the plan.
func (p *Plan) ChangeOfStored(addr addrs.Address) *Change {
	if change := p.changes[addr]; change != nil {
		return change
	}
	for _, change := range p.Changes {
		if change.MovedFrom == addr && change.Deposed == "" {
			return change
		}
	}
	return nil
}

// Keeping returns a copy of the plan in which Change returns a no-op, with the given values, for each of the
// addresses.
func (p *Plan) Keeping(objects map[addrs.Address]attr.Value) *Plan {
	kept := *p
	kept.changes = maps.Clone(p.changes)
	for addr, object := range objects {
		value := fixedValue(object)
		kept.changes[addr] = &Change{Address: addr, Action: NoOp, before: value, after: value}
	}
	return &kept
}

// Drifted returns what refresh found changed at an address, or nil.
func (p *Plan) Drifted(addr addrs.Address) *Change { return p.drift[addr] }

// Refreshed returns a resource or data source as the plan's refresh left it.
// An object whose refresh failed or was skipped has its stored values.
func (p *Plan) Refreshed(addr addrs.Address) (attr.Value, bool) {
	if value, ok := p.refreshed[addr]; ok {
		return value.get(), true
	}
	return attr.Value{}, false
}

// Active returns the changes that an apply would carry out.
func (p *Plan) Active() []*Change {
	return lists.Where(p.Changes, func(change *Change) bool { return !change.Action.Idle() })
}

// Secrets returns the plan's sensitive values, in clear.
func (p *Plan) Secrets() []string {
	values := lists.Set(slices.Collect(maps.Values(p.refreshed)))
	for _, change := range slices.Concat(p.Changes, p.Drift) {
		values[change.before], values[change.after] = true, true
	}
	var secrets []string
	for value := range values {
		secrets = append(secrets, value.secrets()...)
	}
	return secrets
}

// RefreshedAddresses yields the addresses that Refreshed has a value for.
func (p *Plan) RefreshedAddresses() iter.Seq[addrs.Address] { return maps.Keys(p.refreshed) }
