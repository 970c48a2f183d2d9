package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A search looks for the objects of all creates at once. The number of plans therefore depends on the longest
// chain of IDs that are made from other IDs, and not on the number of resources.
type search struct {
	*detect.Pass
	creates []*plannedCreate // by address
	at      map[addrs.Address]*plannedCreate

	earlierStates func() []*tfstate.State
	owners        func() detect.Owners[string]
	consumers     func() map[output]string
	schemas       map[string]terraform.Schema
	listings      map[string]terraform.Listing

	// recovered holds the rebuilt entries that the speculative plans have in their state.
	recovered map[addrs.Address]*recovery
	// unrecovered says why the existing objects do not determine a lost value.
	unrecovered map[addrs.Address]error
	// disproved says why an earlier search withdrew a recovered entry.
	disproved map[addrs.Address]error

	latest *tfplan.Plan
	// batch limits the number of new candidates in one plan. It is halved when the provider crashes.
	batch int
	// stale is set if another plan is needed to pass new values on to the resources that use them.
	stale bool
	// inputsFinal is set once no candidates are left, so that no unknown input can still become known.
	inputsFinal bool
}

func newSearch(ctx context.Context, pass *detect.Pass) *search {
	x := &search{Pass: pass, latest: pass.Plan, at: findCreates(ctx, pass), listings: map[string]terraform.Listing{}}
	x.creates = slices.SortedFunc(maps.Values(x.at), func(a, b *plannedCreate) int { return a.addr.Compare(b.addr) })
	x.batch = len(x.creates)
	x.recovered = map[addrs.Address]*recovery{}
	x.unrecovered, x.disproved = map[addrs.Address]error{}, map[addrs.Address]error{}
	x.earlierStates = sync.OnceValue(func() []*tfstate.State { return readEarlierStates(pass) })
	x.owners = sync.OnceValue(func() detect.Owners[string] { return indexOwners(ctx, pass) })
	x.consumers = sync.OnceValue(x.findConsumers)
	return x
}

// runSearch returns a finished search. If that search contradicts a value that it has recovered, every
// conclusion from that value is in doubt, so the search starts again without the value.
func runSearch(ctx context.Context, pass *detect.Pass) (*search, error) {
	x := newSearch(ctx, pass)
	for {
		if err := x.run(ctx); err != nil || !x.disprove() {
			return x, err
		}
		next := newSearch(ctx, pass)
		next.disproved, next.listings, next.schemas = x.disproved, x.listings, x.schemas
		x = next
	}
}

// run searches until no candidate is left. It always ends: each round decides one of a finite number of
// candidates, or recovers a value, or halves the batch, or repeats a stale plan.
func (x *search) run(ctx context.Context) error {
	for round := 1; ; round++ {
		x.askClusters(ctx)
		x.recoverAuthorities(ctx)
		x.propose(ctx)
		if x.exhausted() && !x.inputsFinal {
			x.inputsFinal = true
			x.propose(ctx)
		}
		if x.exhausted() {
			x.completeImports(ctx)
		}
		if x.exhausted() {
			x.offerReferenced()
			x.recoverValues(ctx)
		}
		if x.recoverDefaultVPCs(ctx) {
			continue // those candidates have kept the later sources from their turn
		}
		if x.exhausted() {
			return ctx.Err()
		}
		trials := x.trials()
		progress.Say(ctx, progress.Phase, fmt.Sprintf("Confirming objects to adopt, round %d", round))
		imports := lists.Map(trials, func(s *plannedCreate) terraform.Import { return s.trial.Import })
		plan, err := x.speculate(ctx, imports)
		if err != nil {
			return err
		}
		x.recordPlan(plan, trials)
	}
}

// exhausted reports whether another plan would show nothing new.
func (x *search) exhausted() bool { return len(x.trials()) == 0 && !x.stale }

// unsearchable returns why the create cannot be looked for at all.
func (x *search) unsearchable(s *plannedCreate) error {
	switch {
	case x.Plan.Saved:
		return errors.New("the search needs new plans, and tfrepair makes none with --plan or --run")
	case x.State.Object(s.addr) != nil:
		return errors.New("the state still has an entry for a deleted object at this address, " +
			"and Terraform cannot import over an entry")
	}
	return s.unreachable()
}

