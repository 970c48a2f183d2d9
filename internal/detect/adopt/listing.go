package adopt

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A query lists the objects of a create's type, whose IDs the server assigned.
type query struct {
	terraform.Search
	create   *plannedCreate
	identity terraform.Parameters
}

// queryFor returns the query for a create. It does not wait for the create's inputs, so that one run of
// `terraform query` serves a whole chain of parents.
func (x *search) queryFor(s *plannedCreate, schema terraform.Schema, idFollows bool) (q query, ok bool) {
	list, listable := schema.Lists[s.addr.Type]
	if !listable || !x.Engine.HasQuery() || idFollows || !s.open() || s.listed || !s.maySearch() {
		return q, false
	}
	// An exact look-up is better than a query: it needs no comparison, and gives the ID in the right form.
	for _, l := range s.lookUps {
		if _, possible := l.Arguments(s.values(someValue)); possible && l.Exact {
			return q, false
		}
	}
	if !slices.ContainsFunc(s.arguments(), s.distinguishes) {
		s.obstacle = errors.New("its block has no name, description or tag that distinguishes it from " +
			"other objects of its type")
		return q, false
	}
	q = query{terraform.Search{Type: s.addr.Type, Provider: x.searchProvider(s)}, s, schema.Identities[s.addr.Type]}
	values := s.values(attr.Unknown())
	for _, name := range list.Required {
		if values.Get(name).IsNull() { // a list may say role_name where the resource says role
			values = values.With(name, values.Get(strings.TrimSuffix(name, "_name")))
		}
	}
	q.Arguments, ok = pick(list, values)
	return q, ok
}

// searchProvider returns the provider configuration for a query or a look-up, which runs in the root module. If the
// create's provider is configured inside a module, a configuration of the root module with the same settings serves.
func (x *search) searchProvider(s *plannedCreate) addrs.ProviderConfig {
	type key struct{ addrs.ProviderConfig }
	own := x.ProviderOf(s.addr)
	if own.Module == "" {
		return own
	}
	return detect.Memo(x.Pass, key{own}, func() addrs.ProviderConfig {
		settings := x.Provider(own).Settings
		for _, root := range x.Providers() {
			sameKind := root.Module == "" && root.Type == own.Type && root.Namespace == own.Namespace
			if sameKind && !settings.HasUnknown() && detect.Equivalent(settings, x.Provider(root).Settings) {
				return root
			}
		}
		return own
	})
}

// maySearch is false while the provider's settings depend on an import, because a search runs without the
// imports.
func (s *plannedCreate) maySearch() bool {
	if s.takes(providerArgument) {
		s.obstacle = errors.New("the search needs its provider, whose settings come from a resource " +
			"that is not in the state")
	}
	return !s.takes(providerArgument)
}

var naming = regexp.MustCompile(`(^|_)(name|title|aliases|description|comment|tags|labels|` +
	`cidr_(block|ipv[46])|domain|identifier|id|arn|url|user|bucket|path)$|^key$`)

func isNaming(argument string) bool {
	return naming.MatchString(argument) || namePrefix.MatchString(argument)
}

// distinguishes reports whether an argument identifies one object, and not only a kind of object. A block
// without such an argument would match anyone's object.
func (s *plannedCreate) distinguishes(argument string) bool {
	isAddress := func(o output) bool { return networkAddress.MatchString(o.attribute) }
	return s.takes(argument) || isNaming(argument) || slices.ContainsFunc(s.ownParents(argument), isAddress)
}

