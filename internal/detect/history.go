package detect

import (
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
)

// A Past gives access to the state's earlier versions. Any field may be zero.
type Past struct {
	// From names the version to restore from, instead of the version that a search would find.
	From string
	// Use is the only kind of fix that the user accepts.
	Use fix.Kind
	// Hides reports whether the user has hidden a finding.
	Hides func(Finding) bool
	// Source has no Current. It has a Store only if the versions are not in the backend.
	Source tfhistory.Source
	// RemovalOf says whether a repair removed exactly this entry from the state.
	RemovalOf func(*tfstate.Object) Removal
	// KeptSerial returns the highest serial that the journal has seen this state reach.
	KeptSerial func() uint64
}

// A Removal says whether and how tfrepair removed an entry from the state.
type Removal uint8

// The kinds of Removal. An entry whose restore was undone counts as lost again.
const (
	NotRemovedByRepair Removal = iota
	RemovedByRepair
	RemovedByUndoneRestore
)

// History returns the source of the state's earlier versions. It makes no request.
func (p *Pass) History() tfhistory.Source {
	source := p.Past.Source
	if source.Store == nil {
		source.Store = p.OpenBackend()
	}
	if p.StateErr == nil {
		source.Current = p.State
	}
	return source
}
