package main

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"

	"tfrepair/internal/lab"
)

func memoryRows(b *bench) []row {
	megabytes := max(1, 50/b.shrink)
	memory := func(name, plan string, tainted bool) row {
		return row{
			name, fmt.Sprintf("own peak memory of `check`, %d MB of state, %s", megabytes, plan), "the limit",
			1, 1, func() pair { return b.peakMemory(b.largeStack(megabytes*1e6, tainted)) },
		}
	}
	return []row{memory("memory-pending", "one finding", true), memory("memory-unchanged", "nothing pending", false)}
}

func (b *bench) peakMemory(stack *lab.Stack) pair {
	const limitMB = 300
	return pair{
		work: func() float64 {
			_, peak := b.own(stack.Command("check", "--fail-on=never"))
			return peak
		},
		against: func() float64 { return limitMB },
		format:  "%.0f MB",
		remark:  func() string { return fmt.Sprintf("the plan's JSON has %d MB", len(stack.Read("plan.json"))/1e6) },
	}
}

// largeBlock has ten instances of thirty values each. A third of the values are sensitive, and all differ.
const largeBlock = `resource "terraform_data" "team-0" {
  count = 10
  triggers_replace = { for i in range(30) :
    "key${i}" => [
      for v in ["${sha512("${count.index} ${i}")}-team-0-${sha512("${i} ${count.index}")}"] :
      i % 3 == 0 ? sensitive(v) : v
    ][0]
  }
}
`

// largeStack returns a stack whose state has about this many bytes. A tainted resource gives it a
// finding, for which tfrepair has to collect every secret. Terraform would take very long to plan
// the stack, so a script replays the multiplied plan of one team.
func (b *bench) largeStack(bytes int, tainted bool) *lab.Stack {
	stack := lab.NewStack(b.t, lab.Files{"main.tf": largeBlock, "single.tf": `resource "terraform_data" "single" {}`})
	stack.Apply()
	if tainted {
		stack.Terraform("taint", "terraform_data.single").WantExit(0)
	}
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
	state = b.indent(b.multiply(state, []string{"resources"}, teams, rename))
	stack.Write("terraform.tfstate", state)
	stack.Write("plan.zip", b.planFile(state))
	stack.Write("plan.json", plan)
	stack.Intercept(`case $1 in
plan) for word; do case $word in -out=*) cp plan.zip "${word#-out=}";; esac; done; exec cat events.json;;
show) exec cat plan.json;;
state) exec cat terraform.tfstate;;
esac`)
	return stack
}

// planFile returns the only part of a saved plan that tfrepair reads itself.
func (b *bench) planFile(state string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	entry, err := archive.Create("tfstate")
	b.must(err)
	_, err = io.WriteString(entry, state)
	b.must(err)
	b.must(archive.Close())
	return file.String()
}
