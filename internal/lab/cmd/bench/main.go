// Bench measures what tfrepair costs beside the Terraform commands that a user would
// run anyway, on real Terraform and Vault. It runs each pair alternately and prints
// a Markdown table of medians. It reports on targets and does not enforce them.
//
// Usage:
//
//	bench [-rows PATTERN] [-rounds N] [-shrink N]
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"

	"tfrepair/internal/lab"
	"tfrepair/internal/wildcard"
)

func main() {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	pattern := flags.String("rows", "*", "measure the rows whose names match this `pattern`")
	rounds := flags.Int("rounds", 0, "pairs to run for each row (default: from 1 to 15, by its cost)")
	shrink := flags.Int("shrink", 1, "divide every size by this, to try the benchmark out")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	os.Exit(lab.Standalone(func(t lab.T) {
		b := &bench{t: t, shrink: max(1, *shrink), healthy: map[int]*lab.Stack{}, renamed: map[int]*lab.Stack{}}
		all := append(rows(b), renameRows(b)...)
		chosen := slices.DeleteFunc(slices.Clone(all), func(r row) bool { return !wildcard.Match(*pattern, r.name) })
		if len(chosen) == 0 || *rounds < 0 {
			t.Fatalf("want a positive number of rounds, and rows from %v", all)
		}
		lab.Binary(t)
		fmt.Printf("%s, %s/%s, %d CPUs\n\n", lab.Current.Tool, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
		fmt.Println("| Row | Work | Against | Pairs | Work (s) | Against (s) | Ratio | Target |")
		fmt.Println("|---|---|---|--:|--:|--:|--:|---|")
		for _, r := range chosen {
			r.report(cmp.Or(*rounds, r.rounds))
		}
	}))
}

// row is one comparison. Its target bounds the ratio of work to against.
type row struct {
	name, work, against string
	rounds              int
	target              float64
	prepare             func() pair
}

func (r row) String() string { return r.name }

// pair holds two measurements, in seconds, and may have more to say once they have run.
type pair struct {
	work, against func() float64
	remark        func() string
}

func (r row) report(rounds int) {
	p := r.prepare()
	work, against, ratios := make([]float64, rounds), make([]float64, rounds), make([]float64, rounds)
	for i := range rounds {
		// Whichever goes second finds warmer caches, so they take turns.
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
	fmt.Printf("| %s | %s | %s | %d | %.3f | %.3f | %s | %s |\n",
		r.name, r.work, r.against, rounds, median(work), median(against), times(ratio), outcome)
}

// times writes a small ratio as the fraction that a speed-up is read from.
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
