package main

import (
	"fmt"
	"strings"

	"tfrepair/internal/lab"
)

func orphanRows(b *bench) []row {
	fix := func(size int, speedUp float64) row {
		n := b.size(size)
		return row{
			fmt.Sprint("fix-", size), fmt.Sprintf("`--fix --allow review`, %d orphaned mounts", n),
			fmt.Sprintf("%d × `terraform import`", n),
			1, 1 / speedUp, func() pair { return b.adoptOrphans(n) },
		}
	}
	return []row{fix(50, 4), fix(200, 12)}
}

func (b *bench) adoptOrphans(mounts int) pair {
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

func (b *bench) orphanedStack(mounts int) *lab.Stack {
	vault := lab.StartVault(b.t)
	var config strings.Builder
	for i := range mounts {
		vault.Write("sys/mounts/"+team(i), lab.Data{"type": "kv"})
		config.WriteString(mountBlock(team(i)))
	}
	return b.newStack(lab.Main(config.String()), vault)
}
