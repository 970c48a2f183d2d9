package detect

import (
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
)

// A Past is what can be known of the state's earlier versions. Any field may be zero.
type Past struct {
	// From names the version to restore from, in place of the one that a search would find.
	From string
	// Use is the only kind of fix that the user will take.
	Use fix.Kind
	// Hides reports whether the user has left a finding out.
	Hides func(Finding) bool
	// Source lacks its Current, and its Store unless that is not the backend.
	Source tfhistory.Source
	// RemovalOf says whether a repair took this very entry out of the state.
	RemovalOf func(*tfstate.Object) Removal
	// KeptSerial returns the highest serial that the journal has seen this state reach.
	KeptSerial func() uint64
}

// A Removal says what part tfrepair had in an entry's leaving the state.
type Removal uint8

// The parts that it can have had. An entry whose restore was undone is lost again.
const (
	NotRemovedByRepair Removal = iota
	RemovedByRepair
	RemovedByUndoneRestore
)

// History returns where the state's earlier versions are. It calls nothing.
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
