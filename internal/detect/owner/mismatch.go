package owner

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var mismatchRule = detect.Rule{
	ID: "environment-mismatch", Title: "Wrong environment", Severity: detect.Error,
	Doc: "The workspace, the variable file and the backend key do not all belong to the same environment.\n\n" +
		"tfrepair reports this in three cases. In the first, a `root` block describes this directory and workspace, " +
		"but the plan was made without that block's variable files. In the second, most of the object names in the " +
		"plan are already in use in another workspace or scanned root. In the third, the plan renames and destroys " +
		"objects, and another variable file matches the state exactly.\n\n" +
		"The same names can exist in another account or on another server. The finding is therefore only a warning " +
		"if the provider settings of the other environment cannot be determined. No import is offered. While the " +
		"finding is an error, no other fix runs.",
	// If the state is the wrong one, every other finding is only a symptom.
	Precedes: detect.FamilySetup, BlocksRepairs: true,
	Run: mismatch,
}

func mismatch(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	renaming := renamingOf(pass)
	f, found := lacksVarFiles(pass, renaming)
	if !found && renaming.isWholesale() {
		f, found = becomesSibling(ctx, pass, renaming)
		if !found {
			f, found = otherVarFileFits(pass, renaming)
		}
	}
	if !found {
		return nil, nil
	}
	f.Subject = pass.Workspace
	if f.Severity != detect.Warning {
		f.Covers = lists.Map(pass.Plan.Active(), func(c *tfplan.Change) addrs.Address { return c.Address })
	}
	return []detect.Finding{f}, nil
}

// A renaming is what a plan does to the names of an environment's objects.
type renaming struct {
	// taken lists the changes that give an object a name that it did not have.
	taken []*tfplan.Change
	// lost and kept count the objects in the state that lose or keep their names.
	lost, kept int
	destroys   bool
}

// isWholesale is true for a first apply, and for a plan that destroys objects and renames most of the named ones.
func (r renaming) isWholesale() bool {
	return len(r.taken) > 0 && (r.lost+r.kept == 0 || r.destroys && r.lost >= r.kept)
}

func renamingOf(pass *detect.Pass) (r renaming) {
	r.destroys = slices.ContainsFunc(pass.Plan.Changes, func(c *tfplan.Change) bool { return c.Action.Destroys() })
	if pass.StateErr != nil || len(pass.State.Managed()) > 0 && !r.destroys {
		return r
	}
	for _, change := range pass.Plan.Changes {
		before, after := namesOf(pass, change.Address, change.Before()), namesOf(pass, change.Address, change.After())
		keeps := len(after) > 0 && slices.Contains(before, after[0]) &&
			detect.InSameScope(change.Before(), change.After())
		if len(after) > 0 && !keeps {
			r.taken = append(r.taken, change)
		}
		if keeps {
			r.kept++
		} else if len(before) > 0 {
			r.lost++
		}
	}
	return r
}

// namesOf returns an object's names, the most likely first. The names need not be unique.
func namesOf(pass *detect.Pass, addr addrs.Address, object attr.Value) []string {
	if addr.Data || object.IsNull() || detect.IsLogical(addr.Type) {
		return nil
	}
	if names := pass.UniqueNames(addr.Type, object); len(names) > 0 {
		return names
	}
	for _, name := range []string{"name", "bucket", "identifier", "path"} {
		if value := object.Get(name); value.Text() != "" && !value.IsSensitive() {
			return []string{value.Text()}
		}
	}
	return nil
}

