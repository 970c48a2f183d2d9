package main

import (
	"cmp"
	"fmt"
	"slices"
)

// A row is one comparison. Its target is the highest acceptable ratio of work to against.
type row struct {
	name, work, against string
	rounds              int
	target              float64
	prepare             func() pair
}

func (r row) String() string { return r.name }

// A pair takes the two measurements of a row.
type pair struct {
	work, against func() float64
	format        string        // for one measurement; the default is for seconds
	remark        func() string // optional; it is called after the last measurement
}

func (r row) report(rounds int) {
	p := r.prepare()
	work, against, ratios := make([]float64, rounds), make([]float64, rounds), make([]float64, rounds)
	for i := range rounds {
		// The second command finds warmer caches, so the two take turns to go first.
		if i%2 == 0 {
			against[i], work[i] = p.against(), p.work()
		} else {
			work[i], against[i] = p.work(), p.against()
		}
		ratios[i] = work[i] / against[i]
	}
	ratio := median(ratios)
	outcome := "at most " + times(r.target) + ": " + metOrMissed(ratio <= r.target)
	if p.remark != nil {
		outcome += "; " + p.remark()
	}
	format := cmp.Or(p.format, "%.3f s")
	fmt.Printf("| %s | %s | %s | %d | "+format+" | "+format+" | %s | %s |\n",
		r.name, r.work, r.against, rounds, median(work), median(against), times(ratio), outcome)
}

// times writes a small ratio as a fraction, which shows the speed-up.
func times(ratio float64) string {
	if ratio <= 0.25 {
		return fmt.Sprintf("1/%.3g", 1/ratio)
	}
	return fmt.Sprintf("%.3g×", ratio)
}

func metOrMissed(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
