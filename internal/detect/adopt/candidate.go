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

// A source is where a candidate comes from, in words that follow "its ID".
type source string

const (
	fromTemplate source = "follows from its arguments"
	fromLog      source = "is in the log"
	fromEarlier  source = "is in an earlier state"
	fromIdentity source = "is the identity that its arguments give"
	fromName     source = "is its name, which the log's error quotes"
	fromQuery    source = "comes from the provider's list of that type"
	fromLookUp   source = "comes from the data source of that type"
	fromKey      source = "comes from a data source that finds it by its arguments"
)

// derived reports whether the ID is the one that a create would use, so that
// finding nothing under it means something.
func (s source) derived() bool { return s == fromTemplate || s == fromIdentity || s == fromKey }

// searched reports whether the object was picked for looking like the create.
func (s source) searched() bool { return s == fromQuery || s == fromLookUp }

// A candidate is an object that may be the create's.
type candidate struct {
	terraform.Import
	source source
}

// name identifies the candidate to people.
func (c candidate) name() string { return cmp.Or(c.ID, c.Identity.String()) }

// An attempt is a candidate that did not import.
type attempt struct {
	candidate
	err error // nil if the provider says that there is no such object
}

// offer puts the candidate on trial, unless it has had one or another is waiting.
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

// offerKnown tries the sources that cost no run of Terraform.
func (x *search) offerKnown(ctx context.Context, s *plannedCreate) {
	planned := x.templateIDs(ctx, s, s.values(attr.Unknown()))
	s.offerIDs(fromTemplate, planned...)
	s.offerIDs(fromLog, s.logged.ids()...)
	for _, object := range x.earlier(s.addr) {
		// An ID in state is not always one that imports, so the templates go first.
		// If they now give another, the configuration has moved on from that object.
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

// someValue stands for any value, to ask whether an ID will follow once all are known.
var someValue = attr.String("value")

// leftToTemplate reports whether a proven template has had its turn, or any
// will have one when the create's inputs are known.
func (x *search) leftToTemplate(ctx context.Context, s *plannedCreate) bool {
	if s.tried(fromTemplate) {
		return s.entry.Verified == config.VerifiedRan
	}
	now := x.templateIDs(ctx, s, s.values(attr.Unknown()))
	return len(now) == 0 && len(x.templateIDs(ctx, s, s.values(someValue))) > 0
}

// offerIdentity reports whether the identity is or will be known from the arguments.
func (x *search) offerIdentity(s *plannedCreate, identity terraform.Parameters) bool {
	if len(identity.Required) == 0 {
		return false // such a type always has one object, which says nothing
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

// pick copies the attributes that the parameters name. It fails if a required
// one has no value that may be written down, or an optional one is yet to come.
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

// offerName is the last resort for a type that nothing knows: most import by name.
func (s *plannedCreate) offerName() {
	name := s.planned.Get("name")
	d, clashed := s.logged.clash()
	quoted := name.Text() != "" && !name.IsSensitive() && strings.Contains(d.Text(), name.Text())
	if clashed && quoted && len(s.entry.Templates) == 0 {
		s.offerIDs(fromName, name.Text())
	}
}

// earlier returns what earlier states held at an address, newest first.
func (x *search) earlier(addr addrs.Address) []attr.Value {
	var objects []attr.Value
	for _, state := range x.earlierStates() {
		if object := state.Object(addr); object != nil {
			objects = append(objects, object.Attributes())
		}
	}
	return objects
}

// readEarlierStates skips a backup that is missing, damaged or encrypted: it would only be a hint.
func readEarlierStates(pass *detect.Pass) []*tfstate.State {
	var states []*tfstate.State
	if data, err := pass.OpenBackend().Backup(); err == nil {
		if state, err := tfstate.Parse(data); err == nil {
			states = append(states, state)
		}
	}
	return append(states, pass.Backups()...)
}
