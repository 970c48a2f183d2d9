package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
)

// A lookUp asks a data source for the object of one create.
type lookUp struct {
	config.LookUp
	search terraform.Search
	create *plannedCreate
}

// lookUpFor returns the first look-up of the catalogue that can be made now. An exact look-up needs only its
// own arguments. A look-up for similar objects is skipped if the arguments give the ID, and waits until all
// inputs are known. Once the inputs are final it stops waiting in two cases: a unique name that is taken fails
// the create whatever the other inputs are, and some parents can be found only through their child. A look-up
// is made even if a query found nothing: the AWS provider lists no VPC if skip_requesting_account_id is set.
func (x *search) lookUpFor(s *plannedCreate, idFollows bool) (lookUp, bool) {
	if s.lookedUp || len(s.lookUps) == 0 || !s.maySearch() {
		return lookUp{}, false
	}
	for _, l := range s.lookUps {
		arguments, ok := l.Arguments(s.values(attr.Unknown()))
		waits := len(s.awaited()) > 0 && (!x.inputsFinal || !l.Unique && !x.onlyWayToParents(s))
		if !ok || !l.Exact && (idFollows || len(s.equalMatches) > 0 || waits) {
			continue
		}
		if region := s.ownRegion(); !region.IsNull() {
			arguments = arguments.With("region", region)
		}
		search := terraform.Search{
			Type: l.DataSource, Provider: x.searchProvider(s), Arguments: arguments, Blocks: l.Filters,
		}
		return lookUp{l, search, s}, !arguments.HasUnknown()
	}
	return lookUp{}, false
}

var severalFound = regexp.MustCompile(`(?i)multiple|too many|more than one`)

func (x *search) runLookUps(ctx context.Context, lookUps []lookUp) {
	searches := lists.Map(lookUps, func(l lookUp) terraform.Search { return l.search })
	var shortlists []shortlist
	for i, listing := range x.answer(ctx, fromLookUp, x.LookUp, searches) {
		l, s := lookUps[i], lookUps[i].create
		// Unless a filter has the object's name, it also finds objects that do not block the create.
		s.lookedUp, s.partial = true, l.Filters && !l.Exact && !s.configures("name") && !s.configures("title")
		ids, err := l.ids(listing)
		if l.Exact && len(ids) > 0 {
			s.entry.SecondCreate = cmp.Or(l.SecondCreate, s.entry.SecondCreate)
		}
		refusal, refused := errors.AsType[terraform.LookUpError](err)
		switch {
		case refused && severalFound.MatchString(refusal.Text()):
			s.equalMatches = []string{"the data source says: " + refusal.Text()}
		case refused && saysAbsent(refusal.Diagnostic):
			s.choose(nil)
		case err != nil && s.absent: // the query has answered
		case err != nil:
			s.obstacle = fmt.Errorf("searching for it failed: %w", err)
		case s.entry.NoImporter && len(ids) > 0:
			s.conflicting = ids[0]
		default:
			shortlists = append(shortlists, shortlist{s, lists.Map(x.preferFree(s, ids), l.candidate)})
		}
	}
	x.chooseFrom(ctx, shortlists)
	for _, l := range lookUps {
		// One new tag in the block hides the object, and the apply would then make an empty one.
		s, byTags := l.create, l.search.Arguments.Get("tags").Len() > 0
		if s.absent && byTags && x.LossOf(s.addr, s.planned).Holds != "" {
			s.obstacle = errors.New("no object has all of its tags, but its object may have other tags")
		}
	}
}

func (l lookUp) ids(listing terraform.Listing) ([]string, error) {
	if listing.Err != nil {
		return nil, listing.Err
	}
	return l.IDs(l.create.values(attr.Unknown()), listing.Objects[0].Attributes)
}

// preferFree removes the IDs that a state already has, unless there is only one ID.
func (x *search) preferFree(s *plannedCreate, ids []string) []string {
	if len(ids) < 2 {
		return ids
	}
	return lists.Where(ids, func(id string) bool {
		_, owned := s.otherOwner(x.owners(), attr.At(attr.Path{"id"}, attr.String(id)))
		return !owned
	})
}

func (l lookUp) candidate(id string) candidate {
	c := candidate{terraform.Import{ID: l.create.locate(id)}, fromLookUp}
	if l.Exact {
		c.source = fromKey
	}
	return c
}
