package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"tfrepair/internal/lab"
)

func renameRows(b *bench) []row {
	small, large := b.size(500), b.size(5000)
	return []row{
		{
			"renames-check", fmt.Sprintf("`check`, %d renames", small), "`terraform plan`",
			5, 1.3, func() pair { return b.againstPlan(small, b.checkRenames) },
		},
		{
			"renames-edit", fmt.Sprintf("`--fix --allow review`, %d renames", small), "`terraform plan`",
			5, 3.5, func() pair { return b.againstPlan(small, b.editRenames) },
		},
		{
			"renames-growth", fmt.Sprintf("own CPU time of that `--fix`, %d renames", large),
			fmt.Sprintf("the same, %d", small), 1, 12, func() pair { return b.renameGrowth(small, large) },
		},
	}
}

var label = regexp.MustCompile(`(?m)^(resource "\w+") "`)

// renamedStack returns a healthy stack in which every block has a new name.
func (b *bench) renamedStack(resources int) *lab.Stack {
	if b.renamed[resources] == nil {
		stack := b.newHealthyStack(resources).Stack
		stack.Write("main.tf", label.ReplaceAllString(stack.Read("main.tf"), `$1 "new_`))
		b.renamed[resources] = stack
	}
	return b.renamed[resources]
}

func (b *bench) checkRenames(stack *lab.Stack, clock clock) float64 {
	return clock(stack.Command("check", "--fail-on=never"))
}

// editRenames relies on the exit code, since a mount that was not moved is an error.
func (b *bench) editRenames(stack *lab.Stack, clock clock) float64 {
	seconds := clock(stack.Command("--fix", "--allow=review", "--fail-on=warning"))
	if !strings.Contains(stack.Read("moved.tf"), "vault_policy.new_") {
		b.t.Fatalf("the policies were not moved")
	}
	stack.Remove("moved.tf")
	return seconds
}

func (b *bench) againstPlan(resources int, run func(*lab.Stack, clock) float64) pair {
	stack := b.renamedStack(resources)
	return b.timed(
		func(clock clock) float64 { return run(stack, clock) },
		func(clock clock) float64 { return clock(b.terraform(stack, "plan")) },
	)
}

func (b *bench) renameGrowth(small, large int) pair {
	own := func(stack *lab.Stack) func() float64 {
		return func() float64 {
			return b.editRenames(stack, func(cmd *exec.Cmd) float64 {
				seconds, _ := b.own(cmd)
				return seconds
			})
		}
	}
	return pair{work: own(b.renamedStack(large)), against: own(b.renamedStack(small))}
}
