package adopt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
)

var (
	// ownerTag matches the tags that name an owner directly.
	ownerTag = regexp.MustCompile(`(?i)(^|[:/_.-])(owner|owned.?by|team|managed.?by)$`)
	// scopeTag matches the tags that distinguish deployments, if both the object and the configuration set
	// them.
	scopeTag = regexp.MustCompile(
		`(?i)(^|[:/_.-])(project|stack|env|environment|stage|workspace|app|application|service|repo|repository)$`)
)

func isTags(argument string) bool {
	return slices.Contains([]string{"tags", "tags_all", "labels"}, argument)
}

// foreignTags describes the tags which suggest that the object belongs to someone else.
func foreignTags(differences []attr.Difference) []string {
	var foreign []string
	for _, d := range differences {
		if len(d.Path) < 2 || !isTags(d.Path[len(d.Path)-2]) {
			continue
		}
		key := d.Path[len(d.Path)-1]
		if d.Before.IsEmpty() || d.After.IsUnknown() || strings.EqualFold(d.Before.Text(), d.After.Text()) {
			continue
		}
		if ownerTag.MatchString(key) || scopeTag.MatchString(key) && !d.After.IsEmpty() {
			foreign = append(foreign, fmt.Sprintf("%s = %s", key, d.Before))
		}
	}
	slices.Sort(foreign)
	return slices.Compact(foreign) // tags_all repeats tags
}

// withDefaultTags adds to an object's tags those of the block that the object has only in tags_all. The AWS provider
// leaves a tag out of an import or a list if its default_tags have the same tag.
func (s *plannedCreate) withDefaultTags(object attr.Value) attr.Value {
	// The plan shows no key if one tag is unknown, and the settings show none if tfrepair cannot evaluate them.
	for _, key := range append(s.planned.Get("tags").Keys(), s.settings.Get("tags").Keys()...) {
		if tag := object.Get("tags_all", key); !tag.IsNull() && object.Get("tags", key).IsNull() {
			object = object.With("tags", object.Get("tags").With(key, tag))
		}
	}
	return object
}

// restatesDefaultTag reports whether a tag differs only because the import has it in tags_all alone.
func (s *plannedCreate) restatesDefaultTag(d attr.Difference) bool {
	return d.Path[0] == "tags" && !d.After.IsEmpty() &&
		detect.Identical(s.withDefaultTags(s.match.live()).Get(d.Path...), d.After)
}
