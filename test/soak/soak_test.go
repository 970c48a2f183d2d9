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
	count = flag.Uint64("seeds", 0, "the number of seeds that TestSeeds runs")
	from  = flag.Uint64("from", 0, "the first seed; by default a random one")
)

func TestSeeds(t *testing.T) {
	if *count == 0 {
		t.Skip("`make soak` runs this")
	}
	first := cmp.Or(*from, 1+rand.Uint64N(1e9))
	t.Logf("running %d seeds from %d", *count, first)
	var cases []testCase
	for seed := first; seed < first+*count; seed++ {
		cases = append(cases, testCase{name: fmt.Sprint(seed), scenario: Generate(seed), again: again(seed)})
	}
	runAll(t, cases)
}

func again(seed uint64) string {
	command := fmt.Sprintf("make soak SEEDS=1 FROM=%d", seed)
	if binary := os.Getenv("LAB_BINARY"); binary != "" {
		return "LAB_BINARY=" + binary + " " + command
	}
	return command
}

// A testCase is a scenario in which tfrepair must do no harm.
type testCase struct {
	name     string
	scenario Scenario
	fix      string // a fix that must run, as "rule/kind"
	undone   bool   // the repair must be undone
	again    string // the command that runs only this case
}

func runAll(t *testing.T, cases []testCase) {
	servers := Servers{Vault: lab.StartVault(t)}
	if slices.ContainsFunc(cases, func(c testCase) bool { return c.scenario.NeedsPostgres() }) {
		servers.Postgres = lab.StartPostgres(t)
	}
	if slices.ContainsFunc(cases, func(c testCase) bool { return c.scenario.NeedsCluster() }) {
		servers.Cluster = lab.StartCluster(t)
	}
	var counts counts
	t.Cleanup(func() { counts.check(t) })
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			counts.add(c.run(t, servers))
		})
	}
}

func (c testCase) run(t *testing.T, servers Servers) Outcome {
	t.Log(c.scenario)
	defer func() {
		if t.Failed() && c.again != "" {
			t.Logf("run it again with: %s", c.again)
		}
	}()
	outcome := c.scenario.Run(t, servers)
	t.Logf("fixes: %q; undone: %t", outcome.Fixes, outcome.Undone)
	for _, harm := range outcome.Harms {
		t.Errorf("HARM %s", harm)
	}
	if c.fix != "" && !slices.Contains(outcome.Fixes, c.fix) {
		t.Errorf("the fix %s did not run", c.fix)
	}
	if c.undone && !outcome.Undone {
		t.Error("the repair was not undone")
	}
	if t.Failed() {
		for i, run := range outcome.Runs {
			t.Logf("run %d:\n%s", i+1, run)
		}
	}
	return outcome
}

// counts holds how many scenarios ran, how many ran a fix, and how many were undone.
type counts struct{ ran, fixed, undone atomic.Int64 }

func (c *counts) add(o Outcome) {
	c.ran.Add(1)
	if len(o.Fixes) > 0 {
		c.fixed.Add(1)
	}
	if o.Undone {
		c.undone.Add(1)
	}
}

// check fails a long search that proved nothing: a tfrepair that ran no fix would also do no harm.
// A short search can have no fix by chance.
func (c *counts) check(t *testing.T) {
	const longSearch = 20
	ran, fixed, undone := c.ran.Load(), c.fixed.Load(), c.undone.Load()
	t.Logf("%d scenarios ran, fixes ran in %d, and %d were undone", ran, fixed, undone)
	if ran >= longSearch && undone == 0 {
		t.Error("no repair was made and undone")
	}
}
