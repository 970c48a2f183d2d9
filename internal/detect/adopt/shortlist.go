package adopt

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
)

// A shortlist has the objects that a data source has found for a create. Many data sources give only IDs, so several
// objects must be imported before they can be compared with the create.
type shortlist struct {
	create     *plannedCreate
	candidates []candidate
}

// maxShortlistPlans limits the plans that read shortlists. One plan reads one object for each create.
const maxShortlistPlans = 4

// objectKey is the same for all the creates that have the candidate on their shortlist, so that it is read only once.
func (x *search) objectKey(s *plannedCreate, c candidate) string {
	return fmt.Sprintln(s.addr.Type, x.ProviderOf(s.addr), c.ID)
}

// chooseFrom offers the object of each shortlist that is most like its create.
func (x *search) chooseFrom(ctx context.Context, shortlists []shortlist) {
	objects := x.readAll(ctx, lists.Where(shortlists, func(l shortlist) bool {
		return len(l.candidates) > 1 && l.candidates[0].source.searched()
	}))
	for _, l := range shortlists {
		l.create.choose(x.narrow(l, objects))
	}
}

// narrow returns the candidates that are most like the create. It keeps all of them if one could not be read, or if
// none agrees, because the right object may be the unread one or may have drifted.
func (x *search) narrow(l shortlist, objects map[string]attr.Value) []candidate {
	var listed []terraform.Listed
	for _, c := range l.candidates {
		object, read := objects[x.objectKey(l.create, c)]
		if !read {
			return l.candidates
		}
		listed = append(listed, terraform.Listed{Identity: attr.String(c.ID), Attributes: object})
	}
	hits, partial := x.closest(l.create, listed)
	if len(hits) == 0 {
		return l.candidates
	}
	l.create.partial = partial
	return lists.Map(hits, func(hit terraform.Listed) candidate {
		return candidate{terraform.Import{ID: hit.Identity.Text()}, fromLookUp}
	})
}

// readAll imports the candidates in speculative plans, and returns their attributes by key. The search does not record
// those plans, because most objects are at the wrong address in them.
func (x *search) readAll(ctx context.Context, shortlists []shortlist) map[string]attr.Value {
	objects, tried := map[string]attr.Value{}, map[string]bool{}
	for range maxShortlistPlans {
		var imports []terraform.Import
		var keys []string
		for _, l := range shortlists {
			untried := func(c candidate) bool { return !tried[x.objectKey(l.create, c)] }
			if i := slices.IndexFunc(l.candidates, untried); i >= 0 {
				key := x.objectKey(l.create, l.candidates[i])
				tried[key], keys = true, append(keys, key)
				imports = append(imports, terraform.Import{Address: l.create.addr, ID: l.candidates[i].ID})
			}
		}
		if len(imports) == 0 {
			break
		}
		plan, err := x.speculate(ctx, imports)
		if err != nil {
			break // the search's next plan reports the error
		}
		for i, object := range imports {
			if change := plan.Change(object.Address); change != nil && change.Importing {
				objects[keys[i]] = change.Before()
			}
		}
	}
	return objects
}
