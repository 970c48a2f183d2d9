package resource

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// An axis is one index in an address: the index of the resource's count, or of the count of an enclosing module.
type axis struct {
	// first is the address with 0 for that index.
	first addrs.Address
	// depth counts the module calls before the index.
	depth int
}

// axesOf returns the indexes in an address.
func axesOf(addr addrs.Address) map[axis]int {
	var axes map[axis]int
	for depth, key := range keysByDepth(addr) {
		if index, err := strconv.Atoi(strings.Trim(string(key), "[]")); err == nil {
			if axes == nil {
				axes = map[axis]int{}
			}
			axes[axis{axis{addr, depth}.at(0), depth}] = index
		}
	}
	return axes
}

func (a axis) at(index int) addrs.Address {
	addr, calls := a.first, a.first.Module.Calls()
	if a.depth == len(calls) {
		addr.Key = addrs.IntKey(index)
		return addr
	}
	calls[a.depth].Key = addrs.IntKey(index)
	addr.Module = addrs.ModuleOf(calls)
	return addr
}

// counted returns the address and the block of the resource or module call that has the count.
func (a axis) counted(config *tfconfig.Config) (string, *tfconfig.Body) {
	calls := a.first.Module.Calls()
	if a.depth == len(calls) {
		return a.first.Resource().String(), cmp.Or(config.Resource(a.first), &tfconfig.Resource{}).Body
	}
	caller, name := addrs.ModuleOf(calls[:a.depth]), calls[a.depth].Name
	return string(caller.Child(name, "")), cmp.Or(config.Module(caller), &tfconfig.Module{}).Calls[name]
}

// A column is the instances of one block whose addresses differ only in one index.
type column struct {
	axis
	// before has the instances that are in the state, and after has the instances that are declared.
	before, after map[int]*tfplan.Change
	// sources is filled in by takesFrom.
	sources map[axis]bool
}

// columnsOf returns the plan's columns, those of the outermost counts first.
func columnsOf(plan *tfplan.Plan) []*column {
	var columns []*column
	byAxis := map[axis]*column{}
	for _, change := range plan.Changes {
		if change.Address.Data || change.Deposed != "" || change.Importing {
			continue
		}
		for a, index := range axesOf(change.Address) {
			if byAxis[a] == nil {
				byAxis[a] = &column{axis: a, before: map[int]*tfplan.Change{}, after: map[int]*tfplan.Change{}}
				columns = append(columns, byAxis[a])
			}
			if change.Action != tfplan.Create {
				byAxis[a].before[index] = change
			}
			if change.Action != tfplan.Delete && change.Action != tfplan.Forget {
				byAxis[a].after[index] = change
			}
		}
	}
	slices.SortFunc(columns, func(a, b *column) int { return cmp.Or(a.depth-b.depth, a.first.Compare(b.first)) })
	return columns
}

func indexesOf[T any](byIndex map[int]T) []int { return slices.Sorted(maps.Keys(byIndex)) }

func (c *column) changes() []*tfplan.Change {
	all := maps.Clone(c.before)
	maps.Copy(all, c.after)
	return lists.Map(indexesOf(all), func(i int) *tfplan.Change { return all[i] })
}

func (c *column) has(actions ...tfplan.Action) bool {
	return slices.ContainsFunc(c.changes(), func(change *tfplan.Change) bool {
		return slices.Contains(actions, change.Action)
	})
}

// takesFrom returns the columns whose instances this column uses index by index, and the arguments that receive
// those values. It checks only the last instance, and assumes that the others are the same.
func (c *column) takesFrom(pass *detect.Pass) (sources map[axis]bool, arguments map[string]bool) {
	sources, arguments = map[axis]bool{}, map[string]bool{}
	if len(c.after) == 0 {
		return sources, arguments
	}
	last := slices.Max(indexesOf(c.after))
	var whole []axis
	for _, flow := range pass.Configured(c.at(last)).Flows {
		for a, index := range axesOf(flow.From) {
			if index != last {
				whole = append(whole, a)
			} else if !flow.From.Data {
				sources[a], arguments[flow.Argument[0]] = true, true
			}
		}
	}
	for _, a := range whole {
		delete(sources, a)
	}
	return sources, arguments
}

// isTiedTo reports whether the instances of two columns belong together index by index.
func (c *column) isTiedTo(pass *detect.Pass, other *column) bool {
	own, _ := c.counted(pass.Config)
	if theirs, _ := other.counted(pass.Config); own == theirs {
		return true
	}
	if !c.hasIndexesOf(other) {
		return false
	}
	for _, each := range []*column{c, other} {
		if each.sources == nil {
			each.sources, _ = each.takesFrom(pass)
		}
	}
	return c.sources[other.axis] || other.sources[c.axis]
}

// hasIndexesOf compares only what is declared, since a failed apply may have made or destroyed some of the objects.
func (c *column) hasIndexesOf(other *column) bool {
	whatever := func(_, _ *tfplan.Change) bool { return true }
	return len(c.before) > 0 && maps.EqualFunc(c.after, other.after, whatever)
}

// looksUpByIndex reports whether a block picks an item of a list with count.index.
// One that only calculates with it, as "node-${count.index + 1}" does, has no list to shift.
func looksUpByIndex(body *tfconfig.Body) bool {
	if body == nil {
		return false
	}
	for _, argument := range body.Arguments {
		if picksByIndex(argument.Expr) {
			return true
		}
	}
	for _, blocks := range body.Blocks {
		if slices.ContainsFunc(blocks, looksUpByIndex) {
			return true
		}
	}
	return false
}

func picksByIndex(expr hcl.Expression) (picks bool) {
	native, ok := expr.(hclsyntax.Expression)
	if !ok {
		return usesIndex(expr)
	}
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.IndexExpr:
			picks = picks || usesIndex(node.Key)
		case *hclsyntax.FunctionCallExpr:
			picks = picks || (node.Name == "element" || node.Name == "lookup") && usesIndex(node)
		}
		return nil
	})
	return picks
}

func usesIndex(expr hcl.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool { return t.RootName() == "count" })
}
