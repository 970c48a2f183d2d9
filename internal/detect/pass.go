package detect

import (
	"context"
	"maps"
	"sync"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// Options are the user's choices about what to look for.
type Options struct {
	Unmanaged bool // list Vault mounts that are in no state
	Adopt     bool // check whether the object of each planned create already exists
	// Verbose asks for notes that are too detailed for normal use, such as why near matches were
	// not paired. It must not change any fix, error or warning.
	Verbose bool
	// Pairs are the moves that the user gave with --pair.
	Pairs []Pair
	// ExpiryWindow is how early token-expiring warns; 0 for the default.
	ExpiryWindow time.Duration
	// Log is the output of a failed run, or nil. It is only a hint, because it may be out of date.
	Log *runlog.Log
	// Past is for the rules that read earlier versions of the state.
	Past Past
	// Released lists the locks that this session has released. A log still shows them.
	Released []string
	// Project is .tfrepair.hcl with the built-in catalogues.
	Project *config.File
	// Others are the states of the other scanned roots.
	Others []OtherRoot
	// UnreadOthers names the other roots whose states could not be read.
	UnreadOthers []string
	// ReadWorkspaces and ReadNeighbours, which may be nil, do the slow work behind
	// Pass.Rivals and Pass.Neighbours.
	ReadWorkspaces func(context.Context) Rivals
	ReadNeighbours func(terraform.Root) (Neighbours, error)
	// InitErrors are the errors of the init that ran before the scan.
	InitErrors tfdiags.Diagnostics
	// ReadPastFixes, which may be nil, lists the fixes in the journal, newest first.
	ReadPastFixes func() []PastFix
}

// A PastFix is one that tfrepair has run in this root. Error is "" if it worked.
type PastFix struct {
	Kind         fix.Kind
	Basis, Error string
	// Imported lists the objects that it brought into the state.
	Imported []addrs.Address
	Time     time.Time
}

// Imported returns the addresses at which a fix in the journal has imported an object since a time.
func (o Options) Imported(since time.Time) map[addrs.Address]bool {
	imported := map[addrs.Address]bool{}
	if o.ReadPastFixes != nil {
		for _, past := range o.ReadPastFixes() {
			if past.Time.After(since) {
				maps.Copy(imported, lists.Set(past.Imported))
			}
		}
	}
	return imported
}

// LastFix returns the last fix of a kind that was run.
func (o Options) LastFix(kind fix.Kind) (PastFix, bool) {
	if o.ReadPastFixes != nil {
		for _, past := range o.ReadPastFixes() {
			if past.Kind == kind {
				return past, true
			}
		}
	}
	return PastFix{}, false
}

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

// Memo computes a value once for a Pass, so that the rules of a family can share one read from a
// server. As with context keys, the caller should define the key's type.
func Memo[K comparable, V any](pass *Pass, key K, compute func() V) V {
	return once(&pass.memo, key, compute)
}

func once[K comparable, V any](table *sync.Map, key K, compute func() V) V {
	stored, _ := table.LoadOrStore(key, sync.OnceValue(compute))
	return stored.(func() V)()
}

// LoggedErrors returns the log's errors as diagnostics, for a finding to explain. A diagnostic
// has no address if the address in the log is incomplete.
func (o Options) LoggedErrors() tfdiags.Diagnostics {
	var errs tfdiags.Diagnostics
	for _, logged := range o.Log.Errors() {
		errs = append(errs, tfdiags.Logged(logged))
	}
	return errs
}
