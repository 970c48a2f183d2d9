package detect

import (
	"context"
	"sync"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A Planner asks the engine about the root, and changes nothing.
type Planner interface {
	Speculate(context.Context, terraform.PlanRequest) (*tfplan.Plan, error)
	SpeculateImports(context.Context, terraform.PlanRequest, []terraform.Import) (*tfplan.Plan, error)
	Query(context.Context, []terraform.Search) []terraform.Listing
	LookUp(context.Context, []terraform.Search) []terraform.Listing
	Schemas(ctx context.Context, sources []string) (map[string]terraform.Schema, error)
	ResourceSchemas(context.Context) (terraform.ResourceSchemas, error)
	Settings(context.Context, addrs.ProviderConfig) (attr.Value, error)
}

// A Pass is everything that a rule may read. The rules of one stage use it concurrently.
type Pass struct {
	*terraform.Snapshot
	Planner
	*Clients
	Options
	Now time.Time
	// Backups returns the state backups in the journal, newest first.
	Backups func() []*tfstate.State
	// Covered reports, to a Retrospective or Late rule, whether an earlier finding covers an instance.
	Covered func(addrs.Address) bool
	// Disputed reports, to a Late rule, whether an earlier warning or error is about an instance or covers it.
	// It counts a finding that --only hides, but not a finding that the user ignores.
	Disputed func(addrs.Address) bool
	// Reported reports whether an instance is the Address of an earlier error, even a hidden error.
	Reported func(addrs.Address) bool
	// Hides reports, to a Late rule, whether --only, --ignore or an ignore block would hide a finding.
	Hides func(Finding) bool

	memo sync.Map
	// seenEmpty has every address given to SawEmpty. empty has only the addresses from stages that have ended.
	seenEmpty, empty sync.Map
}

// NewPass returns a Pass with new clients, no backups and no covered instances.
func NewPass(snapshot *terraform.Snapshot, planner Planner, opts Options) *Pass {
	if opts.Project == nil {
		opts.Project = &config.File{}
	}
	return &Pass{
		Snapshot: snapshot, Planner: planner, Clients: &Clients{snapshot: snapshot, planner: planner}, Options: opts,
		Now:     time.Now(),
		Backups: func() []*tfstate.State { return nil },
		Covered: func(addrs.Address) bool { return false }, Disputed: func(addrs.Address) bool { return false },
		Reported: func(addrs.Address) bool { return false }, Hides: func(Finding) bool { return false },
	}
}

// Again returns a Pass with the same snapshot and logins, and with an empty memo.
func (p *Pass) Again() *Pass {
	return &Pass{
		Snapshot: p.Snapshot, Planner: p.Planner, Clients: p.Clients, Options: p.Options,
		Now: time.Now(), Backups: p.Backups, Covered: p.Covered, Disputed: p.Disputed, Reported: p.Reported,
		Hides: p.Hides,
	}
}

// Recovers reports whether the search for existing objects may rebuild state entries. That needs new plans with
// a changed state, which a remote run cannot make.
func (p *Pass) Recovers() bool { return p.Adopt && !p.Plan.Saved && p.Remote == nil }

// Memo computes a value once for a Pass, so that the rules of a family can share one read from a
// server. As with context keys, the caller should define the key's type.
func Memo[K comparable, V any](pass *Pass, key K, compute func() V) V {
	return once(&pass.memo, key, compute)
}

func once[K comparable, V any](table *sync.Map, key K, compute func() V) V {
	stored, _ := table.LoadOrStore(key, sync.OnceValue(compute))
	return stored.(func() V)()
}

// onceOrError is like once, for a computation that can fail. It remembers an error too.
func onceOrError[K comparable, V any](table *sync.Map, key K, compute func() (V, error)) (V, error) {
	stored, _ := table.LoadOrStore(key, sync.OnceValues(compute))
	return stored.(func() (V, error))()
}