// answer returns the listing of each search. One run of the engine fetches all listings that no earlier round
// has fetched.
func (x *search) answer(
	ctx context.Context, way source, ask func(context.Context, []terraform.Search) []terraform.Listing,
	searches []terraform.Search,
) []terraform.Listing {
	keys := lists.Map(searches, func(q terraform.Search) string {
		return fmt.Sprintln(way, q.Type, q.Provider, q.Arguments.Canonical())
	})
	var newKeys []string
	var unasked []terraform.Search
	for i, key := range keys {
		if _, asked := x.listings[key]; !asked {
			x.listings[key] = terraform.Listing{}
			newKeys, unasked = append(newKeys, key), append(unasked, searches[i])
		}
	}
	if len(unasked) > 0 {
		progress.Say(ctx, progress.Phase, "Searching for objects to adopt")
		for i, listing := range ask(ctx, unasked) {
			x.listings[newKeys[i]] = listing
		}
	}
	return lists.Map(keys, func(key string) terraform.Listing { return x.listings[key] })
}

func (x *search) runQueries(ctx context.Context, queries []query) {
	searches := lists.Map(queries, func(q query) terraform.Search { return q.Search })
	for i, listing := range x.answer(ctx, fromQuery, x.Query, searches) {
		switch q, s := queries[i], queries[i].create; {
		case len(s.awaited()) > 0:
			x.offerWithoutParents(q, listing)
		case listing.Err != nil:
			s.listed, s.obstacle = true, fmt.Errorf("searching for it failed: %w", listing.Err)
		default:
			hits, partial := x.closest(s, listing.Objects)
			s.listed, s.partial = true, partial
			s.choose(lists.Map(hits, q.candidate))
		}
	}
}

// offerWithoutParents finds a create's object by its other arguments, if its parents can be found only through that
// object. An unclear answer is ignored, because the list is compared again if the parents become known.
func (x *search) offerWithoutParents(q query, listing terraform.Listing) {
	s := q.create
	identifies := func(name string) bool {
		return s.givesName(name) && !s.planned.Get(name).HasUnknown() || x.showsLostParent(s, name)
	}
	if !x.inputsFinal || !x.onlyWayToParents(s) || !slices.ContainsFunc(s.arguments(), identifies) {
		return
	}
	if hits, partial := x.closest(s, listing.Objects); len(hits) == 1 && !partial {
		s.offer(q.candidate(hits[0]))
	}
}

// choose offers the result of a search if it found exactly one object. It never picks one of several.
func (s *plannedCreate) choose(hits []candidate) {
	s.absent, s.obstacle = len(hits) == 0, nil
	if len(hits) == 1 {
		s.offer(hits[0])
		return
	}
	s.equalMatches = lists.Map(hits, func(hit candidate) string { return "a match: " + hit.name() })
	slices.Sort(s.equalMatches)
}

// closest returns the objects that are most like the create, and whether they agree with it only in part.
func (x *search) closest(s *plannedCreate, objects []terraform.Listed) (hits []terraform.Listed, partial bool) {
	objects = s.inComparableForm(objects)
	where := func(objects []terraform.Listed, keep func(live attr.Value) bool) []terraform.Listed {
		return slices.DeleteFunc(slices.Clone(objects), func(o terraform.Listed) bool { return !keep(o.Attributes) })
	}
	if !s.configures("tags") { // tags identify a table that the configuration has made the main one
		objects = where(objects, func(live attr.Value) bool { return !x.isDefaultOfParent(s, live) })
	}
	agreeing := func(arguments []string) []terraform.Listed {
		return where(objects, func(live attr.Value) bool { return s.describes(live, arguments) })
	}
	// A listing may omit an argument, as IAM's listings omit tags. The import compares that argument later.
	arguments := lists.Where(s.arguments(), func(name string) bool {
		return slices.ContainsFunc(objects, func(o terraform.Listed) bool { return !o.Attributes.Get(name).IsEmpty() })
	})
	switch {
	case slices.ContainsFunc(arguments, s.distinguishes):
	case s.generatesName() && !s.configures("name_prefix") && len(arguments) > 0:
		objects = where(objects, func(live attr.Value) bool { return live.Get("name_prefix").Text() == defaultPrefix })
	default:
		arguments = s.arguments()
	}
	// An object with the same name and parents has drifted, or blocks the create.
	identifying := lists.Where(s.arguments(), func(name string) bool {
		return name == "name" || s.takes(name) || !s.configures("name")
	})
	sameName := agreeing(identifying)
	if hits = agreeing(arguments); len(hits) == 0 {
		hits = sameName
	}
	for _, fewer := range s.looserSearches(arguments) {
		if len(hits) == 0 && slices.ContainsFunc(fewer, s.distinguishes) {
			hits = agreeing(fewer)
		}
	}
	// An object that has an owner matters only if it blocks the create.
	free := where(hits, func(live attr.Value) bool {
		_, owned := s.otherOwner(x.owners(), live)
		return !owned
	})
	partial = len(sameName) == 0
	if len(free) > 0 || partial || !s.blocksCreate() {
		hits = free
	}
	exact := where(hits, func(live attr.Value) bool { return detect.DescribesFully(s.planned, live) })
	if len(exact) > 0 {
		hits = exact
	}
	return hits, partial
}

