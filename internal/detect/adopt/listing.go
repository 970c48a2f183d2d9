package adopt

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
)

// A listRequest is a search for the object of a create whose ID the server assigned.
type listRequest struct {
	terraform.Search
	create   *plannedCreate
	source   source
	identity terraform.Parameters
}

// key is the same for requests that one listing answers.
func (q listRequest) key() string {
	return fmt.Sprintln(q.source, q.Type, q.Provider, q.Arguments.Canonical())
}

// listRequestFor prefers a list, which shows the look-alikes too, to a data source.
// It asks for a list before the create's inputs are known, so that one query
// serves a whole chain of parents.
func (x *search) listRequestFor(s *plannedCreate, schema terraform.Schema) (q listRequest, ok bool) {
	q = listRequest{
		Search: terraform.Search{Type: s.addr.Type, Provider: x.ProviderOf(s.addr)},
		create: s, source: fromQuery, identity: schema.Identities[s.addr.Type],
	}
	if s.takes(providerArgument) {
		// A search is made without the imports that give the provider its settings.
		s.obstacle = errors.New("it can be searched for once its provider's settings are in state")
		return q, false
	}
	values := s.values(attr.Unknown())
	if list, listed := schema.Lists[s.addr.Type]; listed && x.Engine.HasQuery() {
		if !slices.ContainsFunc(s.arguments(), s.distinguishes) {
			s.obstacle = errors.New("nothing in its block, such as a name, a description or a tag, tells it from " +
				"others of its type")
			return q, false
		}
		q.Arguments, ok = pick(list, values)
		return q, ok
	}
	q.source = fromLookUp
	q.Arguments, ok = s.entry.Arguments(values)
	return q, ok
}

var naming = regexp.MustCompile(`(^|_)(name|name_prefix|title|description|comment|tags|labels|` +
	`cidr_block|domain|identifier|id|arn|url|user|bucket|path)$`)

// distinguishes reports whether an argument says which object is meant, and not
// only what kind. An almost empty block would match anyone's object.
func (s *plannedCreate) distinguishes(argument string) bool {
	return s.takes(argument) || naming.MatchString(argument)
}

// runListRequests fetches the listings that it does not have yet, and reads each create's.
func (x *search) runListRequests(ctx context.Context, requests []listRequest) {
	for _, way := range []struct {
		source source
		ask    func(context.Context, []terraform.Search) []terraform.Listing
	}{{fromQuery, x.Query}, {fromLookUp, x.LookUp}} {
		var keys []string
		var searches []terraform.Search
		for _, q := range requests {
			if _, asked := x.listings[q.key()]; !asked && q.source == way.source {
				x.listings[q.key()] = terraform.Listing{}
				keys, searches = append(keys, q.key()), append(searches, q.Search)
			}
		}
		if len(searches) > 0 {
			progress.Say(ctx, progress.Phase, "Searching for objects to adopt")
			for i, listing := range way.ask(ctx, searches) {
				x.listings[keys[i]] = listing
			}
		}
	}
	for _, q := range requests {
		if len(q.create.awaited()) == 0 {
			x.choose(q, x.listings[q.key()])
		}
	}
}

var severalFound = regexp.MustCompile(`(?i)multiple|too many|more than one`)

func (x *search) choose(q listRequest, listing terraform.Listing) {
	s, hits := q.create, listing.Objects
	s.searched = true
	refusal, refused := errors.AsType[terraform.LookUpError](listing.Err)
	switch {
	case refused && severalFound.MatchString(refusal.Text()):
		s.equalMatches = []string{"the data source says: " + refusal.Text()}
	case refused && saysAbsent(refusal.Diagnostic):
	case listing.Err != nil:
		s.obstacle = fmt.Errorf("searching for it failed: %w", listing.Err)
	case q.source == fromQuery:
		hits = x.closest(s, hits)
	}
	if len(hits) == 1 {
		s.offer(q.candidate(hits[0]))
		return
	}
	for _, hit := range hits {
		s.equalMatches = append(s.equalMatches, "a match: "+q.candidate(hit).name())
	}
	slices.Sort(s.equalMatches)
}

// closest returns the objects that are most like the create.
func (x *search) closest(s *plannedCreate, objects []terraform.Listed) []terraform.Listed {
	where := func(objects []terraform.Listed, keep func(live attr.Value) bool) []terraform.Listed {
		return slices.DeleteFunc(slices.Clone(objects), func(o terraform.Listed) bool { return !keep(o.Attributes) })
	}
	agreeing := func(arguments []string) []terraform.Listed {
		return where(objects, func(live attr.Value) bool {
			return !slices.ContainsFunc(arguments, func(name string) bool {
				return !detect.Describes(s.planned.Get(name), live.Get(name))
			})
		})
	}
	hits := agreeing(s.arguments())
	if len(hits) == 0 && s.configures("name") {
		// An object of that name under the same parents has drifted, or is in the way.
		hits = agreeing(slices.DeleteFunc(s.arguments(), func(name string) bool {
			return name != "name" && !s.takes(name)
		}))
	}
	// An object that has an owner is of interest only if it blocks the create.
	free := where(hits, func(live attr.Value) bool {
		_, owned := s.otherOwner(x.owners(), live)
		return !owned
	})
	if len(free) > 0 || !s.blocksCreate() {
		hits = free
	}
	exact := where(hits, func(live attr.Value) bool { return detect.DescribesFully(s.planned, live) })
	if len(exact) > 0 {
		return exact
	}
	return hits
}

// candidate names the object by its plain ID where that says as much as its
// identity, since people can type an ID and every engine takes one.
func (q listRequest) candidate(object terraform.Listed) candidate {
	id := object.Attributes.Get("id").Text()
	plain := len(q.identity.Required) == 1 && object.Identity.Get(q.identity.Required[0]).Text() == id &&
		!slices.ContainsFunc(q.identity.Optional, q.create.configures)
	if q.source == fromLookUp || plain {
		return candidate{terraform.Import{ID: q.create.locate(id)}, q.source}
	}
	identity, _ := pick(q.identity, object.Identity)
	return candidate{terraform.Import{Identity: identity}, q.source}
}
