// Bench measures what tfrepair costs beside the Terraform commands that a user would
// run anyway, on real Terraform, Vault and the AWS provider. It prints a Markdown
// table of medians. It says whether each target is met, and does not fail if one is missed.
//
// Usage:
//
//	bench [-rows PATTERN,PATTERN] [-rounds N] [-shrink N]
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"tfrepair/internal/lab"
	"tfrepair/internal/lists"
	"tfrepair/internal/wildcard"
)

// A bench has the stacks that several rows share.
type bench struct {
	t       lab.T
	shrink  int
	healthy map[int]*vaultStack // by the number of resources
	renamed map[int]*lab.Stack
	aws     *lab.Stack
}

func (b *bench) size(full int) int { return max(teamSize, full/b.shrink) }

func (b *bench) must(err error) {
	if err != nil {
		b.t.Fatalf("%v", err)
	}
}

func main() {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	patterns := flags.String("rows", "*", "measure the rows whose names match one of these `patterns`")
	rounds := flags.Int("rounds", 0, "pairs to run for each row (default: from 1 to 15, by its cost)")
	shrink := flags.Int("shrink", 1, "divide every size by this, to try the benchmark out")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	os.Exit(lab.Standalone(func(t lab.T) {
		b := &bench{t: t, shrink: max(1, *shrink), healthy: map[int]*vaultStack{}, renamed: map[int]*lab.Stack{}}
		all := slices.Concat(checkRows(b), repairRows(b), orphanRows(b), renameRows(b), memoryRows(b))
		chosen := lists.Where(all, func(r row) bool {
			return slices.ContainsFunc(strings.Split(*patterns, ","), func(pattern string) bool {
				return wildcard.Match(pattern, r.name)
			})
		})
		if len(chosen) == 0 || *rounds < 0 {
			t.Fatalf("want a positive number of rounds, and rows from %v", all)
		}
		lab.Binary(t)
		fmt.Printf("%s, %s/%s, %d CPUs\n\n", lab.Current.Tool, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
		fmt.Println("| Row | Work | Against | Pairs | Measured | Against | Ratio | Target |")
		fmt.Println("|---|---|---|--:|--:|--:|--:|---|")
		for _, r := range chosen {
			r.report(cmp.Or(*rounds, r.rounds))
		}
	}))
}