// defaultPrefix starts the name of an object whose block has neither a name nor a prefix.
const defaultPrefix = "terraform-"

// generatedName matches a name that a provider has made from a prefix.
var generatedName = regexp.MustCompile(`^(.+)[0-9a-f]{26}$`)

// inComparableForm returns the listed objects in the form in which they can be compared with the block. A list may omit
// the prefix of a generated name, and may have an ARN where the block has a name.
func (s *plannedCreate) inComparableForm(objects []terraform.Listed) []terraform.Listed {
	arguments := s.arguments()
	return lists.Map(objects, func(o terraform.Listed) terraform.Listed {
		live := s.withDefaultTags(o.Attributes)
		if name := generatedName.FindStringSubmatch(live.Get("name").Text()); name != nil &&
			live.Get("name_prefix").IsEmpty() {
			live = live.With("name_prefix", attr.String(name[1]))
		}
		for _, name := range arguments {
			if planned := s.planned.Get(name); strings.HasSuffix(name, "_name") && planned.Text() != "" &&
				isARNOf(live.Get(name).Text(), planned.Text()) {
				live = live.With(name, planned)
			}
		}
		o.Attributes = live
		return o
	})
}

// looserSearches returns ever fewer of the arguments. An object may have drifted, and a listing may write a setting
// differently from an import, so the comparison after the import decides.
func (s *plannedCreate) looserSearches(arguments []string) [][]string {
	// People edit descriptions, and a new description does not stop a second create from failing.
	undescribed := lists.Where(arguments, func(name string) bool { return name != "description" })
	searches := [][]string{undescribed}
	if s.configures("tags") || slices.ContainsFunc(s.arguments(), namePrefix.MatchString) {
		searches = append(searches, lists.Where(arguments, s.distinguishes))
	}
	lasting := lists.Where(undescribed, func(name string) bool {
		return isTags(name) || s.givesName(name) || s.distinguishes(name) && s.planned.Get(name).Text() != ""
	})
	// An object with no name cannot be recognised, but it must be reported if the apply would duplicate it.
	duplicatesLost := s.entry.SecondCreate == config.CreateDuplicates && slices.ContainsFunc(lasting, s.refersToLost)
	if slices.ContainsFunc(lasting, s.givesName) || duplicatesLost {
		searches = append(searches, lasting)
	}
	return searches
}

// candidate prefers the object's plain ID to its identity if both say the same, because people can type an ID
// and every engine accepts one.
func (q query) candidate(object terraform.Listed) candidate {
	id := object.Attributes.Get("id").Text()
	plain := len(q.identity.Required) == 1 && object.Identity.Get(q.identity.Required[0]).Text() == id &&
		!slices.ContainsFunc(q.identity.Optional, q.create.configures)
	if plain {
		return candidate{terraform.Import{ID: q.create.locate(id)}, fromQuery}
	}
	identity, _ := pick(q.identity, object.Identity)
	return candidate{terraform.Import{Identity: identity}, fromQuery}
}
