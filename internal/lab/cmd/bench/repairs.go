package main

import (
	"fmt"
	"time"

	"tfrepair/internal/lab"
)

const latency = 50 * time.Millisecond

// A breakage breaks the mount of one team. A fix of the given kind repairs it.
type breakage struct {
	name, kind string
	apply      func(stack *vaultStack, team string)
}

var breakages = []breakage{
	{"import", "import", func(stack *vaultStack, team string) {
		stack.vault.Write("sys/mounts/more-"+team, lab.Data{"type": "kv"})
		stack.Write("more-"+team+".tf", mountBlock("more-"+team))
	}},
	{"state-rm", "import", func(stack *vaultStack, team string) {
		stack.Terraform("state", "rm", "vault_mount."+team).WantExit(0)
	}},
	{"drift", "apply", func(stack *vaultStack, team string) {
		stack.vault.Write("sys/mounts/"+team+"/tune", lab.Data{"description": "changed by hand"})
	}},
	{"rename", "edit", func(stack *vaultStack, team string) {
		stack.Replace("main.tf", `"vault_mount" "`+team+`"`, `"vault_mount" "new_`+team+`"`)
	}},
}

func repairRows(b *bench) (rows []row) {
	few, many := b.size(300), b.size(2000)
	for _, breakage := range breakages {
		rows = append(rows, row{
			"calls-" + breakage.name, fmt.Sprintf("`--fix` of one %s among %d resources", breakage.name, few),
			"the calls of one plan", 1, 1.2, func() pair { return b.repairCalls(few, breakage) },
		})
	}
	for _, breakage := range breakages {
		rows = append(rows, row{
			"latency-" + breakage.name,
			fmt.Sprintf("`--fix` of one %s among %d resources, %v of latency", breakage.name, many, latency),
			"`terraform plan`", 1, 1.6, func() pair { return b.repairTime(many, breakage) },
		})
	}
	return rows
}

// repairCalls counts the requests that reach Vault, from the provider and from tfrepair itself.
func (b *bench) repairCalls(resources int, breakage breakage) pair {
	proxy, p := b.repair(resources, breakage)
	counting := func(run func() float64) func() float64 {
		return func() float64 {
			proxy.Clear()
			run()
			return float64(len(proxy.Requests("*")))
		}
	}
	return pair{work: counting(p.work), against: counting(p.against), format: "%.0f calls"}
}

func (b *bench) repairTime(resources int, breakage breakage) pair {
	proxy, p := b.repair(resources, breakage)
	proxy.On("*", func(lab.Request) { time.Sleep(latency) })
	return p
}

// repair times a fix and a plan that reach Vault through a proxy. Each fix is
// of another team, and leaves the stack healthy for the next measurement.
func (b *bench) repair(resources int, breakage breakage) (*lab.Proxy, pair) {
	stack := b.healthyStack(resources)
	proxy := stack.vault.Proxy()
	proxied := stack.With(lab.Env{"VAULT_ADDR": proxy.URL})
	return proxy, b.timed(
		func(clock clock) float64 {
			stack.broken++
			breakage.apply(stack, team(stack.broken))
			// With this flag, a finding that was not repaired makes the command fail.
			return clock(proxied.Command("--fix", "--allow=review", "--use="+breakage.kind, "--fail-on=warning"))
		},
		func(clock clock) float64 { return clock(b.terraform(proxied, "plan", "-detailed-exitcode")) },
	)
}
