package resource

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// A party is a root that objects may leave or arrive in.
type party struct {
	// name is "" for the root that is being diagnosed.
	name     string
	pass     *detect.Pass
	dictated *userPairs
	// gives and takes are the deletes and the creates that no rename within the root accounts for.
	gives []*candidate
	takes []*tfplan.Change
	// places caches the result of placeOf for each provider configuration.
	places map[addrs.ProviderConfig]string
}

func newParty(name string, search *renameSearch, renames []match) *party {
	p := &party{name: name, pass: search.pass, dictated: search.dictated, places: map[addrs.ProviderConfig]string{}}
	accounted := maps.Clone(search.shifted)
	for _, m := range renames {
		accounted[m.from.address] = true
		if !accounted[m.to[len(m.to)-1].address] {
			for _, to := range m.to {
				accounted[to.address] = true
			}
		}
	}
	for _, change := range p.pass.Plan.Changes {
		switch from := leaverOf(p.pass, p.pass.Plan, change); {
		case accounted[change.Address]:
		case from != nil:
			p.gives = append(p.gives, p.giving(from))
		case isNew(p.pass, change):
			p.takes = append(p.takes, change)
		}
	}
	return p
}

// giving returns a delete with a kind that is comparable between roots, which name their providers differently.
func (p *party) giving(from *candidate) *candidate {
	provider := p.pass.State.Object(storedAt(p.pass.Plan.Change(from.address))).Provider
	return &candidate{from.address, p.kindOf(from.address, provider), from.values}
}

func (p *party) kindOf(addr addrs.Address, provider addrs.ProviderConfig) string {
	if detect.IsLogical(addr.Type) {
		return addr.Type
	}
	if _, known := p.places[provider]; !known {
		p.places[provider] = p.placeOf(provider)
	}
	return addr.Type + " " + p.places[provider]
}

// placeOf is equal for provider configurations that have the same settings, apart from credentials and tags. A
// configuration with an unknown setting never equals a configuration of another root.
func (p *party) placeOf(provider addrs.ProviderConfig) string {
	settings, fields := p.pass.Provider(provider).Settings, map[string]attr.Value{}
	for _, name := range settings.Keys() {
		if value := settings.Get(name); !value.IsSensitive() && !slices.Contains(nonLocationSettings, name) {
			fields[name] = value
		}
	}
	if attr.Object(fields).HasUnknown() {
		return "that of " + p.pass.Dir
	}
	return fmt.Sprint(provider.Default(), attr.Object(fields).Canonical())
}

var nonLocationSettings = []string{"alias", "default_tags", "default_labels", "ignore_tags", "max_retries"}

// environments are the usual names of the variable that says which environment a root is.
var environments = []string{"env", "environment", "stage"}

// otherEnvironment says why two roots are assumed to be different environments, or returns "". An object that is
// deleted in production is not the object that is created in staging, however similar the two are.
func (p *party) otherEnvironment(other *party) string {
	switch a, b := p.pass, other.pass; {
	case a.Dir == b.Dir:
		return "that root is another environment of the same code"
	case a.Workspace != b.Workspace:
		return "that root is in another workspace"
	}
	for _, name := range environments {
		if p.pass.Config.Root.Variables[name] == nil || other.pass.Config.Root.Variables[name] == nil {
			continue
		}
		a, b := p.pass.Variable(name), other.pass.Variable(name)
		if !a.IsEmpty() && !b.IsEmpty() && !detect.Equivalent(a, b) {
			return "that root has another value for var." + name
		}
	}
	return ""
}

// peersOf plans the other roots whose configuration and state suggest that objects move between them and this root.
func peersOf(ctx context.Context, own *party, renames []rename) (peers []*party, unplanned []detect.Finding) {
	leaving, arriving := map[string]bool{}, map[string]bool{}
	for _, from := range slices.Concat(own.gives, lists.Map(renames, func(r rename) *candidate { return r.from })) {
		leaving[from.address.Type] = true
	}
	for _, change := range own.takes {
		arriving[change.Address.Type] = true
	}
	others := lists.Where(own.pass.Others, func(o detect.OtherRoot) bool { return o.Plan != nil })
	if len(leaving)+len(arriving) == 0 {
		return nil, nil
	}
	gaps, traded := make([]detect.Gap, len(others)), map[string]bool{}
	for i, other := range others {
		gaps[i] = other.Gap(func(resourceType string) bool { return leaving[resourceType] || arriving[resourceType] })
		for _, addr := range gaps[i].Unmade {
			traded[addr.Type] = traded[addr.Type] || leaving[addr.Type]
		}
		for _, addr := range slices.Concat(gaps[i].Undeclared, gaps[i].Doubtful) {
			traded[addr.Type] = traded[addr.Type] || arriving[addr.Type]
		}
	}
	isTraded := func(addr addrs.Address) bool { return traded[addr.Type] }
	for i, other := range others {
		trades := slices.ContainsFunc(slices.Concat(gaps[i].Unmade, gaps[i].Undeclared, gaps[i].Doubtful), isTraded)
		if !trades && len(own.copiesIn(other.State)) == 0 {
			continue
		}
		pass, err := other.Plan(ctx)
		if err == nil && pass.Plan.Failed() {
			unplanned = append(unplanned,
				notPlanned(other.Name, fmt.Errorf("its plan fails: %s", pass.Plan.Diagnostics.Errors())))
		}
		if err != nil {
			unplanned = append(unplanned, notPlanned(other.Name, err))
			continue
		}
		search, _ := newRenameSearch(ctx, pass)
		peers = append(peers, newParty(other.Name, search, search.pair(pass.Plan).matches))
	}
	if len(own.gives) == 0 {
		unplanned = nil // this root deletes nothing, so it can lose nothing
	}
	return peers, unplanned
}

func notPlanned(root string, cause error) detect.Finding {
	return detect.NotChecked("renames/"+root, "for objects that move to the root "+root, cause)
}

// copiesIn finds the entries in another state that are the same objects as this root's deletes.
func (p *party) copiesIn(state *tfstate.State) map[*candidate]*tfstate.Object {
	byID, copies := map[[2]string][]*tfstate.Object{}, map[*candidate]*tfstate.Object{}
	types := lists.Set(lists.Map(p.gives, func(from *candidate) string { return from.address.Type }))
	// An object that exists only in the state may have a constant ID.
	identify := func(o *tfstate.Object) [2]string {
		if id := o.Attributes().Get("id").Text(); id != "" && !detect.IsLogical(o.Address.Type) {
			return [2]string{o.Address.Type, id}
		}
		return [2]string{o.Address.Type, o.Digest()}
	}
	for _, object := range state.Current() {
		if types[object.Address.Type] && !object.Address.Data {
			byID[identify(object)] = append(byID[identify(object)], object)
		}
	}
	for _, from := range p.gives {
		change := p.pass.Plan.Change(from.address)
		if found := byID[identify(p.pass.State.Object(storedAt(change)))]; len(found) == 1 &&
			change.Action == tfplan.Delete {
			copies[from] = found[0]
		}
	}
	return copies
}
