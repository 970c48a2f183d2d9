package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/tfplan"
)

// An outcome is how the search for one create ended.
type outcome uint8

const (
	untried  outcome = iota // nothing is known: it could not be looked for, or the look failed
	notFound                // looked for where a create would put it
	similar                 // an object is like it in part, and need not be in its way
	refused                 // it exists, and adopting it would do harm
	found
)

// A searchResult is an outcome with its reason.
type searchResult struct {
	outcome outcome
	reason  error  // for all but found
	advice  string // for refused and similar
}

func because(o outcome, format string, args ...any) searchResult {
	return searchResult{outcome: o, reason: fmt.Errorf(format, args...)}
}

func (v searchResult) advising(format string, args ...any) searchResult {
	v.advice = fmt.Sprintf(format, args...)
	return v
}

// A classifier gives the results of a finished search, parents first.
type classifier struct {
	*search
	matches detect.Owners[string] // the matches, which must not be each other's
}

func (x *search) classifier() classifier {
	b := classifier{x, detect.Owners[string]{}}
	for _, s := range x.creates {
		if s.match == nil {
			continue
		}
		if _, unsure := s.inconclusive(s.compare()); !unsure {
			owner := detect.Owner{Address: s.addr, Importing: true, Attributes: s.match.live}
			b.matches.Add(owner, fingerprints(s.addr, s.entry, s.match.live())...)
		}
	}
	return b
}

func (b classifier) classify(s *plannedCreate) searchResult {
	if s.result == nil {
		v := b.unmatched
		if s.match != nil {
			v = b.matched
		}
		s.result = &searchResult{} // what a create that seems to be its own ancestor finds
		*s.result = s.byCluster(v(s))
	}
	return *s.result
}

func (b classifier) unmatched(s *plannedCreate) searchResult {
	if err := b.unsearchable(s); err != nil {
		return searchResult{reason: err}
	}
	if s.inTheWay != "" {
		return because(refused, "the provider has no importer for %s", s.addr.Type)
	}
	if len(s.equalMatches) > 0 && s.loosely {
		return because(similar, "several objects agree with it in part").
			advising("If one of them is this root's, import that one.")
	}
	if len(s.equalMatches) > 0 {
		return because(refused, "several objects match it").
			advising("Find out which is this root's, and import that one.")
	}
	awaited := append(b.unsettled(s), s.awaited()...)
	if isNew := s.absent || len(awaited) > 0 && b.waiting(awaited).outcome == notFound; s.hasNoImporter() && !isNew {
		return because(untried, "the provider has no importer for %s", s.addr.Type)
	}
	for _, a := range slices.Backward(s.attempts) {
		if a.source.derived() && a.err == nil {
			return because(notFound, "nothing has the ID %s", a.name())
		} else if a.err != nil && (a.source.derived() || a.source.searched()) {
			return because(untried, "importing %s failed: %w", a.name(), a.err)
		}
	}
	switch {
	case s.obstacle != nil:
		return searchResult{reason: s.obstacle}
	case s.absent:
		return because(notFound, "no object of its type has its arguments")
	case len(s.attempts) > 0:
		a := s.attempts[len(s.attempts)-1]
		return because(untried, "%s did not import, which may be the wrong kind of ID: %w",
			a.name(), cmp.Or(a.err, errors.New("no such object")))
	case len(awaited) > 0:
		return b.waiting(awaited)
	}
	return because(untried, "no way is known to find the ID of an existing %s", s.addr.Type)
}

// waiting judges a create that could not be described without its parents.
func (b classifier) waiting(awaited []input) searchResult {
	for _, in := range awaited {
		if parent := b.at[in.from]; parent != nil && b.classify(parent).outcome == notFound {
			return because(notFound, "its %s comes from %s, which was not found", in.argument, in.from)
		}
	}
	for _, in := range awaited {
		if parent := b.at[in.from]; parent != nil && b.classify(parent).outcome != found {
			return because(untried, "its %s comes from %s, which must be adopted first", in.argument, in.from)
		}
	}
	return because(untried, "%w: its %s, from %s", detect.ErrAfterApply, awaited[0].argument, awaited[0].from)
}

func (b classifier) matched(s *plannedCreate) searchResult {
	c, live := s.compare(), s.match.live()
	if v, unsure := s.inconclusive(c); unsure {
		return v
	}
	if v, owned := b.ownedAlready(s); owned {
		return v
	}
	if other, matched := s.otherOwner(b.matches, live); matched {
		return because(refused, "%s matches the same object", other).
			advising("One object can have only one address. Import it at the right one, " +
				"and give the other another name.")
	}
	if tags := foreignTags(s.match.change.Diff()); len(tags) > 0 {
		return because(refused, "its tags say that it is someone else's: %s", strings.Join(tags, ", ")).
			advising("If it is, give this one another name.")
	}
	if v, orphaned := b.withoutParent(s); orphaned {
		return v
	}
	if secret, lost := b.OverwrittenSecret(s.addr, slices.Concat(c.differ, c.defaults)); lost {
		return because(refused, "%s", secret.Reason()).advising("%s", secret.Advice())
	}
	if change := s.match.change; change.Action.Destroys() {
		cause := "lifecycle"
		if len(change.ReplacePaths) > 0 {
			cause = list(change.ReplacePaths) + s.origin(change.ReplacePaths[0][0])
		}
		return because(refused, "the next apply would replace it, because of its %s", cause).
			advising("If it is this root's, make the configuration agree with it and run again. " +
				"If not, give this one another name.")
	}
	for _, name := range s.lostSecrets() {
		if consumer, used := b.consumers()[output{s.addr, name}]; used {
			return because(refused, "its %s cannot be read back, and the next apply would pass an empty one to %s",
				name, consumer).
				advising("Let the apply make a new one, and delete the old one once nothing uses it.")
		}
	}
	return searchResult{outcome: found}
}

