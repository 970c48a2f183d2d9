package adopt

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A valueUser is a create whose existing object contains a lost value, for example in its name or its data.
type valueUser struct {
	create *plannedCreate
	// objects has the readings of each object that may belong to the create.
	objects [][]reading
	// listed is set if the objects come from a list, and not from the create's match.
	listed bool
	// labelled is set if the listed objects also have the tags, labels or description that the block sets.
	labelled bool
}

// findValueUsers returns the users of each marked resource's value.
func (x *search) findValueUsers(ctx context.Context, p *probe) map[addrs.Address][]valueUser {
	users := map[addrs.Address][]valueUser{}
	add := func(u valueUser, template attr.Value, objects []attr.Value) {
		all := lists.Map(objects, func(live attr.Value) []reading { return p.read(template, live, nil) })
		for _, source := range u.create.parents() {
			u.objects = nil
			for _, readings := range all {
				if own := lists.Where(readings, func(r reading) bool { return r.from == source }); len(own) > 0 {
					u.objects = append(u.objects, own)
				}
			}
			// A list in which no object fits is evidence against every value. A match may only lack the attribute.
			if len(u.objects) > 0 || u.listed && p.marks(template, source) {
				users[source] = append(users[source], u)
			}
		}
	}
	var matched, unnamed []*plannedCreate
	for _, s := range x.creates {
		switch {
		case !slices.ContainsFunc(s.parents(), p.isMarked):
		case x.isCredible(s):
			matched = append(matched, s)
		case s.open() && !s.entry.NoImporter && x.unsearchable(s) == nil && len(x.unsettled(s)) == 0 &&
			hasMarker(namingPart(s, p.template(s))):
			unnamed = append(unnamed, s)
		}
	}
	for i, live := range x.withUnreadSecrets(ctx, matched) {
		add(valueUser{create: matched[i]}, p.template(matched[i]), []attr.Value{live})
	}
	for i, listing := range x.listUnnamed(ctx, unnamed) {
		if s := unnamed[i]; listing.Err == nil {
			template := namingPart(s, p.template(s))
			objects, labelled := x.freeAndAlike(s, template, s.inComparableForm(listing.Objects))
			add(valueUser{create: s, listed: true, labelled: labelled}, template, objects)
		}
	}
	return users
}

// majority sets aside the users for which no object fits, if most users have such an object. The object of one user may
// be new, and that must not hide all the others.
func majority(users []valueUser) (kept, outweighed []valueUser) {
	for _, u := range users {
		if len(u.objects) > 0 {
			kept = append(kept, u)
		} else {
			outweighed = append(outweighed, u)
		}
	}
	if len(kept) <= len(outweighed) {
		return users, nil
	}
	return kept, outweighed
}

// withUnreadSecrets returns the matched objects, with the secrets that only a data source reads.
func (x *search) withUnreadSecrets(ctx context.Context, matched []*plannedCreate) []attr.Value {
	objects := lists.Map(matched, func(s *plannedCreate) attr.Value { return s.match.live() })
	var searches []terraform.Search
	var asked []int
	for i, s := range matched {
		if unread, ok := unreadSecrets[s.addr.Type]; ok && objects[i].Get(unread.attribute).IsEmpty() {
			arguments := only(objects[i], func(name string) bool { return slices.Contains(unread.arguments, name) })
			search := terraform.Search{Type: s.addr.Type, Provider: x.searchProvider(s), Arguments: arguments}
			searches, asked = append(searches, search), append(asked, i)
		}
	}
	for j, listing := range x.answer(ctx, fromLookUp, x.LookUp, searches) {
		if i := asked[j]; listing.Err == nil {
			name := unreadSecrets[matched[i].addr.Type].attribute
			objects[i] = objects[i].With(name, listing.Objects[0].Attributes.Get(name))
		}
	}
	return objects
}

// namingPart returns the part of a template that identifies an object in a list. It has no secret.
func namingPart(s *plannedCreate, template attr.Value) attr.Value {
	if kubeapi.MakesObject(s.addr.Type) {
		metadata := kubeapi.MetadataOf(s.addr.Type, template)
		return only(metadata, func(name string) bool { return name == "name" || name == "labels" })
	}
	return only(template, func(name string) bool {
		return isNaming(name) && !s.planned.Get(name).IsSensitive()
	})
}

