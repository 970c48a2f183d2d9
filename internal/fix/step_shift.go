package fix

import (
	"slices"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A Relocation is the way of one entry from an address to another.
type Relocation struct{ From, To addrs.Address }

// Shift moves entries among the instances of their blocks, all at once, so that one
// may take the address that another leaves.
type Shift struct {
	Root
	// Kept are the objects that the step exists to save. It is refused if the next
	// plan would destroy one of them all the same.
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
	// What is left goes round in circles, and one entry of each must step aside.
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
