package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// A leftover is a dependency that the state has, and the configuration does not.
type leftover struct {
	// objects are the instances of one block that have the dependency.
	objects []*tfstate.Object
	on      addrs.Address
	// reversed is set if the dependency now also goes the other way.
	reversed bool
}

// amongDestroys explains a cycle that includes a destroy. Each release of the engine orders destroys
// differently, so a speculative plan without the leftover decides whether the leftover is the cause.
func (c cycle) amongDestroys(ctx context.Context, pass *detect.Pass) (detect.Finding, error) {
	for _, suspects := range attempts(c.leftovers(pass)) {
		broken, err := c.endsWithout(ctx, pass, suspects)
		if err != nil {
			return detect.Finding{}, err
		}
		if broken {
			return c.leftoverFinding(pass, suspects), nil
		}
	}
	return c.inOneApply(pass), nil
}

func (c cycle) leftovers(pass *detect.Pass) []leftover {
	var objects []*tfstate.Object
	for _, v := range c {
		for _, object := range pass.State.Instance(storedAddress(pass, v.instance)) {
			if object.Deposed == v.deposed && !slices.Contains(objects, object) {
				objects = append(objects, object)
			}
		}
	}
	inside := c.nodes()
	var found []leftover
	for _, group := range lists.GroupBy(objects, func(o *tfstate.Object) addrs.Address { return o.Address.Block() }) {
		block := group[0].Address.Block()
		configured := pass.Upstream(eval.Node{Resource: block})
		for _, on := range dependenciesOf(group) {
			if !inside[eval.Node{Resource: on}] || configured[on] {
				continue
			}
			reversed := pass.Upstream(eval.Node{Resource: on})[block] || slices.ContainsFunc(objects,
				func(o *tfstate.Object) bool { return o.Address.Block() == on && dependsOn(o, block) })
			dependents := lists.Where(group, func(o *tfstate.Object) bool { return dependsOn(o, on) })
			found = append(found, leftover{dependents, on, reversed})
		}
	}
	return found
}

// storedAddress returns where the state has an instance that the plan may have moved.
func storedAddress(pass *detect.Pass, addr addrs.Address) addrs.Address {
	if change := pass.Plan.Change(addr); change != nil && !change.MovedFrom.IsZero() {
		return change.MovedFrom
	}
	return addr
}

func dependsOn(o *tfstate.Object, block addrs.Address) bool {
	return slices.Contains(o.Dependencies, block.String())
}

func dependenciesOf(objects []*tfstate.Object) []addrs.Address {
	var blocks []addrs.Address
	for _, object := range objects {
		for _, text := range object.Dependencies {
			if block, err := addrs.ParseAddress(text); err == nil {
				blocks = append(blocks, block)
			}
		}
	}
	slices.SortFunc(blocks, addrs.Address.Compare)
	return slices.Compact(blocks)
}

// maxAlone bounds the plans that try one leftover each.
const maxAlone = 3

// attempts lists the sets of leftovers to try. The smallest sets come first, because
// each removed dependency loses an ordering between two objects.
func attempts(all []leftover) [][]leftover {
	reversed := lists.Where(all, func(l leftover) bool { return l.reversed })
	ranked := slices.Concat(reversed, lists.Where(all, func(l leftover) bool { return !l.reversed }))
	sets := slices.Collect(slices.Chunk(ranked[:min(len(ranked), maxAlone)], 1))
	if len(reversed) > 1 {
		sets = append(sets, reversed)
	}
	if len(all) > max(1, len(reversed)) {
		sets = append(sets, ranked)
	}
	return sets
}

func (c cycle) endsWithout(ctx context.Context, pass *detect.Pass, leftovers []leftover) (bool, error) {
	editor, err := pass.State.Edit()
	if err != nil {
		return false, err
	}
	for _, patch := range patchesOf(leftovers) {
		if err := editor.Patch(patch.Address, patch.Corrections...); err != nil {
			return false, err
		}
	}
	state, err := editor.State()
	if err != nil {
		return false, err
	}
	plan, err := pass.Speculate(ctx, terraform.PlanRequest{Overlay: terraform.Overlay{State: state}})
	if err != nil {
		return false, fmt.Errorf("planning without a stored dependency: %w", err)
	}
	// Any other error may have ended the plan before the engine looked for cycles.
	for _, d := range plan.Diagnostics.Errors() {
		if left := cyclesIn(d); len(left) == 0 || slices.ContainsFunc(left, c.overlaps) {
			return false, nil
		}
	}
	return true, nil
}

