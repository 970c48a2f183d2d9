package kvs

import (
	"cmp"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
)

// A store is one key-value store, with all the plan's changes to it.
type store struct {
	arn  string // "" until the store exists
	name string // "" unless this root declares it
	// change is the plan for the resource that declares it, or nil.
	change *tfplan.Change
	// isNew is set if that change creates the store.
	isNew   bool
	writers []*writer // this root's, in address order
	foreign []*writer // other roots'

	// These are AWS's answers about the store.
	control    awsapi.Store
	controlErr error
	views      []*view
}

// orphaned reports whether the store that the plan creates is there already.
func (s *store) orphaned() bool { return s.isNew && s.arn != "" }

// String names the store for people.
func (s *store) String() string {
	switch {
	case s.name != "":
		return "the store " + attr.String(s.name).String()
	case s.arn != "":
		return s.arn
	default:
		return "a store that is known only after apply"
	}
}

// subject returns the address that findings about the whole store are made at.
func (s *store) subject() addrs.Address {
	if s.change != nil {
		return s.change.Address
	}
	return s.writers[0].address
}

// An inventory groups the resources of a snapshot by store. It makes no API call.
type inventory struct {
	pass   *detect.Pass
	tracer *eval.Tracer
	stores []*store
	byARN  map[string]*store
	// newStores holds the stores that the plan creates, by the address of each.
	// The zero address has the writers whose store cannot be determined.
	newStores map[addrs.Address]*store
}

// takeInventory returns the stores that the plan reaches, or fails on.
func takeInventory(pass *detect.Pass) []*store {
	inv := inventory{
		pass: pass, tracer: pass.NewTracer(),
		byARN: map[string]*store{}, newStores: map[addrs.Address]*store{},
	}
	changes := lists.Where(pass.Plan.Changes, func(c *tfplan.Change) bool { return c.Deposed == "" && !c.Address.Data })
	for _, change := range changes {
		if change.Address.Type == storeType {
			inv.addStore(change)
		}
	}
	moved := map[addrs.Address]bool{}
	for _, change := range changes {
		if isWriter(change.Address) {
			inv.addPlanned(change)
			moved[change.MovedFrom] = true
		}
	}
	for _, object := range pass.State.Objects {
		addr := object.Address
		inPlan := pass.Plan.Change(addr) != nil || pass.Plan.Drifted(addr) != nil || moved[addr]
		if isWriter(addr) && object.Deposed == "" && !inPlan {
			inv.add(newWriter(addr, "", object.Attributes()), object.Attributes())
		}
	}
	blamed := map[addrs.Address]bool{}
	for _, d := range pass.Plan.Diagnostics.Errors() {
		blamed[d.Address] = true
	}
	for _, s := range inv.stores {
		slices.SortStableFunc(s.writers, func(a, b *writer) int { return a.address.Compare(b.address) })
	}
	return lists.Where(inv.stores, func(s *store) bool {
		reached := func(w *writer) bool { return w.action != "" || blamed[w.address] }
		return s.change != nil || slices.ContainsFunc(s.writers, reached)
	})
}

func (inv *inventory) addStore(change *tfplan.Change) {
	if before := change.Before(); change.Action != tfplan.Create && change.Action != tfplan.Forget {
		s := lookUp(inv, inv.byARN, before.Get("arn").Text())
		s.arn, s.name, s.change = before.Get("arn").Text(), before.Get("name").Text(), change
	}
	if change.Action.Creates() {
		s := lookUp(inv, inv.newStores, change.Address)
		s.name, s.change, s.isNew = change.After().Get("name").Text(), change, true
	}
}

func (inv *inventory) addPlanned(change *tfplan.Change) {
	before, after := change.Before(), change.After()
	same := func(name string) bool { return detect.Identical(before.Get(name), after.Get(name)) }
	switch {
	case change.Action == tfplan.Delete || change.Action == tfplan.Forget:
		inv.add(newWriter(change.Address, change.Action, before), before)
	case change.Action == tfplan.Create:
		inv.add(newWriter(change.Address, change.Action, after), after)
	case change.Action == tfplan.Replace && (!same("key_value_store_arn") || !same("key")):
		inv.add(newWriter(change.Address, tfplan.Delete, before), before)
		inv.add(newWriter(change.Address, tfplan.Create, after), after)
	default:
		w := newWriter(change.Address, change.Action, after)
		w.before = newWriter(change.Address, change.Action, before).pairs
		inv.add(w, after)
	}
}

func (inv *inventory) add(w *writer, object attr.Value) {
	w.provider = inv.pass.ProviderOf(w.address)
	var s *store
	if arn := object.Get("key_value_store_arn"); arn.IsUnknown() {
		s = lookUp(inv, inv.newStores, inv.source(w.address))
	} else {
		s = lookUp(inv, inv.byARN, arn.Text())
		s.arn = arn.Text()
	}
	s.writers = append(s.writers, w)
}

// source returns the new store whose ARN a writer is given. It returns the zero
// address unless there is exactly one such store.
func (inv *inventory) source(addr addrs.Address) addrs.Address {
	origins := inv.tracer.Trace(inv.pass.Configured(addr).Flows, func(_ addrs.Address, f eval.Flow) eval.TraceStep {
		isNewARN := inv.newStores[f.From] != nil && cmp.Or(f.Attribute, "arn") == "arn"
		if isNewARN && f.Argument[0] == "key_value_store_arn" {
			return eval.StopAtFlow
		}
		return eval.SkipFlow
	})
	if len(origins) != 1 {
		return addrs.Address{}
	}
	return origins[0].From
}

func lookUp[K comparable](inv *inventory, index map[K]*store, key K) *store {
	if index[key] == nil {
		index[key] = &store{}
		inv.stores = append(inv.stores, index[key])
	}
	return index[key]
}
