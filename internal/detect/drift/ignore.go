package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// An ignoreReach is the set of attributes that Terraform stops managing because of new ignore_changes entries.
type ignoreReach struct {
	covered []attr.Path
	// wider lists the entries that cover more than was intended. also lists the extra settings that they cover.
	wider []attr.Path
	also  []string
}

// ignoreAll adds the narrowest entries that cover the paths.
func ignoreAll(ctx context.Context, edit *detect.BlockEdit, planned *tfplan.Change, meant []attr.Path) ignoreReach {
	var reach ignoreReach
	for _, path := range meant {
		covered := edit.IgnoreNarrowest(ctx, planned, path)
		if reach.covers(covered) {
			continue
		}
		reach.covered = append(reach.covered, covered)
		also := detect.AlsoIgnored(planned, covered, meant)
		if len(also) > 0 || len(covered) < len(path) {
			reach.wider = append(reach.wider, covered)
		}
		reach.also = append(reach.also, lists.Map(also, func(setting attr.Path) string {
			if name := planned.After().Get(setting...).Get("name"); !name.IsEmpty() {
				return fmt.Sprintf("%s (%s)", setting, name)
			}
			return setting.String()
		})...)
	}
	return reach
}

func (r ignoreReach) covers(path attr.Path) bool {
	return slices.ContainsFunc(r.covered, func(entry attr.Path) bool { return entry.Contains(path) })
}

func (r ignoreReach) isWiderAt(path attr.Path) bool {
	return slices.ContainsFunc(r.wider, path.Overlaps)
}

// describe returns the text for a fix's title, and adds a caveat if the fix stops managing
// more than was intended. Such a fix is never the recommended one. shared is set if the block
// has other instances that do not need the entries.
func (r ignoreReach) describe(offered *fix.Fix, edit *detect.BlockEdit, shared bool) string {
	entries := strings.Join(edit.Ignored(), ", ")
	title := "ignore changes to " + entries + edit.Reach.TitleSuffix()
	if len(r.wider) > 0 {
		rest := "anything that is later set in " + words.And(words.Of(r.wider))
		if len(r.also) > 0 {
			rest = words.Few(r.also, detect.MaxListed) + ", and " + rest
		}
		offered.Caveats = append(offered.Caveats,
			"Terraform accepts no narrower path, so it also stops managing "+rest+".")
		offered.OnRequest, title = true, title+", which covers more than the change"
	}
	if shared {
		offered.Caveats = append(offered.Caveats,
			"Terraform also stops managing "+entries+" in the other objects that are made from this block.")
		offered.OnRequest = true
	}
	return title
}
