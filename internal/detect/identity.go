package detect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// Scopes are the attributes that say where a name or an ID is unique.
var Scopes = []string{"namespace", "region", "project", "location", "zone", "backend", "mount", "database", "org_id"}

// InSameScope reports whether two objects agree in every scope that the second one knows.
func InSameScope(stored, planned attr.Value) bool {
	return !slices.ContainsFunc(Scopes, func(name string) bool {
		return !Satisfies(stored.Get(name), planned.Get(name))
	})
}

// IsLogical reports whether a type's objects exist only in the state, so that no two are one.
func IsLogical(resourceType string) bool {
	provider, _, _ := strings.Cut(resourceType, "_")
	return slices.Contains([]string{"terraform", "null", "random", "time", "tls"}, provider)
}

// UniqueNames returns the import IDs that an object's arguments give, the likeliest
// first, unless a second create of its type makes a second object.
func (p *Pass) UniqueNames(resourceType string, object attr.Value) []string {
	entry, _ := p.Project.ImportID(resourceType)
	if entry.SecondCreate == config.CreateDuplicates || IsLogical(resourceType) {
		return nil
	}
	return entry.Candidates(object)
}

// SameProvider reports whether two provider configurations are known to reach one place.
func (p *Pass) SameProvider(a, b addrs.ProviderConfig) bool {
	if block := p.Config.ProviderBlock(a); block != nil && block.Arguments["for_each"] != nil {
		return false
	}
	return a == b || !p.NoConfig && Identical(p.Provider(a).Settings, p.Provider(b).Settings)
}

var typeVersion = regexp.MustCompile(`_v\d\w*$`)

// Unversioned returns a type without the version at its end, as in kubernetes_namespace_v1.
func Unversioned(resourceType string) string { return typeVersion.ReplaceAllString(resourceType, "") }

// maxAlike bounds the owners that are compared in pairs. An ID that more of them have is a constant.
const maxAlike = 100

// SharedObjects returns, for each object that has several, its owners: in this state,
// by an import block, or in a scanned root. The first is always of this root.
func (p *Pass) SharedObjects() [][]Owner {
	type key struct{}
	return Memo(p, key{}, func() (shared [][]Owner) {
		var order []string
		kinds := map[string]string{} // by globalName
		index := IndexOwners(p, func(owner Owner) []string {
			if IsLogical(owner.Address.Type) || owner.Action == tfplan.Create && !owner.Importing {
				return nil
			}
			kind := Unversioned(owner.Address.Type)
			if name := globalName(owner.Attributes()); name != "" {
				kind = cmp.Or(kinds[name], kind)
				kinds[name] = kind
			}
			if identity := p.identityOf(owner); identity != "" {
				order = append(order, kind+" "+identity)
				return order[len(order)-1:]
			}
			return nil
		})
		for _, identity := range order {
			alike := index[identity]
			delete(index, identity)
			for len(alike) > 1 && len(alike) <= maxAlike && alike[0].Root == "" {
				owners, rest := alike[:1:1], []Owner(nil)
				for _, other := range alike[1:] {
					if p.ownSameObject(alike[0], other) {
						owners = append(owners, other)
					} else {
						rest = append(rest, other)
					}
				}
				if len(owners) > 1 {
					shared = append(shared, owners)
				}
				alike = rest
			}
		}
		return shared
	})
}

// IsShared reports whether the object of an instance has another owner that keeps it.
func (p *Pass) IsShared(addr addrs.Address) bool {
	return slices.ContainsFunc(p.SharedObjects(), func(owners []Owner) bool {
		keeps := func(o Owner) bool { return !o.Is(addr) && !o.Action.Destroys() }
		return slices.ContainsFunc(owners, func(o Owner) bool { return o.Is(addr) }) &&
			slices.ContainsFunc(owners, keeps)
	})
}

// globalName is equal for two types that stand for one object, as aws_alb and aws_lb do. What is
// only attached to an object, such as its policy, may have that object's ARN but has no name.
func globalName(object attr.Value) string {
	id := cmp.Or(object.Get("arn").Text(), object.Get("self_link").Text(), azureID(object))
	if name := object.Get("name").Text(); id != "" && name != "" {
		return id + " " + name
	}
	return ""
}

// azureID returns an ID that names its subscription, and so is unique everywhere.
func azureID(object attr.Value) string {
	if id := object.Get("id").Text(); strings.HasPrefix(id, "/subscriptions/") {
		return id
	}
	return ""
}

// identityOf is the ID, or the name where each create of one object makes up an ID of its own.
func (p *Pass) identityOf(owner Owner) string {
	entry, _ := p.Project.ImportID(owner.Address.Type)
	if entry.SecondCreate == config.CreateTakesOver || entry.SecondCreate == config.CreateOverwrites {
		if names := entry.Candidates(owner.Attributes()); len(names) > 0 {
			return names[0]
		}
	}
	return owner.Attributes().Get("id").Text()
}

// ownSameObject judges two owners with one identity, which alone proves nothing. The first is of this root.
func (p *Pass) ownSameObject(a, b Owner) bool {
	x, y := p.liveAttributes(a), p.liveAttributes(b)
	for _, path := range []attr.Path{{"arn"}, {"self_link"}, {"accessor"}, {"uid"}, {"metadata", "0", "uid"}} {
		if first, second := x.Get(path...).Text(), y.Get(path...).Text(); first != "" && second != "" {
			return first == second && InSameScope(x, y)
		}
	}
	if azureID(x) != "" && globalName(x) != "" && globalName(x) == globalName(y) {
		return true
	}
	if b.Root != "" || a.Unstored || b.Unstored ||
		!p.SameProvider(p.providerOfOwner(a), p.providerOfOwner(b)) || !InSameScope(x, y) {
		return false
	}
	if first, second := p.UniqueNames(a.Address.Type, x), p.UniqueNames(b.Address.Type, y); len(first)*len(second) > 0 {
		return first[0] == second[0]
	}
	return !slices.ContainsFunc(x.Keys(), func(name string) bool {
		first, second := x.Get(name), y.Get(name)
		// Switches and timeouts steer the provider, and are often no part of the object.
		steers := first.Kind() == attr.KindBool || name == "timeouts"
		return !steers && !first.IsEmpty() && !second.IsEmpty() && !Equivalent(first, second)
	})
}

func (p *Pass) liveAttributes(owner Owner) attr.Value {
	if live, ok := p.Plan.Refreshed(owner.Address); ok && owner.Root == "" && owner.Deposed == "" {
		return live
	}
	return owner.Attributes()
}

func (p *Pass) providerOfOwner(owner Owner) addrs.ProviderConfig {
	if object := p.State.Object(owner.Address); object != nil {
		return object.Provider
	}
	return p.ProviderOf(owner.Address)
}
