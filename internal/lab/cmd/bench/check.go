package main

import (
	"fmt"

	"tfrepair/internal/lab"
)

func checkRows(b *bench) []row {
	const plan, release = "`terraform plan`", "release " + releaseCommit
	few, many, most := b.size(200), b.size(2000), b.size(20000)
	return []row{
		{
			"check-2000", fmt.Sprintf("`check`, nothing pending, %d Vault resources", many), plan,
			7, 1.05, func() pair { return b.check(b.healthyStack(many).Stack) },
		},
		{
			"check-200", fmt.Sprintf("`check`, nothing pending, %d Vault resources", few), plan,
			9, 1.6, func() pair { return b.check(b.healthyStack(few).Stack) },
		},
		{
			"check-aws", "`check`, nothing pending, 40 AWS resources", plan,
			3, 1.1, func() pair { return b.check(b.awsStack()) },
		},
		{
			"pending-2000", fmt.Sprintf("`check`, 3 changes pending, %d Vault resources", many), release,
			5, 1, func() pair { return b.checkPending(b.healthyStack(many).Stack, vaultChanges) },
		},
		{
			"pending-aws", "`check`, 3 changes pending, 40 AWS resources", release,
			3, 1, func() pair { return b.checkPending(b.awsStack(), awsChanges) },
		},
		{
			"saved-plan", fmt.Sprintf("`check --plan`, %d resources", many), plan,
			3, 0.3, func() pair { return b.savedPlan(many) },
		},
		{"first-frame", "the app's first frame", "`terraform version`", 15, 1, b.firstFrame},
		{
			"growth", fmt.Sprintf("own CPU time of `check`, %d resources", most), fmt.Sprintf("the same, %d", many),
			1, 12, func() pair { return b.growth(many, most) },
		},
	}
}

func (b *bench) check(stack *lab.Stack) pair {
	return b.timed(
		func(clock clock) float64 { return clock(stack.Command("check", "--fail-on=warning")) },
		func(clock clock) float64 { return clock(b.terraform(stack, "plan", "-detailed-exitcode")) },
	)
}

// checkPending adds the changes only while it measures, because other rows share the stack.
func (b *bench) checkPending(stack *lab.Stack, changes lab.Files) pair {
	with := func(binary string) work {
		return func(clock clock) float64 {
			for name, text := range changes {
				stack.Write(name, text)
				defer stack.Remove(name)
			}
			return clock(stack.Program(binary, "check", "--fail-on=warning"))
		}
	}
	return b.timed(with(lab.Binary(b.t)), with(b.release()))
}

func (b *bench) savedPlan(resources int) pair {
	stack := b.healthyStack(resources)
	stack.Plan("-out=saved")
	return b.timed(
		func(clock clock) float64 { return clock(stack.Command("check", "--fail-on=warning", "--plan=saved")) },
		func(clock clock) float64 { return clock(b.terraform(stack.Stack, "plan", "-detailed-exitcode")) },
	)
}

func (b *bench) growth(small, large int) pair {
	const memoryLimitMB = 500
	var peakMB float64
	own := func(stack *lab.Stack) func() float64 {
		return func() float64 {
			seconds, megabytes := b.own(stack.Command("check", "--fail-on=warning"))
			peakMB = max(peakMB, megabytes)
			return seconds
		}
	}
	remark := func() string {
		return fmt.Sprintf("peak memory %.0f MB, under %d: %s",
			peakMB, memoryLimitMB, metOrMissed(peakMB < memoryLimitMB))
	}
	return pair{work: own(b.healthyStack(large).Stack), against: own(b.healthyStack(small).Stack), remark: remark}
}

func (b *bench) firstFrame() pair {
	stack := b.healthyStack(b.size(200)).With(lab.Env{"TERM": "xterm-256color"})
	return pair{
		work:    func() float64 { return b.untilText(stack.Command()) },
		against: func() float64 { return b.wall(b.terraform(stack, "version")) },
	}
}
