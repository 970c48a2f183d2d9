package detect

import (
	"context"
	"maps"
	"time"

	"tfrepair/internal/config"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfdiags"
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

// LoggedErrors returns the log's errors as diagnostics, for a finding to explain. A diagnostic
// has no address if the address in the log is incomplete.
func (o Options) LoggedErrors() tfdiags.Diagnostics {
	var errs tfdiags.Diagnostics
	for _, logged := range o.Log.Errors() {
		errs = append(errs, tfdiags.Logged(logged))
	}
	return errs
}
