package ui

import (
	"strings"

	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A planNode is a module of the plan's tree, or one change.
type planNode struct {
	name   string // inside its module
	depth  int
	parent *planNode
	place  int // among its parent's children

	change *repair.PlannedChange // nil for a module
	words  string                // what a search looks in, in lower case

	module   addrs.Module
	children []*planNode
	closed   bool
	found    map[tfplan.Action]int // the changes below it that the search has found
}

// planTree returns the root module, with the changes below it. titles has the title of each finding, by ID.
func planTree(plan *repair.Plan, titles map[string]string) *planNode {
	top := &planNode{name: "root module", depth: -1}
	modules := map[addrs.Module]*planNode{"": top}
	var moduleAt func(addrs.Module) *planNode
	moduleAt = func(m addrs.Module) *planNode {
		if modules[m] == nil {
			calls := m.Calls()
			last := max(0, len(calls)-1)
			parent := moduleAt(addrs.ModuleOf(calls[:last]))
			modules[m] = parent.addChild(&planNode{name: string(addrs.ModuleOf(calls[last:])), module: m})
		}
		return modules[m]
	}
	for i := range plan.Changes {
		change := &plan.Changes[i]
		local := change.Address
		local.Module = ""
		moduleAt(change.Address.Module).addChild(
			&planNode{name: local.String(), change: change, words: searchWords(change, titles)})
	}
	return top
}

func (n *planNode) addChild(child *planNode) *planNode {
	child.parent, child.depth, child.place = n, n.depth+1, len(n.children)
	n.children = append(n.children, child)
	return child
}

func searchWords(change *repair.PlannedChange, titles map[string]string) string {
	fields := []string{change.Address.String(), actionOf(change)}
	if change.Action.Destroys() {
		fields = append(fields, "destroy")
	}
	for _, a := range change.Attributes {
		fields = append(fields, a.Name, a.Before, a.After)
	}
	for _, id := range change.Findings {
		fields = append(fields, titles[id])
	}
	return strings.ToLower(strings.Join(fields, " "))
}

// appendRows adds the changes below a module that match every word, with their modules, and counts those changes.
func (n *planNode) appendRows(rows []*planNode, words []string) []*planNode {
	n.found = map[tfplan.Action]int{}
	for _, child := range n.children {
		if child.change != nil {
			if containsAll(child.words, words) {
				rows = append(rows, child)
				n.found[child.change.Action]++
			}
			continue
		}
		start := len(rows)
		rows = child.appendRows(append(rows, child), words)
		for action, count := range child.found {
			n.found[action] += count
		}
		if len(child.found) == 0 {
			rows = rows[:start]
		} else if child.closed {
			rows = rows[:start+1]
		}
	}
	return rows
}

// fold closes or opens every module below.
func (n *planNode) fold(closed bool) {
	for _, child := range n.children {
		child.closed = closed
		child.fold(closed)
	}
}

// actionOf says all that happens to an object, as in "move from a.b, update".
func actionOf(change *repair.PlannedChange) string {
	var actions []string
	if change.Importing {
		actions = append(actions, "import")
	}
	if !change.MovedFrom.IsZero() {
		actions = append(actions, "move from "+change.MovedFrom.String())
	}
	if !change.Action.Idle() {
		actions = append(actions, string(change.Action))
	}
	if change.Deposed != "" {
		return strings.Join(actions, ", ") + " the deposed object " + change.Deposed
	}
	return strings.Join(actions, ", ")
}