func patchesOf(leftovers []leftover) []fix.Patch {
	var objects []*tfstate.Object
	dropped := map[*tfstate.Object][]string{}
	for _, l := range leftovers {
		for _, object := range l.objects {
			if dropped[object] == nil {
				objects = append(objects, object)
			}
			dropped[object] = append(dropped[object], l.on.String())
		}
	}
	byInstance := lists.GroupBy(objects, func(o *tfstate.Object) addrs.Address { return o.Address })
	return lists.Map(byInstance, func(instance []*tfstate.Object) fix.Patch {
		return fix.Patch{Address: instance[0].Address, Corrections: lists.Map(instance,
			func(o *tfstate.Object) tfstate.Correction { return o.WithoutDependencies(dropped[o]...) })}
	})
}

func (c cycle) leftoverFinding(pass *detect.Pass, leftovers []leftover) detect.Finding {
	dependent, on := leftovers[0].objects[0].Address, leftovers[0].on
	f := detect.Finding{
		Subject: dependent.String(), Location: cmp.Or(pass.Config.Location(dependent), pass.Config.Location(on)),
		Title: "Cycle in the state",
		Summary: fmt.Sprintf("the state still says that %s depends on %s, which causes a cycle, so the plan fails",
			dependent, on),
		Sides: detect.Sides{Config: "no such dependency", State: "depends on " + on.String()},
		Evidence: detect.Listed(leftovers, func(l leftover) string {
			return fmt.Sprintf("the dependency of %s on %s is left over in the state, and is not in the configuration",
				words.Few(words.Of(tfstate.Addresses(l.objects)), maxInSummary), l.on)
		}),
		Advice: fmt.Sprintf("The two fixes give different orders. If %s must be destroyed before %s is changed, "+
			"use `apply`.", dependent, on),
	}
	for _, edge := range pass.Edges(eval.Node{Resource: on}) {
		if edge.To.Resource == dependent.Block() {
			f.Evidence = append(f.Evidence, "now "+describeEdge(edge))
			break
		}
	}
	f.Evidence = append(f.Evidence, "the cycle contains "+words.Few(c.names(), detect.MaxListed),
		"a plan without the leftover dependency has no such cycle")
	patches := patchesOf(leftovers)
	f.Fixes = append([]fix.Fix{{
		Kind: fix.KindPatch, Risk: fix.Review, Title: "Remove the old dependency from the state",
		Steps: lists.Map(patches, func(patch fix.Patch) fix.Step { return patch }),
		Afterwards: fmt.Sprintf("The next apply may change or destroy %s while the old %s still exists.",
			on, dependent),
	}}, destroyFirst(pass, lists.Map(patches, func(patch fix.Patch) addrs.Address { return patch.Address }))...)
	if len(f.Fixes) == 1 {
		f.Advice = ""
	}
	explainCreateFirst(pass, leftovers[0], &f)
	return f
}

// explainCreateFirst adds why an old dependency can close a cycle although no
// dependency was reversed. A resource block passes create_before_destroy on to its
// dependencies, but an entry that is only in the state does not.
func explainCreateFirst(pass *detect.Pass, l leftover, f *detect.Finding) {
	destroysFirst := func(c *tfplan.Change) bool {
		return c.Address.Block() == l.on && c.Action == tfplan.Replace && !c.CreateFirst
	}
	if l.reversed || !l.objects[0].CreateFirst || !slices.ContainsFunc(pass.Plan.Changes, destroysFirst) {
		return
	}
	f.Evidence = append(f.Evidence, fmt.Sprintf(
		"the state has create_before_destroy for %s, and %s is now replaced without that setting",
		l.objects[0].Address, l.on))
	f.Advice = strings.TrimSpace(fmt.Sprintf(
		"%s\nTo keep the old order in one apply, give %s create_before_destroy until that apply is done.",
		f.Advice, l.on))
}
