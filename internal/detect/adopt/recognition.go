package adopt

import (
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// This file decides whether an imported object is the object of the create. A successful import does not prove that.

// inconclusive reports whether the import fails to prove that the create's object exists.
func (s *plannedCreate) inconclusive(c comparison) (v searchResult, unsure bool) {
	live := s.match.live()
	// A provider may copy parts of the import ID into attributes, so those attributes prove nothing.
	independent := slices.DeleteFunc(s.arguments(), func(name string) bool {
		text := live.Get(name).Text()
		return text != "" && strings.Contains(s.match.name(), text)
	})
	isSet := func(name string) bool { return !live.Get(name).IsZero() }
	blank := len(independent) > 0 && !slices.ContainsFunc(independent, isSet)
	anyName := s.entry.ImportsAnyName && s.match.source != fromKey // a data source has shown that it exists
	// A list may omit all that identifies the object, so the import must show some of it.
	listed := s.match.source == fromQuery || s.match.source == fromLookUp
	identified := slices.ContainsFunc(c.agree, func(name string) bool {
		return s.distinguishes(name) && !s.namesSharedNetwork(name)
	})
	hidesIdentity := s.match.source == fromGuess || s.match.source == fromQuery && !identified ||
		listed && s.generatesName() && slices.ContainsFunc(c.hidden, isTags)
	// A look-up of a generated name has its own filter, such as the role of an instance profile.
	couldBeAnyones := s.match.source == fromQuery && s.generatesName() ||
		slices.ContainsFunc(c.agree, s.namesSharedNetwork)
	switch {
	case anyName && blank && len(c.differ) > 0:
		return because(notFound, "this type imports under any name, and the import of %s is empty",
			s.match.name()), true
	case anyName && len(c.differ) > 0 && !s.awaitsLostParent(c):
		return because(untried, "this type imports under any name, and the import of %s differs in its %s, "+
			"so it may show only default values", s.match.name(), paths(c.differ)), true
	case s.match.source == fromName && blank,
		// Some types import under any name, so a guess counts only if the provider has read more than the name.
		s.match.source == fromGuess && !slices.ContainsFunc(append(independent, "arn"), isSet):
		return because(untried, "the import of %s is empty, so the object may not exist", s.match.name()), true
	case len(c.hidden) > 0 && hidesIdentity:
		return because(similar, "it differs in its %s, which ignore_changes hides", strings.Join(c.hidden, ", ")).
			advising(adviseAgreement), true
	case listed && !identified && couldBeAnyones && len(c.changed()) == 0:
		return because(similar, "no name, tag or parent of this root module identifies that object").
			advising("If the object belongs to this root module, import it."), true
	case s.onlyResembles(c) && !s.isRecognised(c),
		// An old ID may belong to another workspace, or the server may have reused it.
		!s.match.source.derived() && slices.ContainsFunc(c.changed(), renames):
		return because(similar, "it differs in its %s", paths(c.changed())).
			advising(adviseAgreement), true
	}
	return searchResult{}, false
}

func renames(d attr.Difference) bool {
	return !d.Before.IsEmpty() && slices.Contains([]string{"name", "title", "tags.Name"}, d.Path.String())
}

// awaitsLostParent reports whether the match is a setting of a lost parent, and differs only in values that are still
// unknown. Terraform does not read a policy document, for example, while an update of its topic is pending.
func (s *plannedCreate) awaitsLostParent(c comparison) bool {
	isKnown := func(d attr.Difference) bool { return !d.After.HasUnknown() }
	return !slices.ContainsFunc(c.differ, isKnown) && slices.ContainsFunc(c.agree, s.refersToLost)
}

// onlyResembles reports whether the match differs from the block, and has neither the create's ID nor a name that
// would make the create fail.
func (s *plannedCreate) onlyResembles(c comparison) bool {
	return s.match.source.searched() && len(c.changed()) > 0 && (!s.blocksCreate() || !s.configures("name"))
}

// isRecognised reports whether a match that differs from its block is still the create's object. Settings drift, an
// interrupted apply leaves some unset, and an import does not read them all. Names, tags and parents seldom change.
func (s *plannedCreate) isRecognised(c comparison) bool {
	changed := c.changed()
	if s.match.source == fromGuess || slices.ContainsFunc(changed, s.contradictsIdentity) {
		return false
	}
	signs := lists.Where(s.arguments(), func(name string) bool {
		hasAllTags := isTags(name) && !s.planned.Get(name).HasUnknown() &&
			s.describes(s.withDefaultTags(s.match.live()), []string{name})
		return s.distinguishes(name) && slices.Contains(c.agree, name) || hasAllTags
	})
	named, inLostParent := slices.ContainsFunc(signs, s.givesName), slices.ContainsFunc(signs, s.refersToLost)
	if slices.ContainsFunc(changed, func(d attr.Difference) bool { return !d.Before.IsZero() }) {
		// Someone else's object can have the same name in a shared parent, but hardly in a parent of this state.
		return named && inLostParent
	}
	return (named || inLostParent) && (len(signs) > 1 || s.match.source == fromChild)
}

// betterFit returns another create that may own an object which only resembles this create. The other create has
// matched the object too, or could not be checked and agrees with the object as far as its values are known.
func (b classifier) betterFit(s *plannedCreate, c comparison) (other addrs.Address, fits bool) {
	if !s.onlyResembles(c) {
		return other, false
	}
	if owner, matched := s.otherOwner(b.matches, s.match.live()); matched {
		return owner.Address, true
	}
	for _, sibling := range b.creates {
		if sibling.addr.Type == s.addr.Type && sibling.match == nil &&
			sibling.describes(sibling.withDefaultTags(s.match.live()), sibling.arguments()) {
			return sibling.addr, true
		}
	}
	return other, false
}

// describes reports whether an object has what the block sets in these arguments.
func (s *plannedCreate) describes(object attr.Value, arguments []string) bool {
	return !slices.ContainsFunc(arguments, func(name string) bool {
		return !detect.Describes(s.planned.Get(name), object.Get(name))
	})
}

// contradictsIdentity reports whether the object lacks a name or a tag of the block, or has another name, description
// or parent.
func (s *plannedCreate) contradictsIdentity(d attr.Difference) bool {
	name := d.Path[0]
	if isTags(name) || s.givesName(name) {
		return !d.After.IsEmpty()
	}
	return len(d.Path) == 1 && s.distinguishes(name) && d.Before.Text() != ""
}

// givesName reports whether the argument is the name of the object itself, or the start of that name.
func (s *plannedCreate) givesName(argument string) bool {
	return argument == "name" || argument == "title" || argument == "aliases" || namePrefix.MatchString(argument) ||
		argument == "tags" && s.planned.Get("tags", "Name").Text() != ""
}
