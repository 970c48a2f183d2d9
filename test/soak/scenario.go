// Package soak searches for harmful repairs. A seed gives a [Scenario]: an estate on
// real Terraform, Vault and Kubernetes, the ways in which it breaks, and tfrepair's flags.
// [Scenario.Run] runs the scenario, and returns each harm that an oracle finds.
//
// The oracle knows only what Terraform, the servers and tfrepair's output say. It imports
// nothing from the product, so that a bug in the product cannot also be in the oracle.
package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Scenario is an estate, its breakages and the flags for --fix.
type Scenario struct {
	Seed uint64

	layout    layout
	breakages []breakage
	options   options
	variant   variant
}

// options are the flags that --fix is given.
type options struct {
	review    bool
	use       string
	attribute string // for --attribute, if use is a kind that takes it
	adopt     bool
	recursive bool
	log       bool // --log names the output of the run that failed
}

// A variant chooses among the forms of a breakage.
type variant uint32

func (v variant) of(forms ...string) string { return forms[int(v)%len(forms)] }

// dice make every random choice, so that the seed decides the whole scenario.
type dice struct{ *rand.Rand }

func (d dice) percent(n int) bool { return d.IntN(100) < n }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// Generate returns the scenario of a seed.
func Generate(seed uint64) Scenario {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	s := Scenario{Seed: seed, layout: drawLayout(d), variant: variant(d.Uint32()), breakages: drawBreakages(d)}
	s.options = options{
		review:    d.percent(80),
		adopt:     d.percent(20),
		recursive: s.layout.SecondRoot && d.percent(50),
	}
	s.applyNeeds()
	var kinds []string
	for _, b := range s.breakages {
		kinds = append(kinds, b.kinds...)
	}
	// With --use no other kind of fix runs, so it only names a kind that suits one of the breakages.
	if s.options.review && len(kinds) > 0 && d.percent(45) {
		s.options.use = pick(d, kinds...)
	}
	return s
}

// applyNeeds changes the layout and the flags as the breakages require.
func (s *Scenario) applyNeeds() {
	for _, b := range s.breakages {
		for _, need := range b.needs {
			need(s)
		}
	}
}

func (s Scenario) reversible() bool {
	return !slices.ContainsFunc(s.breakages, func(b breakage) bool { return !b.reversible })
}

// confirmedRules returns the rules whose destructive fixes may run. A scenario that allows only safe fixes has none.
func (s Scenario) confirmedRules() (rules []string) {
	for _, b := range s.breakages {
		if b.confirmed && s.options.review {
			rules = append(rules, b.rules...)
		}
	}
	return rules
}

// NeedsCluster reports whether the states or some objects are kept in a Kubernetes cluster.
func (s Scenario) NeedsCluster() bool { return s.layout.Cluster || s.layout.Backend == kubeBackend }

// NeedsPostgres reports whether the states are kept in PostgreSQL.
func (s Scenario) NeedsPostgres() bool { return s.layout.Backend == pgBackend }

func (o options) args() []string {
	args := []string{"--fix", "--allow", "safe"}
	if o.review {
		args = []string{"--fix", "--allow", "review"}
	}
	if o.use != "" {
		args = append(args, "--use", o.use)
	}
	if o.attribute != "" && (o.use == "edit" || o.use == "ignore") {
		args = append(args, "--attribute", o.attribute)
	}
	if o.adopt {
		args = append(args, "--adopt")
	}
	if o.recursive {
		args = append(args, "--recursive")
	}
	return append(args, o.logArgs()...)
}

// confirming returns the flags that allow the destructive fix of one finding in the first root.
func (o options) confirming(id string) []string {
	return append([]string{"--fix", "--allow", "destructive", "--only", id}, o.logArgs()...)
}

func (o options) logArgs() []string {
	if !o.log {
		return nil
	}
	return []string{"--log", logFile}
}

func (s Scenario) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "seed %d\n  estate: %s\n", s.Seed, s.layout)
	for _, b := range s.breakages {
		fmt.Fprintf(&text, "  broken: %s\n", b.describe(s.variant))
	}
	fmt.Fprintf(&text, "  repair: tfrepair %s", strings.Join(s.options.args(), " "))
	return text.String()
}