// listUnnamed lists the objects of each create's type, from its cluster or with one run of `terraform query`.
func (x *search) listUnnamed(ctx context.Context, creates []*plannedCreate) []terraform.Listing {
	listings := slices.Repeat([]terraform.Listing{{Err: detect.ErrNotListed}}, len(creates))
	var searches []terraform.Search
	var queried []int
	for i, s := range creates {
		if kubeapi.MakesObject(s.addr.Type) {
			listings[i] = x.UnownedInCluster(ctx, s.addr, s.planned)
		} else if q, ok := x.queryFor(s, x.schema(ctx, s), false); ok {
			searches, queried = append(searches, q.Search), append(queried, i)
		}
	}
	for i, listing := range x.answer(ctx, fromQuery, x.Query, searches) {
		listings[queried[i]] = listing
	}
	return listings
}

// freeAndAlike returns the listed objects that have no owner, and that agree with the fixed parts of the template.
func (x *search) freeAndAlike(
	s *plannedCreate, template attr.Value, listed []terraform.Listed,
) (objects []attr.Value, labelled bool) {
	// A listing may omit an argument. The import compares that argument later.
	fixed := only(withoutMarkers(template), func(name string) bool {
		return slices.ContainsFunc(listed, func(o terraform.Listed) bool { return !o.Attributes.Get(name).IsEmpty() })
	})
	for _, object := range listed {
		if !detect.Describes(fixed, object.Attributes) {
			continue
		}
		if _, owned := s.otherOwner(x.owners(), object.Attributes); !owned {
			objects = append(objects, object.Attributes)
		}
	}
	isFixed := func(v attr.Value) bool { return v.Text() != "" && !hasMarker(v) }
	hasFixed := func(tags attr.Value) bool {
		return slices.ContainsFunc(tags.Keys(), func(key string) bool {
			return isFixed(attr.String(key)) && isFixed(tags.Get(key))
		})
	}
	return objects, isFixed(template.Get("description")) || hasFixed(template.Get("tags")) ||
		hasFixed(template.Get("labels"))
}

// narrow combines each possible set of values with each of the valueUser's objects, and keeps those that agree.
func (u valueUser) narrow(options []stateonly.Values) (narrowed []stateonly.Values) {
	for _, option := range options {
		for _, readings := range u.objects {
			values, agree := maps.Clone(option), true
			for _, r := range readings {
				earlier, read := values[r.attribute]
				values[r.attribute], agree = r.value, agree && (!read || earlier == r.value)
			}
			if agree && !slices.ContainsFunc(narrowed, func(v stateonly.Values) bool { return maps.Equal(v, values) }) {
				narrowed = append(narrowed, values)
			}
		}
	}
	return narrowed
}

// contradictions returns the differences that show that the valueUser's match did not take the recovered value.
// A listed object was found by its form alone, so it must agree with the configuration everywhere.
func (u valueUser) contradictions() []attr.Difference {
	return lists.Where(u.create.compare().differ, func(d attr.Difference) bool {
		isSource := func(r reading) bool { return r.path.Overlaps(d.Path) }
		return (u.listed || slices.ContainsFunc(u.objects[0], isSource)) && !d.Before.IsEmpty() && !d.After.HasUnknown()
	})
}

// An evidence is how well the users of a value show that it came from this configuration.
type evidence uint8

const (
	noEvidence evidence = iota
	weakEvidence
	strongEvidence
)

var (
	hasWord = regexp.MustCompile(`[A-Za-z]{3}`).MatchString
	// isNoWord matches a value that mixes letters and digits as a name chosen by a person rarely does.
	isNoWord = regexp.MustCompile(`\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]|\d{6}`).MatchString
)

// evidenceFor guards against a name that has the form by chance: "app-prod-logs" fits "app-${random_pet.x.id}".
// A value from a match is certain, because its object was found without the value.
func (v lostValue) evidenceFor(recovered attr.Value) evidence {
	var named, labelled bool
	generated := stateonly.HasPetWords(recovered)
	for _, u := range v.users {
		if !u.listed {
			return strongEvidence
		}
		for _, r := range slices.Concat(u.objects...) {
			if recovered.Get(r.attribute).Text() == r.value {
				named = named || hasWord(r.context)
				generated = generated || isNoWord(r.value[len(r.form.Prefix):])
			}
		}
		labelled = labelled || u.labelled
	}
	if len(v.outweighed) > 0 && !generated {
		return noEvidence
	}
	signs := lists.Where([]bool{named, labelled, generated, len(v.users) > 1}, func(sign bool) bool { return sign })
	return min(evidence(len(signs)), strongEvidence)
}
