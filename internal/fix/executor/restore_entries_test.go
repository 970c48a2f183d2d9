package executor

import (
	"errors"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

func TestARestoreLosesNoDeposedObject(t *testing.T) {
	const current, deposed = `{"attributes":{"id":"1"}}`, `{"deposed":"d","attributes":{"id":"2"}}`
	with := func(instances string) *tfstate.State {
		state, err := tfstate.Parse([]byte(
			`{"version":4,"resources":[{"mode":"managed","type":"x","name":"a","instances":[` + instances + `]}]}`))
		if err != nil {
			t.Fatal(err)
		}
		return state
	}
	for version, want := range map[string]error{current: ErrWouldLose, current + "," + deposed: nil} {
		step := restore{fix.Restore{From: with(version), Addresses: []addrs.Address{{Type: "x", Name: "a"}}}}
		if err := step.keepsDeposed(with(deposed)); !errors.Is(err, want) {
			t.Errorf("a restore of %s gives %v", version, err)
		}
	}
}
