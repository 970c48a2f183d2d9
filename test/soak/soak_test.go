package soak

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"tfrepair/internal/lab"
)

var (
	count = flag.Uint64("seeds", 0, "run this many seeds in place of the fixed ones")
	from  = flag.Uint64("from", 0, "the first of them; by default a new one")
)

// fixedSeeds are those that CI runs. Release 8fab03f fails each of them.
var fixedSeeds = []uint64{
	102, // it adopts secrets that the apply then overwrites
	197, // its safe fix revokes a token that works, and cancels a triggered replacement
	227, // it writes a secret into a .tf file, and gives a password to a stranger
}

func scenarios(t *testing.T) []Scenario {
	seeds := fixedSeeds
	if *count > 0 {
		first := cmp.Or(*from, 1+rand.Uint64N(1e9))
		t.Logf("running %d seeds from %d", *count, first)
		seeds = nil
		for i := range *count {
			seeds = append(seeds, first+i)
		}
	}
	var all []Scenario
	for _, seed := range seeds {
		all = append(all, Generate(seed))
	}
	return all
}

func TestSeeds(t *testing.T) {
	all := scenarios(t)
	servers := Servers{Vault: lab.StartVault(t)}
	if slices.ContainsFunc(all, Scenario.NeedsPostgres) {
		servers.Postgres = lab.StartPostgres(t)
	}
	var tally tally
	t.Cleanup(func() { tally.judge(t) })
	for _, scenario := range all {
		t.Run(fmt.Sprint(scenario.Seed), func(t *testing.T) {
			t.Parallel()
			t.Log(scenario)
			defer func() {
				if t.Failed() {
					t.Logf("run it again with: %s", again(scenario.Seed))
				}
			}()
			outcome := scenario.Run(t, servers)
			tally.add(outcome)
			t.Logf("fixes: %q; undone: %t", outcome.Fixes, outcome.Undone)
			for _, harm := range outcome.Harms {
				t.Errorf("HARM %s", harm)
			}
			if t.Failed() {
				for i, run := range outcome.Runs {
					t.Logf("run %d:\n%s", i+1, run)
				}
			}
		})
	}
}

func again(seed uint64) string {
	command := fmt.Sprintf("make soak SEEDS=1 FROM=%d", seed)
	if binary := os.Getenv("LAB_BINARY"); binary != "" {
		return "LAB_BINARY=" + binary + " " + command
	}
	return command
}

// A tally counts the seeds that gave the oracle something to judge.
type tally struct{ ran, fixed, undone atomic.Int64 }

func (c *tally) add(o Outcome) {
	c.ran.Add(1)
	if len(o.Fixes) > 0 {
		c.fixed.Add(1)
	}
	if o.Undone {
		c.undone.Add(1)
	}
}

// judge fails a run that proved nothing, since a tfrepair that does nothing does no harm.
func (c *tally) judge(t *testing.T) {
	ran, fixed, undone := c.ran.Load(), c.fixed.Load(), c.undone.Load()
	t.Logf("%d seeds ran, fixes ran in %d, and %d were undone", ran, fixed, undone)
	// A short search may meet no fix by chance, and -run may choose among the fixed seeds.
	const longSearch = 20
	switch whole := *count == 0 && ran == int64(len(fixedSeeds)); {
	case whole && 2*fixed <= ran:
		t.Error("too few of the fixed seeds ran a fix; if the generator has changed, choose them again")
	case (whole || ran >= longSearch) && undone == 0:
		t.Error("no repair was made and undone")
	}
}