// ownedAlready refuses a match that another address, workspace or root holds.
func (b classifier) ownedAlready(s *plannedCreate) (v searchResult, owned bool) {
	owner, owned := s.otherOwner(b.owners(), s.match.live())
	old, doomed := b.doomedOwner(s)
	switch {
	case owned && s.match.source.searched() && !s.blocksCreate():
		return because(notFound, "the only object like it is that of %s", owner), true
	case doomed && old.Address.Type != s.addr.Type:
		return because(refused, "%s has the same ID, and its planned delete may destroy this object", old).
			advising("%s", old.AdviseOnDelete(b.Engine)), true
	case !owned && !doomed:
		return searchResult{}, false
	case !owned:
		owner = old
	}
	return because(refused, "%s already holds it", owner).
		advising("%sWith two owners, a destroy at either deletes it. If it has moved here, use a moved block or "+
			"`%s state mv`; otherwise give this one another name.", owner.WorkspaceAdvice(), b.Engine.Command()), true
}

// inconclusive asks whether the import shows that the create's object exists at all.
func (s *plannedCreate) inconclusive(c comparison) (v searchResult, unsure bool) {
	live := s.match.live()
	// What the import was given, it may only echo.
	substance := slices.DeleteFunc(s.arguments(), func(name string) bool {
		text := live.Get(name).Text()
		return text != "" && strings.Contains(s.match.name(), text)
	})
	isSet := func(name string) bool { return !live.Get(name).IsZero() }
	blank := len(substance) > 0 && !slices.ContainsFunc(substance, isSet)
	changed := slices.DeleteFunc(slices.Clone(c.differ), func(d attr.Difference) bool {
		return d.After.HasUnknown() || d.After.IsSensitive()
	})
	anyName := s.entry.ImportsAnyName && s.match.source != fromKey // a data source has shown that it exists
	switch {
	case anyName && blank && len(c.differ) > 0:
		return because(notFound, "%s imports, as any name would, but is empty", s.match.name()), true
	case anyName && len(c.differ) > 0:
		return because(untried, "this type imports under any name, and what %s gives differs in its %s, so it may "+
			"be only a default", s.match.name(), paths(c.differ)), true
	case s.match.source == fromName && blank:
		return because(untried, "%s imports, but is empty, as any name may be", s.match.name()), true
	case s.match.source.searched() && len(changed) > 0 && (!s.blocksCreate() || !s.configures("name")),
		// An old ID may be another workspace's, or have been given out again.
		!s.match.source.derived() && slices.ContainsFunc(changed, renames):
		return because(similar, "it differs in its %s", paths(changed)).
			advising("If it is this root's, make the configuration agree with it and run again."), true
	}
	return searchResult{}, false
}

func renames(d attr.Difference) bool {
	return !d.Before.IsEmpty() && slices.Contains([]string{"name", "title", "tags.Name"}, d.Path.String())
}

// withoutParent refuses an object that the next apply would point at a duplicate
// of its parent. A parent that was not found is simply new.
func (b classifier) withoutParent(s *plannedCreate) (v searchResult, orphaned bool) {
	for _, in := range s.inputs {
		parent := b.at[in.from]
		anotherRuleHasIt := b.Covered(in.from) && b.Plan.Change(in.from).Action == tfplan.Create
		unsettled := parent != nil && b.classify(parent).outcome != found && b.classify(parent).outcome != notFound
		if anotherRuleHasIt || unsettled {
			return because(refused, "its %s comes from %s, which must be adopted first", in.argument, in.from).
				advising("Adopt or create %s, then run again.", in.from), true
		}
	}
	return searchResult{}, false
}

// blocksCreate reports whether an existing object makes the create fail.
func (s *plannedCreate) blocksCreate() bool {
	_, clashed := s.logged.clash()
	return clashed || s.entry.SecondCreate == config.CreateFails
}

// origin names the resource that an argument's new value would come from.
func (s *plannedCreate) origin(argument string) string {
	for _, in := range s.inputs {
		if in.argument == argument && !in.from.Data && s.match.change.After().Get(argument).HasUnknown() {
			return " with a new value from " + in.from.String()
		}
	}
	return ""
}
