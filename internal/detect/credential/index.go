package credential

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A credentialIndex holds the data that the family's rules share: a root's credentials, the
// provider configurations that use their secrets, and the plan's result for each.
type credentialIndex struct {
	*detect.Pass
	// Plan is the Pass's plan or, if that plan left no file, a targeted plan that replaces it.
	Plan        *tfplan.Plan
	credentials []*credential
	byAddress   map[addrs.Address]*credential
	providers   map[addrs.ProviderConfig]*provider
	consumers   func() consumerIndex
}

// A provider is a provider configuration.
type provider struct {
	address        addrs.ProviderConfig
	objects        []object        // its entries in the state
	planned        []addrs.Address // its instances in the plan
	errors         tfdiags.Diagnostics
	credentials    []*credential
	serverEvidence func() detect.ServerEvidence
}

// An object is an entry of the state, under the address that it has in the plan.
type object struct {
	address addrs.Address
	stored  *tfstate.Object // nil for a credential that is not created yet
}

func (o object) Address() addrs.Address { return o.address }

// A credential is a resource instance of a catalogued type.
type credential struct {
	object
	kind   config.Token
	change *tfplan.Change // nil if the plan did not reach the instance
	values attr.Value     // the refreshed values, or the stored values if the refresh failed
	issuer *provider
	inputs []providerInput

	life    config.Life
	lifeErr error
	tokenStatus
}

func loadCredentials(ctx context.Context, pass *detect.Pass) *credentialIndex {
	type key struct{}
	return detect.Memo(pass, key{}, func() *credentialIndex {
		s := newCredentialIndex(pass, pass.Plan)
		if plan := s.planCredentials(ctx); plan != nil {
			s = newCredentialIndex(pass, plan)
		}
		s.setStatuses(ctx)
		return s
	})
}

func newCredentialIndex(pass *detect.Pass, plan *tfplan.Plan) *credentialIndex {
	s := &credentialIndex{
		Pass: pass, Plan: plan, byAddress: map[addrs.Address]*credential{},
		providers: map[addrs.ProviderConfig]*provider{},
	}
	s.consumers = sync.OnceValue(s.findConsumers)
	s.indexObjects()
	s.assignErrors()
	s.traceInputs()
	return s
}

// planCredentials plans only the credentials of the providers that failed, for an engine that is too
// old to save a failed plan. It returns nil if that plan is not needed, or fails.
func (s *credentialIndex) planCredentials(ctx context.Context) *tfplan.Plan {
	var targets []addrs.Address
	for _, c := range s.credentials {
		consumerFails := slices.ContainsFunc(c.inputs, func(f providerInput) bool { return len(f.to.errors) > 0 })
		if consumerFails && len(c.issuer.errors) == 0 {
			targets = append(targets, c.address)
		}
	}
	return s.PlanInPlaceOfMissing(ctx, targets)
}

func (s *credentialIndex) provider(addr addrs.ProviderConfig) *provider {
	p := s.providers[addr]
	if p == nil {
		p = &provider{address: addr}
		p.serverEvidence = sync.OnceValue(func() detect.ServerEvidence { return s.judgeServer(p) })
		s.providers[addr] = p
	}
	return p
}

func (s *credentialIndex) sortedProviders() []*provider {
	return slices.SortedFunc(maps.Values(s.providers), compareProviders)
}

func compareProviders(a, b *provider) int { return cmp.Compare(a.address.String(), b.address.String()) }

func (s *credentialIndex) indexObjects() {
	movedTo := map[addrs.Address]addrs.Address{}
	for _, change := range s.Plan.Changes {
		movedTo[change.MovedFrom] = change.Address
		owner := s.provider(s.ProviderOf(change.Address))
		owner.planned = append(owner.planned, change.Address)
	}
	for _, stored := range s.State.Objects {
		if stored.Deposed == "" {
			entry := object{cmp.Or(movedTo[stored.Address], stored.Address), stored}
			owner := s.provider(s.ProviderOf(entry.address))
			owner.objects = append(owner.objects, entry)
			s.addCredential(entry)
		}
	}
	for _, change := range s.Plan.Changes {
		if change.Action == tfplan.Create && s.byAddress[change.Address] == nil {
			s.addCredential(object{address: change.Address})
		}
	}
	slices.SortFunc(s.credentials, func(a, b *credential) int { return a.address.Compare(b.address) })
}

// addCredential adds an object to the credentials if it has a catalogued type and the user means to keep it.
func (s *credentialIndex) addCredential(o object) {
	kind, ok := s.Project.Token(o.address.Type)
	if !ok || o.address.Data || s.Config.Resource(o.address) == nil {
		return
	}
	c := &credential{
		object: o, kind: kind, change: s.Plan.Change(o.address), issuer: s.provider(s.ProviderOf(o.address)),
	}
	switch {
	case c.change == nil && !s.Plan.Missing && (s.Targeted || !s.Plan.Failed()):
		return // outside the targets, or gone and no longer declared
	case c.change != nil && !s.Destroying && (c.change.Action == tfplan.Delete || c.change.Action == tfplan.Forget):
		return
	}
	if refreshed, ok := s.Plan.Refreshed(o.address); ok {
		c.values = refreshed
	} else if o.stored != nil {
		c.values = o.stored.Attributes()
	}
	if kind.Spent(c.values) {
		return
	}
	c.life, c.lifeErr = kind.Life(c.values)
	s.credentials, s.byAddress[c.address] = append(s.credentials, c), c
}

// assignErrors assigns each of the plan's errors to the provider that raised it.
func (s *credentialIndex) assignErrors() {
	errs := s.Plan.Diagnostics.Errors()
	if s.Plan.Saved && s.Plan.Failed() {
		errs = append(errs, s.LoggedErrors()...) // a plan file does not contain the plan's errors
	}
	for _, d := range errs {
		blamed := s.provider(s.blamed(d))
		blamed.errors = append(blamed.errors, d)
	}
}

// blamed extends Blamed to a provider that has no block, whose errors therefore have no location.
func (s *credentialIndex) blamed(d tfdiags.Diagnostic) addrs.ProviderConfig {
	switch blamed := s.Blamed(d); {
	case blamed.Type != "" || d.Location.Line > 0 || !d.Address.IsZero() || s.StateErr != nil:
		return blamed
	case vaultSymptoms.MatchString(d.Text()):
		return addrs.ProviderConfig{Type: "vault"}
	case awsSymptoms.MatchString(d.Text()):
		return addrs.ProviderConfig{Type: "aws"}
	default:
		return blamed
	}
}

// dropped reports whether refresh did not find the object.
func (s *credentialIndex) dropped(o object) bool {
	drift := s.Plan.Drifted(o.address)
	return drift != nil && drift.Action == tfplan.Delete
}

// read lists the objects about which the provider asked its service in this plan.
func (s *credentialIndex) read(p *provider) []object {
	return slices.DeleteFunc(slices.Clone(p.objects), func(o object) bool {
		change := s.Plan.Change(o.address)
		if o.address.Data {
			_, refreshed := s.Plan.Refreshed(o.address)
			return change != nil || !refreshed || s.Plan.Failed()
		}
		return change == nil
	})
}

// lacksCredential reports whether one of the provider's credentials is invalid or not known yet.
func (s *credentialIndex) lacksCredential(p *provider) bool {
	return slices.ContainsFunc(p.credentials, func(c *credential) bool { return c.dead() || c.unknown() })
}

// unknown reports whether the secret is known only after apply.
func (c *credential) unknown() bool { return c.change != nil && c.change.Action.Creates() }
