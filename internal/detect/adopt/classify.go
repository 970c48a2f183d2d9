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
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
)

// An outcome is how the search for one create ended.
type outcome uint8

const (
	untried  outcome = iota // the search was not possible, or it failed
	notFound                // no object exists where the create would put it
	similar                 // an object agrees in part, and may not block the create
	refused                 // the object exists, and adopting it would do harm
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
	matches detect.Owners[string] // to detect two creates that match one object
	probe   *probe                // to evaluate write-only arguments, which no plan shows
}

func (x *search) classifier() classifier {
	b := classifier{x, detect.Owners[string]{}, x.newProbe()}
	add := func(s *plannedCreate) {
		owner := detect.Owner{Address: s.addr, Importing: true, Attributes: s.match.live}
		b.matches.Add(owner, fingerprints(s.addr, s.entry, s.match.live())...)
	}
	for addr, r := range x.recovered {
		if v, ok := r.origin.(defaultVPC); ok { // an aws_vpc can match it too
			owner := detect.Owner{Address: addr, Importing: true, Attributes: func() attr.Value { return r.Attributes }}
			b.matches.Add(owner, fingerprints(addr, v.create.entry, r.Attributes)...)
		}
	}
	var resembling []*plannedCreate
	for _, s := range lists.Where(x.creates, func(s *plannedCreate) bool { return s.match != nil }) {
		c := s.compare()
		if _, unsure := s.inconclusive(c); !unsure && s.onlyResembles(c) {
			resembling = append(resembling, s)
		} else if !unsure {
			add(s)
		}
	}
	// A create that an object only resembles does not keep that object from a create that it agrees with.
	resembling = lists.Where(resembling, func(s *plannedCreate) bool {
		_, taken := s.otherOwner(b.matches, s.match.live())
		return !taken
	})
	for _, s := range resembling {
		add(s)
	}
	return b
}

func (b classifier) classify(s *plannedCreate) searchResult {
	if s.result == nil {
		v := b.unmatched
		if s.match != nil {
			v = b.matched
		}
		s.result = &searchResult{} // ends the recursion if the parents form a cycle
		*s.result = s.byCluster(v(s))
	}
	return *s.result
}

func (b classifier) unmatched(s *plannedCreate) searchResult {
	if s.conclusion != nil {
		return *s.conclusion
	}
	if err := b.unsearchable(s); err != nil {
		return searchResult{reason: err}
	}
	if s.conflicting != "" {
		return because(refused, "the provider has no importer for %s", s.addr.Type)
	}
	if len(s.equalMatches) > 0 && s.partial {
		return because(similar, "several objects agree with it in part").
			advising("If one of them belongs to this root module, import that object.")
	}
	if len(s.equalMatches) > 0 {
		return because(refused, "several objects match it").
			advising("Find out which object belongs to this root module, and import that object.")
	}
	awaited := append(b.unsettled(s), s.awaited()...)
	if isNew := s.absent || len(awaited) > 0 && b.waiting(awaited).outcome == notFound; s.hasNoImporter() && !isNew {
		return because(untried, "the provider has no importer for %s", s.addr.Type)
	}
	for _, a := range slices.Backward(s.attempts) {
		if a.source.derived() && a.err == nil {
			return because(notFound, "no object has the ID %s", a.name())
		} else if a.err != nil && a.source != fromGuess && (a.source.derived() || a.source.searched()) {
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
		return because(untried, "%s could not be imported, and may be the wrong kind of ID: %w",
			a.name(), cmp.Or(a.err, errors.New("no such object")))
	case len(awaited) > 0:
		return b.waiting(awaited)
	case len(s.entry.Templates) > 0 && !s.entry.Uses("id"):
		return because(untried, "its import ID needs an argument that is not set or is sensitive")
	}
	return because(untried, "tfrepair has no way to find the ID of an existing %s", s.addr.Type)
}

// waiting classifies a create whose ID cannot be formed without values from its parents.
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
	if other, fits := b.betterFit(s, c); fits {
		return because(similar, "it differs in its %s, and may belong to %s", paths(c.changed()), other).
			advising(adviseAgreement)
	}
	if other, matched := s.otherOwner(b.matches, live); matched {
		return sameMatch(other)
	}
	if tags := foreignTags(s.match.change.Diff()); len(tags) > 0 {
		return namesOtherOwner("tags", tags)
	}
	if v, orphaned := b.withoutParent(s); orphaned {
		return v
	}
	written := slices.DeleteFunc(slices.Concat(c.differ, c.defaults), func(d attr.Difference) bool {
		return b.writesSameSecret(s, d)
	})
	if secret, lost := b.OverwrittenSecret(s.addr, written); lost {
		return because(refused, "%s", secret.Reason()).advising("%s", secret.Advice())
	}
	if change := s.match.change; change.Action.Destroys() {
		cause := "lifecycle"
		if len(change.ReplacePaths) > 0 {
			cause = list(change.ReplacePaths) + s.origin(change.ReplacePaths[0][0])
		}
		if drifted := s.besideOmitted(c); b.disproved[s.addr] != nil && len(drifted) > 0 {
			cause += "; tfrepair can prevent that only if the object agrees with the block, but it differs in its " +
				paths(drifted)
		}
		return because(refused, "the next apply would replace it, because of its %s", cause).
			advising(adviseAgreement + " If not, give this resource another name.")
	}
	for _, name := range s.lostSecrets() {
		if consumer, used := b.consumers()[output{s.addr, name}]; used {
			return because(refused, "its %s cannot be read back, and the next apply would pass an empty value to %s",
				name, consumer).
				advising("Let the apply create a new object, and delete the old object once nothing uses it.")
		}
	}
	return searchResult{outcome: found}
}

