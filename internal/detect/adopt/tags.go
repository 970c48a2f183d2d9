package adopt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
)

var (
	// ownerTag matches the tags that name an owner directly.
	ownerTag = regexp.MustCompile(`(?i)(^|[:/_.-])(owner|owned.?by|team|managed.?by)$`)
	// scopeTag matches the tags that distinguish deployments, if both the object and the configuration set
	// them.
	scopeTag = regexp.MustCompile(
		`(?i)(^|[:/_.-])(project|stack|env|environment|stage|workspace|app|application|service|repo|repository)$`)
)

// foreignTags describes the tags which suggest that the object belongs to someone else.
func foreignTags(differences []attr.Difference) []string {
	var foreign []string
	for _, d := range differences {
		if len(d.Path) < 2 || !slices.Contains([]string{"tags", "tags_all", "labels"}, d.Path[len(d.Path)-2]) {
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
