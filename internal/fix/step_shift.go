package fix

import (
	"slices"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A Relocation is the move of one state entry from one address to another.
type Relocation struct{ From, To addrs.Address }

// Shift moves state entries between instances of the same blocks. All entries move at once, so one entry may take the
// old address of another.
type Shift struct {
	Root
	// Kept are the objects that the step should save. The step is refused if the next plan would still destroy one of
	// them.
	Kept []Relocation
	// Others are the objects that the next plan may delete or replace.
	Others []Relocation
}

// All returns every move of the step.
func (s Shift) All() []Relocation { return slices.Concat(s.Kept, s.Others) }

// Commands implements Step. Each move comes after the one that frees its address.
func (s Shift) Commands(engine terraform.Engine) []string {
	arriving, waiting := map[addrs.Address]addrs.Address{}, map[addrs.Address]bool{}
	for _, move := range s.All() {
		arriving[move.To], waiting[move.From] = move.From, true
	}
	var commands []string
	fill := func(free addrs.Address) {
		for from := arriving[free]; !from.IsZero(); from = arriving[free] {
			commands = append(commands, Move{From: from, To: free}.Commands(engine)...)
			delete(arriving, free)
			delete(waiting, from)
			free = from
		}
	}
	for _, move := range s.All() {
		if !waiting[move.To] {
			fill(move.To)
		}
	}
	// The remaining moves form cycles. One entry of each cycle moves to a temporary address first.
	for _, move := range s.All() {
		if waiting[move.From] {
			aside := move.From
			aside.Name += "_aside"
			arriving[aside], arriving[move.To] = move.From, aside
			fill(aside)
		}
	}
	return commands
}
