package detect

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

// Ignore adds a whole argument, or a path that forces a replacement, to ignore_changes. Such a path
// never leads into a set. For any other path, use IgnoreNarrowest.
func (e *BlockEdit) Ignore(object attr.Value, path attr.Path) {
	steps := slices.Clone(path)
	for i := 1; i < len(path); i++ {
		switch {
		case object.Get(path[:i]...).Kind() == attr.KindList:
			steps[i] = "[" + path[i] + "]"
		case object.Get(path[:i-1]...).Kind() == attr.KindList:
			steps[i] = "." + path[i]
		default:
			steps[i] = "[" + hcledit.Quote(path[i]) + "]"
		}
	}
	e.addIgnored(strings.Join(steps, ""))
}

func (e *BlockEdit) addIgnored(entry string) {
	if !slices.Contains(e.ignored, entry) {
		e.ignored = append(e.ignored, entry)
	}
}

// Ignored returns the entries that the edit adds to ignore_changes.
func (e *BlockEdit) Ignored() []string { return e.ignored }

// IgnoreNarrowest adds to ignore_changes the narrowest entry that Terraform accepts for a path, and returns the path
// that the entry covers. The result is shorter if the path leads into a set, because a set cannot be indexed.
func (e *BlockEdit) IgnoreNarrowest(ctx context.Context, change *tfplan.Change, path attr.Path) attr.Path {
	var shape *terraform.Shape
	if e.resource != nil && (len(path) > 2 || len(path) == 2 && len(e.resource.Blocks[path[0]]) > 0) {
		shape = e.pass.ShapeOf(ctx, change)
	}
	entry, covered := spellIgnored(change.Before(), shape, path)
	if shape == nil && e.resource != nil && len(e.resource.Blocks[path[0]]) > 0 {
		entry, covered = path[0], path[:1]
	}
	e.addIgnored(entry)
	return covered
}

// spellIgnored returns the ignore_changes entry for the longest prefix of a path that is certain to be valid. A
// map key needs brackets, because Terraform accepts tags.Name but then ignores nothing.
func spellIgnored(object attr.Value, shape *terraform.Shape, path attr.Path) (entry string, covered attr.Path) {
	entry, shape = path[0], shape.Part(path[0])
	for i := 1; i < len(path); i++ {
		step, isList := path[i], object.Get(path[:i]...).Kind() == attr.KindList
		switch {
		case isList && shape.Is(terraform.NestingList):
			entry, shape = entry+"["+step+"]", &terraform.Shape{Nesting: terraform.NestingObject, Parts: shape.Parts}
		case isList && shape.Is(terraform.NestingDynamic):
			entry += "[" + step + "]"
		case isList:
			return entry, path[:i]
		case shape.Is(terraform.NestingObject):
			entry, shape = entry+"."+step, shape.Part(step)
		case shape.Is(terraform.NestingDynamic) && hclsyntax.ValidIdentifier(step):
			entry += "." + step
		default:
			// Terraform looks at a key only if it is the last step.
			return entry + "[" + hcledit.Quote(step) + "]", path[:i+1]
		}
	}
	return entry, path
}

// AlsoIgnored lists the planned settings that are under the covered path but outside the meant paths. If a meant
// path is a list of blocks, the result has the blocks of that list that have not changed.
func AlsoIgnored(change *tfplan.Change, covered attr.Path, meant []attr.Path) []attr.Path {
	planned := change.After().Get(covered...)
	var also []attr.Path
	inside := func(step string) attr.Path { return append(slices.Clip(covered), step) }
	switch isMeant := slices.ContainsFunc(meant, func(path attr.Path) bool { return path.Contains(covered) }); {
	case isMeant && slices.ContainsFunc(planned.Items(), isObject):
		_, went := CameAndWent(planned, change.Before().Get(covered...))
		for i := range planned.Items() {
			if !slices.Contains(went, i) {
				also = append(also, inside(strconv.Itoa(i)))
			}
		}
	case isMeant, planned.IsZero():
	case !slices.ContainsFunc(meant, covered.Contains), planned.IsWhollySensitive():
		also = append(also, covered)
	default:
		for i := range planned.Items() {
			also = append(also, AlsoIgnored(change, inside(strconv.Itoa(i)), meant)...)
		}
		for _, key := range planned.Keys() {
			also = append(also, AlsoIgnored(change, inside(key), meant)...)
		}
	}
	return also
}
