package adopt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// A source is where a candidate comes from. Its text completes a sentence that starts with "that ID".
type source string

const (
	fromTemplate source = "follows from its arguments"
	fromLog      source = "is in the log"
	fromEarlier  source = "is in an earlier state"
	fromIdentity source = "is the identity that its arguments give"
	fromName     source = "is its name, which the log's error quotes"
	fromGuess    source = "is its name, by which many types are imported"
	fromQuery    source = "comes from the provider's list of that type"
	fromLookUp   source = "comes from the data source of that type"
	fromKey      source = "comes from a data source that finds it by its arguments"
	fromChild    source = "is in an existing object that refers to it"
)

// derived reports whether the ID is the one that the create would use. If no object has such an ID, the create
// is new.
func (s source) derived() bool { return s == fromTemplate || s == fromIdentity || s == fromKey }

// searched reports whether the ID does not come from the create itself, so that the object counts only if it
// agrees with the configuration.
func (s source) searched() bool {
	return s == fromQuery || s == fromLookUp || s == fromChild || s == fromGuess
}

// A candidate is an existing object that may belong to a planned create.
type candidate struct {
	terraform.Import
	source source
}

// name returns the candidate's ID or identity, for messages.
func (c candidate) name() string { return cmp.Or(c.ID, c.Identity.String()) }

// An attempt is a candidate that did not import.
type attempt struct {
	candidate
	err error // nil if the provider says that there is no such object
}

// offer adds the candidate to the next speculative plan, unless it was tried before or the create already has
// a candidate.
func (s *plannedCreate) offer(c candidate) {
	c.Address = s.addr
	if s.open() && !slices.ContainsFunc(s.attempts, func(a attempt) bool { return a.name() == c.name() }) {
		s.trial = &c
	}
}

func (s *plannedCreate) offerIDs(from source, ids ...string) {
	for _, id := range ids {
		s.offer(candidate{terraform.Import{ID: s.locate(id)}, from})
	}
}

func (s *plannedCreate) tried(from source) bool {
	return slices.ContainsFunc(s.attempts, func(a attempt) bool { return a.source == from })
}

// offerKnown offers IDs from the sources that need no run of Terraform.
func (x *search) offerKnown(ctx context.Context, s *plannedCreate) {
	planned := x.templateIDs(ctx, s, s.values(attr.Unknown()))
	s.offerIDs(fromTemplate, planned...)
	s.offerIDs(fromLog, s.logged.ids()...)
	for _, object := range x.earlier(s.addr) {
		// The id attribute in a state is not always an import ID, so the templates are tried first. If the
		// templates now give a different ID, the configuration no longer describes the earlier object.
		ids := x.templateIDs(ctx, s, object)
		if len(planned) > 0 && len(ids) > 0 && ids[0] != planned[0] {
			continue
		}
		if id := object.Get("id"); id.Text() != "" && !id.IsSensitive() {
			ids = append(ids, id.Text())
		}
		s.offerIDs(fromEarlier, ids...)
	}
}

func (x *search) templateIDs(ctx context.Context, s *plannedCreate, values attr.Value) []string {
	if s.entry.Uses("provider") {
		provider, err := providerValue(ctx, x.Pass, s)
		values, s.obstacle = values.With("provider", provider), cmp.Or(s.obstacle, err)
	}
	return s.entry.Candidates(values)
}

// someValue replaces unknown values, to test whether an ID can be formed once those values are known.
var someValue = attr.String("value")

// leftToTemplate reports whether no other source is needed: either a verified template was tried, or a
// template will give an ID once the create's inputs are known.
func (x *search) leftToTemplate(ctx context.Context, s *plannedCreate) bool {
	if s.tried(fromTemplate) {
		return s.entry.Verified == config.VerifiedRan
	}
	now := x.templateIDs(ctx, s, s.values(attr.Unknown()))
	return len(now) == 0 && len(x.templateIDs(ctx, s, s.values(someValue))) > 0
}

// offerIdentity offers the resource identity as a candidate. It reports whether the arguments give the
// identity, now or once they are known.
func (x *search) offerIdentity(s *plannedCreate, identity terraform.Parameters) bool {
	if len(identity.Required) == 0 {
		return false // the import of such a type always succeeds, so it proves nothing
	}
	now, identityKnown := pick(identity, s.values(attr.Unknown()))
	if identityKnown {
		s.offer(candidate{terraform.Import{Identity: now}, fromIdentity})
	}
	for _, object := range x.earlier(s.addr) {
		if then, ok := pick(identity, object); ok && !identityKnown {
			s.offer(candidate{terraform.Import{Identity: then}, fromEarlier})
		}
	}
	_, follows := pick(identity, s.values(someValue))
	return follows
}

// pick copies the attributes that the parameters name. It fails if a required attribute is empty or sensitive,
// or if an optional attribute is still unknown.
func pick(parameters terraform.Parameters, values attr.Value) (picked attr.Value, ok bool) {
	fields := map[string]attr.Value{}
	for _, name := range slices.Concat(parameters.Required, parameters.Optional) {
		switch value := values.Get(name); {
		case value.Text() != "" && !value.IsSensitive():
			fields[name] = value
		case value.IsUnknown() || slices.Contains(parameters.Required, name):
			return attr.Value{}, false
		}
	}
	return attr.Object(fields), true
}

// offerName is the last resort for a type that no source knows. Most types are imported by name.
func (x *search) offerName(s *plannedCreate) {
	name := s.planned.Get("name")
	if name.Text() == "" || name.IsSensitive() || len(s.entry.Templates) > 0 {
		return
	}
	if d, clashed := s.logged.clash(); clashed && strings.Contains(d.Text(), name.Text()) {
		s.offerIDs(fromName, name.Text())
	} else if x.Adopt && s.entry.Type == "" && len(s.awaited()) == 0 {
		s.offerIDs(fromGuess, name.Text())
	}
}

// earlier returns the objects that earlier states had at an address, newest first.
func (x *search) earlier(addr addrs.Address) []attr.Value {
	var objects []attr.Value
	for _, state := range x.earlierStates() {
		if object := state.Object(addr); object != nil {
			objects = append(objects, object.Attributes())
		}
	}
	return objects
}

// readEarlierStates skips a backup that is missing, damaged or encrypted, because a backup only suggests IDs.
func readEarlierStates(pass *detect.Pass) []*tfstate.State {
	var states []*tfstate.State
	if data, err := pass.OpenBackend().Backup(); err == nil {
		if state, err := tfstate.Parse(data); err == nil {
			states = append(states, state)
		}
	}
	return append(states, pass.Backups()...)
}