// becomesSibling finds another workspace or root that already has most of the names that the plan would use.
func becomesSibling(ctx context.Context, pass *detect.Pass, r renaming) (detect.Finding, bool) {
	for _, sibling := range pass.Rivals(ctx).Read {
		held := heldBy(pass, sibling, r.taken)
		// If two roots share only one name, that is a conflict over one object, which other rules report.
		if 2*len(held) <= len(r.taken) || sibling.Workspace == "" && len(held) == 1 {
			continue
		}
		same, known := reachesSamePlace(pass, sibling, pass.ProviderOf(held[0].Address))
		if known && !same {
			continue
		}
		f := detect.Finding{
			Summary: fmt.Sprintf("the plan would create objects in workspace %s that %s already manages",
				pass.Workspace, sibling.Name),
			Evidence: detect.Listed(held, func(c *tfplan.Change) string {
				return fmt.Sprintf("%s would be named %q, which the other state already has",
					c.Address, namesOf(pass, c.Address, c.After())[0])
			}),
			Sides: detect.Sides{
				Config: "the names of " + sibling.Name, State: words.Count(len(pass.State.Managed()), "object"),
			},
			Advice: "Check this root's backend key and its variables. " +
				"Do not import: each object would have two owners.",
		}
		if r.lost == 0 {
			f.AssumesNew = lists.Map(held, func(c *tfplan.Change) addrs.Address { return c.Address })
		}
		if sibling.Workspace != "" {
			f.Advice = fmt.Sprintf(
				"If you meant workspace %s, run `%s`. Do not import: each object would have two owners.",
				sibling.Workspace, fix.Shell(pass.Engine.Command(), "workspace", "select", sibling.Workspace))
		}
		if r.lost > 0 {
			f.Summary = fmt.Sprintf("the variables would turn workspace %s into %s", pass.Workspace, sibling.Name)
		}
		file := fittingVarFile(pass)
		if file != "" {
			f.Advice += " For this state, use --var-file " + file + "."
		}
		if !known && file == "" && !pass.UsesVarFileOf(sibling.Workspace) {
			f.Severity = detect.Warning
			f.Advice += " If the two environments are in different accounts or on different servers, " +
				"you can ignore this."
		}
		return f, true
	}
	return detect.Finding{}, false
}

func heldBy(pass *detect.Pass, sibling detect.OtherRoot, changes []*tfplan.Change) []*tfplan.Change {
	objects := map[[2]string][]attr.Value{}
	// An object that the sibling no longer declares is being moved to this root.
	types := lists.Set(lists.Map(changes, func(c *tfplan.Change) string { return c.Address.Type }))
	leaving := lists.Set(sibling.Gap(func(resourceType string) bool { return types[resourceType] }).Undeclared)
	for _, object := range sibling.State.Managed() {
		if leaving[object.Address] {
			continue
		}
		for _, name := range namesOf(pass, object.Address, object.Attributes()) {
			key := [2]string{object.Address.Type, name}
			objects[key] = append(objects[key], object.Attributes())
		}
	}
	return lists.Where(changes, func(c *tfplan.Change) bool {
		return slices.ContainsFunc(objects[[2]string{c.Address.Type, namesOf(pass, c.Address, c.After())[0]}],
			func(stored attr.Value) bool { return detect.InSameScope(stored, c.After()) })
	})
}

// reachesSamePlace compares a provider's settings here with those that a sibling is planned with.
func reachesSamePlace(pass *detect.Pass, sibling detect.OtherRoot, provider addrs.ProviderConfig) (same, known bool) {
	compare := func(theirs *terraform.Snapshot) (same, known bool) {
		own, other := pass.Provider(provider).Settings, theirs.Provider(provider).Settings
		return detect.Equivalent(own, other), !own.HasUnknown() && !other.HasUnknown()
	}
	neighbours, _ := pass.Neighbours() // without them, the settings may stay unknown
	for _, neighbour := range neighbours.Roots {
		describes := neighbour.Dir == pass.Dir && neighbour.Workspace == sibling.Workspace
		if describes || sibling.Workspace == "" && neighbour.Name == sibling.Name {
			return compare(neighbour.Snapshot)
		}
	}
	theirs, err := pass.Under(sibling.Workspace, pass.Inputs)
	if sibling.Workspace == "" || err != nil {
		return false, false
	}
	same, known = compare(theirs)
	// The variables that the other workspace is given are not known.
	if plain, err := pass.Under(sibling.Workspace, nil); same && err == nil {
		known, _ = compare(plain)
	}
	return same, known
}
