package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt/pki"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A recovery is a state entry that tfrepair writes itself, because the type has no import or an incomplete one.
// It is offered only if the provider plans no change to it.
type recovery struct {
	tfstate.Entry
	origin origin
	// parents are the recovered or adopted resources that its arguments come from.
	parents []addrs.Address
}

// An origin is where the values of a recovery come from: a lostValue, a completedImport, a caPart or a defaultVPC.
type origin interface {
	// contradiction returns what, in the finished search, shows that the entry is wrong.
	contradiction(b classifier) error
	// describe returns the finding, and its fix without the steps.
	describe(r *recovery) (detect.Finding, fix.Fix)
}

// addRecovery puts the entry into the state of all later plans. The search no longer treats it as a create.
func (x *search) addRecovery(r *recovery) {
	x.recovered[r.Address], x.stale = r, true
	x.creates = slices.DeleteFunc(x.creates, func(s *plannedCreate) bool { return s.addr == r.Address })
	delete(x.at, r.Address)
}

func (x *search) valueParents(change *tfplan.Change) []addrs.Address {
	sources := lists.Map(x.Configured(change.Address).Flows, func(flow eval.Flow) addrs.Address { return flow.From })
	return lists.Where(lists.Distinct(sources), func(addr addrs.Address) bool {
		return x.recovered[addr] != nil || x.at[addr] != nil
	})
}

// consumersOf returns the blocks that use a planned create of a type that can be rebuilt, each with its flows from
// that create. One walk of the configuration serves all such creates.
func (x *search) consumersOf(addr addrs.Address) []eval.Consumer {
	type key struct{}
	return detect.Memo(x.Pass, key{}, func() map[addrs.Address][]eval.Consumer {
		var sources []addrs.Address
		for _, change := range x.Plan.Changes {
			kind := change.Address.Type
			if change.Action == tfplan.Create && (stateonly.Supports(kind) || pki.Supports(kind)) {
				sources = append(sources, change.Address)
			}
		}
		bySource := map[addrs.Address][]eval.Consumer{}
		source := func(flow eval.Flow) addrs.Address { return flow.From }
		const kinds = eval.PlannedResources | eval.ProviderConfigs | eval.RootOutputs
		for _, consumer := range x.DirectConsumers(sources, kinds) {
			for _, flows := range lists.GroupBy(consumer.Flows, source) {
				consumer.Flows = flows
				bySource[flows[0].From] = append(bySource[flows[0].From], consumer)
			}
		}
		return bySource
	})[addr]
}

// entryOwner returns a resource of any readable state that has the value, certificate or key with these fingerprints.
func (x *search) entryOwner(ctx context.Context, fingerprints []string) (detect.Owner, bool) {
	type key struct{}
	owners := detect.Memo(x.Pass, key{}, func() detect.Owners[string] {
		return detect.IndexRivals(ctx, x.Pass, func(owner detect.Owner) []string {
			switch resourceType := owner.Address.Type; {
			case stateonly.Supports(resourceType):
				return stateonly.Fingerprints(resourceType, owner.Attributes())
			case pki.Supports(resourceType):
				return pki.Fingerprints(resourceType, owner.Attributes())
			}
			return nil
		})
	})
	return owners.Find(detect.AnyOwner, fingerprints...)
}

func (x *search) entryFor(ctx context.Context, change *tfplan.Change, object attr.Value) (tfstate.Entry, error) {
	type key struct{}
	type answer struct {
		schemas terraform.ResourceSchemas
		err     error
	}
	a := detect.Memo(x.Pass, key{}, func() (a answer) {
		a.schemas, a.err = x.ResourceSchemas(ctx)
		return a
	})
	addr, source := change.Address, change.ProviderSource()
	return tfstate.Entry{
		Address: addr, Provider: x.ProviderOf(addr).Stored(source),
		SchemaVersion: a.schemas[addrs.ConfigOf(source)][addr.Type].Version, Attributes: object,
	}, a.err
}

// stateWithRecovered returns the state for a speculative plan, with more entries if any are given. It returns nil if
// that is the real state.
func (x *search) stateWithRecovered(entries ...tfstate.Entry) (*tfstate.State, error) {
	for _, r := range x.recovered {
		entries = append(entries, r.Entry)
	}
	if len(entries) == 0 {
		return nil, nil //nolint:nilnil // an Overlay with a nil State uses the real state
	}
	editor, err := x.State.Edit()
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if err := editor.Add(entry); err != nil {
			return nil, err
		}
	}
	return editor.State()
}

// disprove records the recoveries that the finished search contradicts, and reports whether there are any.
func (x *search) disprove() (found bool) {
	if len(x.recovered) == 0 {
		return false
	}
	b := x.classifier()
	for addr, r := range x.recovered {
		if err := b.contradiction(r); err != nil {
			x.disproved[addr], found = err, true
		}
	}
	return found
}

func (b classifier) contradiction(r *recovery) error {
	if change := b.latest.Change(r.Address); change == nil || change.Action.Destroys() || len(change.Diff()) > 0 {
		return errors.New("the next plan would change or replace the resource, even with the recovered entry")
	}
	return r.origin.contradiction(b)
}

func (x *search) recoveryFindings() []detect.Finding {
	addresses := slices.SortedFunc(maps.Keys(x.recovered), addrs.Address.Compare)
	return lists.Map(addresses, func(addr addrs.Address) detect.Finding {
		r := x.recovered[addr]
		f, offer := r.origin.describe(r)
		offer.Kind, offer.Needs = fix.KindImport, r.parents
		offer.Steps = []fix.Step{fix.AddEntry{Entry: r.Entry, Digest: stateonly.Digest(r.Attributes)}}
		f.Fixes = []fix.Fix{offer}
		return f
	})
}

// describeRecovered returns the finding for a create whose existing object has that name.
func (s *plannedCreate) describeRecovered(name string, evidence ...string) detect.Finding {
	return detect.Finding{
		Address: s.addr, Explains: s.logged.explains,
		Summary:  fmt.Sprintf("%s exists but is missing from state, so apply %s", s.addr, s.consequence()),
		Evidence: slices.Concat([]string{"the plan creates it"}, s.logged.evidence(), evidence),
		Sides:    detect.Sides{Config: "declared", State: "missing", Live: name},
		Advice:   adviseOtherOwner,
	}
}
