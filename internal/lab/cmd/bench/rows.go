package main

import (
	"fmt"

	"tfrepair/internal/lab"
)

const memoryLimitMB = 500

func rows(b *bench) []row {
	check := func(size, rounds int, target float64) row {
		n := b.size(size)
		return row{
			fmt.Sprint("check-", size), fmt.Sprintf("`check`, %d resources", n), "`terraform plan`",
			rounds, target, func() pair { return b.check(n) },
		}
	}
	fix := func(size, rounds int, speedUp float64) row {
		n := b.size(size)
		return row{
			fmt.Sprint("fix-", size), fmt.Sprintf("`--fix --allow review`, %d orphaned mounts", n),
			fmt.Sprintf("%d × `terraform import`", n),
			rounds, 1 / speedUp, func() pair { return b.fix(n) },
		}
	}
	small, large := b.size(2000), b.size(20000)
	return []row{
		check(2000, 9, 1.2),
		check(200, 9, 1.6),
		{
			"saved-plan", fmt.Sprintf("`check --plan`, %d resources", small), "`terraform plan`",
			3, 0.3, func() pair { return b.savedPlan(small) },
		},
		{"first-frame", "the app's first frame", "`terraform version`", 15, 1, b.firstFrame},
		fix(50, 3, 4),
		fix(200, 1, 12),
		{
			"growth", fmt.Sprintf("own CPU time of `check`, %d resources", large), fmt.Sprintf("the same, %d", small),
			1, 12, func() pair { return b.growth(small, large) },
		},
	}
}

func (b *bench) check(resources int) pair {
	stack := b.healthyStack(resources)
	return pair{
		work:    func() float64 { return b.wall(stack.Command("check", "--fail-on=warning")) },
		against: func() float64 { return b.wall(b.terraform(stack, "plan", "-detailed-exitcode")) },
	}
}

func (b *bench) savedPlan(resources int) pair {
	stack := b.healthyStack(resources)
	stack.Plan("-out=saved")
	p := b.check(resources)
	p.work = func() float64 { return b.wall(stack.Command("check", "--fail-on=warning", "--plan=saved")) }
	return p
}

func (b *bench) fix(mounts int) pair {
	stack := b.orphanedStack(mounts)
	fromScratch := func(adopt func() float64) func() float64 {
		return func() float64 {
			seconds := adopt()
			if got := len(stack.State().Instances); got != mounts {
				b.t.Fatalf("%d of %d mounts were adopted", got, mounts)
			}
			stack.Remove("terraform.tfstate")
			if stack.Exists("terraform.tfstate.backup") {
				stack.Remove("terraform.tfstate.backup")
			}
			return seconds
		}
	}
	return pair{
		work: fromScratch(func() float64 { return b.wall(stack.Command("--fix", "--allow=review")) }),
		against: fromScratch(func() (seconds float64) {
			for i := range mounts {
				seconds += b.wall(b.terraform(stack, "import", "vault_mount."+team(i), team(i)))
			}
			return seconds
		}),
	}
}

func (b *bench) growth(small, large int) pair {
	var peakMB float64
	own := func(stack *lab.Stack) func() float64 {
		return func() float64 {
			seconds, megabytes := b.own(stack.Command("check", "--fail-on=warning"))
			peakMB = max(peakMB, megabytes)
			return seconds
		}
	}
	return pair{own(b.healthyStack(large)), own(b.healthyStack(small)), func() string {
		return fmt.Sprintf("peak memory %.0f MB, under %d: %s",
			peakMB, memoryLimitMB, metOrMissed(peakMB < memoryLimitMB))
	}}
}

func (b *bench) firstFrame() pair {
	stack := b.healthyStack(b.size(200)).With(lab.Env{"TERM": "xterm-256color"})
	return pair{
		work:    func() float64 { return b.untilText(stack.Command()) },
		against: func() float64 { return b.wall(b.terraform(stack, "version")) },
	}
}
