package drift

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var errNoneChosen = errors.New("no attribute was chosen")

// A driftedObject is an object that the plan would change back, with the data that its fixes need.
type driftedObject struct {
	pass       *detect.Pass
	planned    *tfplan.Change
	attributes []driftedAttribute
	// conflicts lists the attributes in which an apply of this object would remove what another resource sets.
	conflicts []conflict
}

// all returns the fix that makes the same choice for every attribute.
func (o driftedObject) all(ctx context.Context, kind fix.Kind) (fix.Fix, error) {
	return o.compose(ctx, slices.Repeat([]fix.Kind{kind}, len(o.attributes)))
}

// compose makes the fix that carries out a choice for each attribute: the edits, and then the apply.
func (o driftedObject) compose(ctx context.Context, choices []fix.Kind) (fix.Fix, error) {
	if len(choices) != len(o.attributes) {
		return fix.Fix{}, errors.New("the list of drifted attributes has changed")
	}
	chosen := map[fix.Kind][]driftedAttribute{}
	for i, kind := range choices {
		chosen[kind] = append(chosen[kind], o.attributes[i])
	}
	kept, ignored, undone := chosen[fix.KindEdit], chosen[fix.KindIgnore], chosen[fix.KindApply]
	switch {
	case len(chosen[""]) == len(choices):
		return fix.Fix{}, errNoneChosen
	case len(undone) > 0 && len(chosen[""]) > 0:
		return fix.Fix{}, fmt.Errorf("an apply cannot skip %s", chosen[""][0].path)
	}
	settled := pathsOf(slices.Concat(kept, ignored, undone))
	offered := fix.Fix{
		Kind: fix.KindIgnore, Risk: fix.Review, Settles: fix.Diff{Address: o.planned.Address, Paths: settled},
	}
	if len(kept) > 0 {
		offered.Kind = fix.KindEdit
	}
	if len(kept)+len(ignored) > 0 {
		if err := o.addEdits(ctx, &offered, kept, ignored); err != nil {
			return fix.Fix{}, err
		}
	}
	if len(undone) > 0 {
		if err := o.addApply(&offered, pathsOf(undone)); err != nil {
			return fix.Fix{}, err
		}
	}
	return offered, nil
}

// addEdits keeps a live value by writing it to the configuration. If it cannot write the value, it ignores
// the attribute instead, but only if no other attribute would be ignored with it.
func (o driftedObject) addEdits(ctx context.Context, offered *fix.Fix, kept, ignored []driftedAttribute) error {
	for _, d := range slices.Concat(kept, ignored) {
		switch {
		case !detect.Satisfies(d.stored, d.configured):
			return fmt.Errorf("an edit would overwrite your own change to %s", d.path)
		case mirrors[d.path[0]] != "":
			return fmt.Errorf("%s comes from the provider's settings", d.path)
		}
	}
	edit := o.pass.EditBlock(o.planned.Address)
	var places []string
	unwritten := map[string]error{}
	for _, d := range kept {
		location, err := addrs.Location{}, detect.ErrSensitive
		if !d.live.IsWhollySensitive() {
			location, err = edit.Keep(ctx, o.planned, d.path)
		}
		if err != nil {
			ignored, unwritten[d.path.String()] = append(slices.Clip(ignored), d), err
		} else if !slices.Contains(places, location.String()) {
			places = append(places, location.String())
		}
	}
	meant := pathsOf(ignored)
	others := lists.Where(offered.Settles.Paths, func(path attr.Path) bool {
		return !slices.ContainsFunc(meant, path.Overlaps)
	})
	reach := ignoreAll(ctx, edit, o.planned, meant)
	for _, path := range meant {
		if why := unwritten[path.String()]; why != nil && reach.isWiderAt(path) {
			return fmt.Errorf("%s cannot be written, because %w, and Terraform cannot ignore only that attribute",
				path, why)
		} else if why != nil {
			offered.Caveats = append(offered.Caveats, fmt.Sprintf(
				"%s is ignored instead of written, because %s. No later change to it will be applied.", path, why))
		}
	}
	if i := slices.IndexFunc(others, reach.covers); i >= 0 {
		return fmt.Errorf("no entry of ignore_changes covers %s without also covering %s",
			detect.NameOrCount(meant), others[i])
	}
	var actions []string
	if len(places) > 0 {
		offered.ChangesNothingElse = true
		actions = append(actions, "write the live value at "+words.Few(places, 3))
	}
	if len(meant) > 0 {
		actions = append(actions, reach.describe(offered, edit, edit.Reach.Shared()))
	}
	offered.Title = words.Capitalised(actions[0])
	if len(kept) > 0 {
		offered.Title = "Keep the change: " + strings.Join(actions, " and ")
	}
	var err error
	offered.Steps, err = edit.Steps()
	return err
}

func (o driftedObject) addApply(offered *fix.Fix, undone []attr.Path) error {
	if len(o.conflicts) > 0 {
		return fmt.Errorf("an apply would also remove what %s sets; resolve that conflict first",
			o.conflicts[0].contributors[0])
	}
	title, action := "undo the change", o.planned.Action
	if len(offered.Steps) > 0 {
		title = "undo " + detect.NameOrCount(undone)
	}
	if own := ownEdits(o.planned, pathsOf(o.attributes)); len(own) > 0 {
		title += ", and apply your change to " + detect.NameOrCount(own)
	}
	switch {
	case action != tfplan.Replace:
	case o.forcesReplacement(undone):
		title, offered.Risk = title+", replacing the object", o.pass.RiskOfDestroying(o.planned)
	case o.forcesReplacement(pathsOf(o.attributes)):
		action = tfplan.Update // the attribute that forced the replacement is kept or ignored
	default:
		return errors.New("the plan replaces the object for another reason")
	}
	if len(offered.Steps) > 0 {
		title = offered.Title + "; " + title
	}
	offered.Kind, offered.Title = fix.KindApply, words.Capitalised(title)
	offered.Steps = append(offered.Steps, applying(o.planned.Address, action))
	return nil
}

func (o driftedObject) forcesReplacement(paths []attr.Path) bool {
	return o.planned.Action == tfplan.Replace && slices.ContainsFunc(o.planned.ReplacePaths, func(path attr.Path) bool {
		return slices.ContainsFunc(paths, path.Overlaps)
	})
}

// ownEdits lists the attributes that the plan changes and that did not drift.
func ownEdits(planned *tfplan.Change, drifted []attr.Path) []attr.Path {
	var own []attr.Path
	for _, d := range planned.Diff() {
		if len(d.Path) == 0 || mirrors[d.Path[0]] != "" {
			continue
		}
		if !detect.Satisfies(d.Before, d.After) && !slices.ContainsFunc(drifted, d.Path.Overlaps) {
			own = append(own, d.Path)
		}
	}
	return own
}

func applying(addr addrs.Address, action tfplan.Action) fix.Apply {
	return fix.Apply{Intents: []fix.Intent{{Address: addr, Actions: []tfplan.Action{action}}}}
}
