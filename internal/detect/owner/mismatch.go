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
	Doc: "The workspace, the variable file or the backend key is not the one that fits the rest.\n\n" +
		"It is found in three ways. A `root` block describes this directory and workspace, and the plan lacks its " +
		"variable files. Or most of the names that the plan would give its objects are those of another workspace or " +
		"scanned root. Or the plan renames and destroys objects, and another variable file gives exactly what the " +
		"state has.\n\n" +
		"Names can repeat in another account or on another server, so it is a warning where the other's provider " +
		"settings cannot be worked out. No import is offered, and while it is an error no other fix runs.",
	// With the wrong state in hand, all else that is found is a symptom.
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
	// lost and kept count the named objects of the state.
	lost, kept int
	destroys   bool
}

// isWholesale is true of a first apply, and of a plan that destroys and renames most of what has a name.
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

// namesOf returns what an object is called, the likeliest first. The names need not be unique.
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

// becomesSibling finds the workspace or root that holds most of what the plan would name.
func becomesSibling(ctx context.Context, pass *detect.Pass, r renaming) (detect.Finding, bool) {
	for _, sibling := range pass.Rivals(ctx).Read {
		held := heldBy(pass, sibling, r.taken)
		// One name that two roots share is a conflict over that object, which other rules report.
		if 2*len(held) <= len(r.taken) || sibling.Workspace == "" && len(held) == 1 {
			continue
		}
		same, known := reachesSamePlace(pass, sibling, pass.ProviderOf(held[0].Address))
		if known && !same {
			continue
		}
		f := detect.Finding{
			Summary: fmt.Sprintf("the plan would create in workspace %s what %s holds", pass.Workspace, sibling.Name),
			Evidence: detect.Listed(held, func(c *tfplan.Change) string {
				return fmt.Sprintf("%s would be %q, which it has", c.Address, namesOf(pass, c.Address, c.After())[0])
			}),
			Sides: detect.Sides{
				Config: "the names of " + sibling.Name, State: words.Count(len(pass.State.Managed()), "object"),
			},
			Advice: "Check this root's backend key and its variables. " +
				"Do not import: each object would have two owners.",
		}
		if r.lost == 0 {
			f.RestsOn = lists.Map(held, func(c *tfplan.Change) addrs.Address { return c.Address })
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
			f.Advice += " If the two are in different accounts or on different servers, all is well."
		}
		return f, true
	}
	return detect.Finding{}, false
}

func heldBy(pass *detect.Pass, sibling detect.OtherRoot, changes []*tfplan.Change) []*tfplan.Change {
	objects := map[[2]string][]attr.Value{}
	// What the sibling no longer declares is on its way here.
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
	neighbours, _ := pass.Neighbours() // without them, less is known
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