// namesOtherOwner refuses an object because of its tags or its labels, as foreignTags describes them.
func namesOtherOwner(noun string, foreign []string) searchResult {
	return because(refused, "its %s name another owner: %s", noun, strings.Join(foreign, ", ")).
		advising("If the object belongs to someone else, give this resource another name.")
}

func sameMatch(other detect.Owner) searchResult {
	return because(refused, "%s matches the same object", other).
		advising("One object can have only one address. Import the object at the right address, " +
			"and change the name in the other resource.")
}

// ownedAlready refuses a match that another address, workspace or root module manages.
func (b classifier) ownedAlready(s *plannedCreate) (v searchResult, owned bool) {
	owner, owned := s.otherOwner(b.owners(), s.match.live())
	old, destroyed := b.destroyedOwner(s, s.match.live(), s.match.ID)
	switch {
	case owned && s.match.source.searched() && !s.blocksCreate():
		return because(notFound, "the only similar object belongs to %s", owner), true
	case destroyed && old.Address.Type != s.addr.Type:
		return b.destroyedAs(old), true
	case !owned && !destroyed:
		return searchResult{}, false
	case !owned:
		owner = old
	}
	return b.managedAlready(owner), true
}

func (x *search) destroyedAs(old detect.Owner) searchResult {
	return because(refused, "%s has the same ID, and its planned delete may destroy this object", old).
		advising("%s", old.AdviseOnDelete(x.Engine))
}

func (x *search) managedAlready(owner detect.Owner) searchResult {
	return because(refused, "%s already manages it", owner).
		advising("%sIf two resources manage one object, destroying either resource deletes the object. "+
			"If the resource has moved to this address, use a moved block or `%s state mv`. "+
			"Otherwise give this resource another name.", owner.WorkspaceAdvice(), x.Engine.Command())
}

const adviseAgreement = "If the object belongs to this root module, change the configuration to agree with it, " +
	"and run tfrepair again."

// withoutParent refuses an object that the next apply would point at a duplicate
// of its parent. A parent that was not found is simply new.
func (b classifier) withoutParent(s *plannedCreate) (v searchResult, orphaned bool) {
	for _, in := range s.inputs {
		parent := b.at[in.from]
		anotherRuleHasIt := b.Covered(in.from) && b.Plan.Change(in.from).Action == tfplan.Create
		unsettled := parent != nil && b.classify(parent).outcome != found && b.classify(parent).outcome != notFound
		if anotherRuleHasIt || unsettled {
			return because(refused, "its %s comes from %s, which must be adopted first", in.argument, in.from).
				advising("Adopt or create %s, then run tfrepair again.", in.from), true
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
