package main

import (
	"fmt"
	"strings"

	"tfrepair/internal/lab"
)

func memoryRows(b *bench) []row {
	const limitMB = 300
	megabytes := max(1, 50/b.shrink)
	return []row{{
		"memory", fmt.Sprintf("own peak memory of `check`, %d MB of state", megabytes), "the limit",
		1, 1, func() pair {
			stack := b.largeStack(megabytes * 1e6)
			return pair{
				work: func() float64 {
					_, peak := b.own(stack.Command("check", "--fail-on=warning"))
					return peak
				},
				against: func() float64 { return limitMB },
				format:  "%.0f MB",
				remark: func() string {
					return fmt.Sprintf("the plan has %d MB", len(stack.Read("plan.json"))/1e6)
				},
			}
		},
	}}
}

// largeBlock has ten instances of thirty values each. A third of the values are sensitive, and all differ.
const largeBlock = `resource "terraform_data" "team-0" {
  count = 10
  triggers_replace = { for i in range(30) :
    "key${i}" => [for v in ["${sha512("${count.index} ${i}")}-team-0"] : i % 3 == 0 ? sensitive(v) : v][0]
  }
}
`

// largeStack returns a stack whose state has about this many bytes, with one create pending.
// Terraform would take very long to plan it, so a script replays the multiplied plan of one team.
func (b *bench) largeStack(bytes int) *lab.Stack {
	const pending = `resource "terraform_data" "new" {}` + "\n"
	stack := lab.NewStack(b.t, lab.Main(largeBlock))
	stack.Apply()
	stack.Write("pending.tf", pending)
	stack.Write("events.json", stack.Plan("-out=plan.zip").Stdout)
	state, plan := stack.Read("terraform.tfstate"), stack.Terraform("show", "-json", "plan.zip").WantExit(0).Stdout

	teams := bytes / len(state)
	rename := func(i int) *strings.Replacer { return strings.NewReplacer(team(0), team(i)) }
	var config strings.Builder
	for i := range teams {
		config.WriteString(rename(i).Replace(largeBlock))
	}
	for _, path := range []string{
		"resource_changes", "planned_values.root_module.resources", "prior_state.values.root_module.resources",
		"configuration.root_module.resources",
	} {
		plan = b.multiply(plan, strings.Split(path, "."), teams, rename)
	}
	stack.Write("main.tf", config.String())
	stack.Write("terraform.tfstate", b.indent(b.multiply(state, []string{"resources"}, teams, rename)))
	stack.Write("plan.json", plan)
	stack.Intercept(`case $1 in
plan) for word; do case $word in -out=*) cp plan.zip "${word#-out=}";; esac; done; exec cat events.json;;
show) exec cat plan.json;;
state) exec cat terraform.tfstate;;
esac`)
	return stack
}
