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

// renamedStack is a healthy one in which every block has a new name.
func (b *bench) renamedStack(resources int) *lab.Stack {
	if b.renamed[resources] == nil {
		stack := b.newHealthyStack(resources)
		stack.Write("main.tf", label.ReplaceAllString(stack.Read("main.tf"), `$1 "new_`))
		b.renamed[resources] = stack
	}
	return b.renamed[resources]
}

// A timed work runs a command in a stack, and returns what the clock makes of it.
type timedWork func(stack *lab.Stack, clock func(*exec.Cmd) float64) float64

func (b *bench) checkRenames(stack *lab.Stack, clock func(*exec.Cmd) float64) float64 {
	return clock(stack.Command("check", "--fail-on=never"))
}

// editRenames counts on the exit code: a mount that was left unmoved is an error.
func (b *bench) editRenames(stack *lab.Stack, clock func(*exec.Cmd) float64) float64 {
	seconds := clock(stack.Command("--fix", "--allow=review", "--fail-on=warning"))
	if !strings.Contains(stack.Read("moved.tf"), "vault_policy.new_") {
		b.t.Fatalf("the policies were not moved")
	}
	stack.Remove("moved.tf")
	return seconds
}

// againstPlan also compares CPU times, which other work on the machine disturbs less.
func (b *bench) againstPlan(resources int, work timedWork) pair {
	stack := b.renamedStack(resources)
	var workCPU, planCPU float64
	adding := func(total *float64) func(*exec.Cmd) float64 {
		return func(cmd *exec.Cmd) float64 {
			seconds := b.wall(cmd)
			*total += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return seconds
		}
	}
	return pair{
		work:    func() float64 { return work(stack, adding(&workCPU)) },
		against: func() float64 { return adding(&planCPU)(b.terraform(stack, "plan")) },
		remark:  func() string { return "in CPU time " + times(workCPU/planCPU) },
	}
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
