package fix

import (
	"maps"
	"strings"
	"testing"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

func TestAShiftsCommandsNeverMoveOntoAnEntry(t *testing.T) {
	at := func(i int) addrs.Address { return addrs.Address{Type: "a", Name: "b", Key: addrs.IntKey(i)} }
	for _, moves := range []map[int]int{{0: 1, 1: 2, 2: 3}, {1: 0, 2: 1, 0: 2}, {0: 1, 1: 0, 2: 3, 3: 2, 4: 5}} {
		var step Shift
		state, want := map[string]int{}, map[string]int{}
		for from, to := range moves {
			step.Kept = append(step.Kept, Relocation{From: at(from), To: at(to)})
			state[at(from).String()], want[at(to).String()] = from, from
		}
		for _, command := range step.Commands(terraform.Engine{}) {
			words := strings.Fields(strings.ReplaceAll(command, "'", ""))
			object, present := state[words[3]]
			if _, taken := state[words[4]]; taken || !present {
				t.Fatalf("%s cannot run on %v", command, state)
			}
			delete(state, words[3])
			state[words[4]] = object
		}
		if !maps.Equal(state, want) {
			t.Errorf("the commands leave %v, want %v", state, want)
		}
	}
}