// propose gives each open create a candidate, from the cheapest source that has one.
func (x *search) propose(ctx context.Context) {
	waiting := func() []*plannedCreate {
		return lists.Where(x.creates, func(s *plannedCreate) bool {
			return s.open() && x.unsearchable(s) == nil && len(x.unsettled(s)) == 0
		})
	}
	var queries []query
	follows := map[*plannedCreate]bool{} // the arguments give the ID, now or later, or the type has no importer
	for _, s := range waiting() {
		if s.entry.NoImporter {
			follows[s] = true
			continue
		}
		x.offerKnown(ctx, s)
		if follows[s] = !s.open() || x.leftToTemplate(ctx, s); follows[s] {
			continue
		}
		schema := x.schema(ctx, s)
		follows[s] = x.offerIdentity(s, schema.Identities[s.addr.Type])
		if q, ok := x.queryFor(s, schema, follows[s]); ok {
			queries = append(queries, q)
		}
	}
	x.runQueries(ctx, queries)

	var lookUps []lookUp
	for _, s := range waiting() {
		if l, ok := x.lookUpFor(s, follows[s]); ok {
			lookUps = append(lookUps, l)
		}
	}
	x.runLookUps(ctx, lookUps)

	for _, s := range waiting() {
		if !follows[s] && !s.listed && !s.lookedUp {
			x.offerName(s)
		}
	}
}

// schema returns the provider's schema, or an empty one if the engine supports neither identities nor queries.
func (x *search) schema(ctx context.Context, s *plannedCreate) terraform.Schema {
	if !x.Engine.HasIdentity() {
		return terraform.Schema{}
	}
	type key struct{}
	err := detect.Memo(x.Pass, key{}, func() (err error) {
		sources := map[string]bool{}
		for _, s := range x.creates {
			sources[s.change.Provider] = true
		}
		x.schemas, err = x.Schemas(ctx, slices.Collect(maps.Keys(sources)))
		return err
	})
	s.obstacle = cmp.Or(s.obstacle, err)
	return x.schemas[s.change.Provider]
}

func (x *search) trials() []*plannedCreate {
	trials := slices.DeleteFunc(slices.Clone(x.creates), func(s *plannedCreate) bool { return s.trial == nil })
	return trials[:min(x.batch, len(trials))]
}

// speculate plans the new candidates together with the matches so far, whose values their children need. It
// refreshes nothing else, because the diagnosis has just refreshed everything.
func (x *search) speculate(ctx context.Context, imports []terraform.Import) (*tfplan.Plan, error) {
	state, err := x.stateWithRecovered()
	if err != nil {
		return nil, err
	}
	request := terraform.PlanRequest{NoRefresh: true, Overlay: terraform.Overlay{State: state}}
	for _, s := range x.creates {
		if s.match != nil {
			imports = append(imports, s.match.Import)
		}
		// The plan must show a replacement as a change. An error from prevent_destroy would hide other
		// resources.
		if s.preventDestroy {
			request.Overlay.SetLifecycle(x.Config, s.addr, "prevent_destroy = false")
		}
	}
	return x.SpeculateImports(ctx, request, imports)
}

// recordPlan records which candidates the plan imported. A candidate is missing from the plan if its import
// failed. It is also missing, with no error, if it depends on an import that failed.
func (x *search) recordPlan(plan *tfplan.Plan, trials []*plannedCreate) {
	crashed := plan.Crash != "" || slices.ContainsFunc(plan.Diagnostics, tfdiags.Diagnostic.IsCrash)
	if crashed && len(trials) > 1 {
		x.batch = len(trials) / 2
		return
	}
	var unplanned []addrs.Address
	for _, change := range x.Plan.Changes {
		leaves := change.Action == tfplan.Delete || change.Action == tfplan.Forget
		if !change.Address.Data && !leaves && plan.Change(change.Address) == nil {
			unplanned = append(unplanned, change.Address)
		}
	}
	blocked, errs := x.DependsOn(unplanned), importErrorsOf(plan, x.Plan, trials)

	var imported, failed bool
	for _, s := range trials {
		switch change := plan.Change(s.addr); {
		case change != nil && change.Importing:
			s.match, s.trial, imported = &match{candidate: *s.trial}, nil, true
		case len(errs.named[s.addr]) > 0 || !blocked(s.addr):
			s.fail(errs.of(s.trial))
			failed = true
		}
	}
	if !imported && !failed {
		// The error that blocks these candidates does not come from a candidate, so another round would fail
		// too.
		for _, s := range trials {
			s.fail(fmt.Errorf("the plan stopped before it reached this resource: %s", plan.Diagnostics.Errors()))
		}
	}
	if crashed {
		x.batch = len(x.creates)
	}

	x.latest, x.stale = plan, x.stale && failed
	for _, s := range x.creates {
		switch change := plan.Change(s.addr); {
		case change == nil:
			x.stale = x.stale || imported && len(s.inputs) > 0
		case s.match == nil:
			s.planned = change.After()
		case change.Importing:
			s.match.change = change
		}
	}
	x.noteArrivedInputs()
	x.dropNullInputs()
}
