package reference

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// A search is an attribute in which a data source lists its results.
type search struct {
	data      addrs.Address
	attribute string
}

// emptySearches reports the data sources that return an empty list instead of an error. The
// plan then fails only at an expression that takes an item from the list.
func emptySearches(pass *detect.Pass) []detect.Finding {
	searchOf := func(d tfdiags.Diagnostic) search { return emptySearchIn(pass, d) }
	errs := pass.Plan.Diagnostics.Errors().Where(func(d tfdiags.Diagnostic) bool { return searchOf(d) != search{} })
	slices.SortStableFunc(errs, func(a, b tfdiags.Diagnostic) int {
		return strings.Compare(a.Location.String(), b.Location.String())
	})
	return lists.Map(lists.GroupBy(errs, searchOf), func(group []tfdiags.Diagnostic) detect.Finding {
		s := searchOf(group[0])
		f := detect.Finding{
			Address: s.data, Title: "Nothing found",
			Summary: fmt.Sprintf("%s finds nothing, so the plan fails", s.data),
			Evidence: detect.Listed(group, func(d tfdiags.Diagnostic) string {
				return fmt.Sprintf("%s takes an item of its %s, which is empty", d.Location, s.attribute)
			}),
			Sides: detect.Sides{Config: "needs an item", Live: "none found"},
			Advice: "Check the data source's arguments, and that its provider points at the right server or account. " +
				"Some servers also omit the objects that your login may not see.",
			Explains: detect.Explaining(group...),
		}
		if stored := pass.State.Object(s.data); stored != nil && stored.Attributes().Get(s.attribute).Len() > 0 {
			f.Evidence = append(f.Evidence, "the list was not empty at the last apply")
		}
		return f
	})
}

// emptySearchIn returns the search from whose empty list the failed expression takes an item, or the zero search.
func emptySearchIn(pass *detect.Pass, d tfdiags.Diagnostic) search {
	if !d.Mentions("the collection has no elements", "cannot use element function with an empty list") {
		return search{}
	}
	for _, value := range d.Values.Reveal() {
		dot := strings.LastIndex(value.Reference, ".")
		local, err := addrs.ParseAddress(value.Reference[:max(dot, 0)])
		if err != nil || !local.Data || !strings.HasPrefix(value.Statement, "is empty") {
			continue
		}
		attribute := value.Reference[dot+1:]
		// The error does not say which instance of its module it is in.
		for _, data := range pass.Declared(func(a addrs.Address) bool {
			return a.Data && a.Type == local.Type && a.Name == local.Name &&
				pass.Config.Module(a.Module).Dir == path.Dir(d.Location.File)
		}) {
			result, _ := pass.Plan.Refreshed(data)
			if data.Key == local.Key && result.Get(attribute).Len() == 0 {
				return search{data, attribute}
			}
		}
	}
	return search{}
}
