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

// InSameScope reports whether two objects agree in every scope attribute that is known in the planned object.
func InSameScope(stored, planned attr.Value) bool {
	return !slices.ContainsFunc(Scopes, func(name string) bool {
		return !Satisfies(stored.Get(name), planned.Get(name))
	})
}

// IsLogical reports whether a type's objects exist only in the state. Two such entries are never the same object.
func IsLogical(resourceType string) bool {
	provider, _, _ := strings.Cut(resourceType, "_")
	return slices.Contains([]string{"terraform", "null", "random", "time", "tls"}, provider)
}

// UniqueNames returns the import IDs that follow from an object's arguments, the most likely first. It
// returns nil if creating the type twice with the same arguments makes two objects.
func (p *Pass) UniqueNames(resourceType string, object attr.Value) []string {
	entry, _ := p.Project.ImportID(resourceType)
	if entry.SecondCreate == config.CreateDuplicates || IsLogical(resourceType) {
		return nil
	}
	return entry.Candidates(object)
}

// SameProvider reports whether two provider configurations are known to reach the same server or account.
func (p *Pass) SameProvider(a, b addrs.ProviderConfig) bool {
	if block := p.Config.ProviderBlock(a); block != nil && block.Arguments["for_each"] != nil {
		return false
	}
	return a == b || !p.NoConfig && Identical(p.Provider(a).Settings, p.Provider(b).Settings)
}

var typeVersion = regexp.MustCompile(`_v\d\w*$`)

// Unversioned returns a type without the version at its end, as in kubernetes_namespace_v1.
func Unversioned(resourceType string) string { return typeVersion.ReplaceAllString(resourceType, "") }

// maxAlike limits how many owners are compared in pairs. An ID that more owners share is treated as a constant.
const maxAlike = 100

// SharedObjects returns the owners of each object that has several. An owner is in this state, in an
// import block, or in a scanned root. The first owner is always in this root.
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

// IsShared reports whether an instance's object has another owner that the plan does not destroy.
func (p *Pass) IsShared(addr addrs.Address) bool {
	return slices.ContainsFunc(p.SharedObjects(), func(owners []Owner) bool {
		keeps := func(o Owner) bool { return !o.Is(addr) && !o.Action.Destroys() }
		return slices.ContainsFunc(owners, func(o Owner) bool { return o.Is(addr) }) &&
			slices.ContainsFunc(owners, keeps)
	})
}

// globalName is equal for two types that manage the same object, as aws_alb and aws_lb do. A resource that is
// only attached to an object, such as a policy, may have that object's ARN but has no name.
func globalName(object attr.Value) string {
	id := cmp.Or(object.Get("arn").Text(), object.Get("self_link").Text(), azureID(object))
	if name := object.Get("name").Text(); id != "" && name != "" {
		return id + " " + name
	}
	return ""
}

// azureID returns the object's ID if the ID includes a subscription, and so is globally unique.
func azureID(object attr.Value) string {
	if id := object.Get("id").Text(); strings.HasPrefix(id, "/subscriptions/") {
		return id
	}
	return ""
}

// identityOf returns the owner's ID. It returns the name instead for a type where each create
// of the same object generates a new ID.
func (p *Pass) identityOf(owner Owner) string {
	entry, _ := p.Project.ImportID(owner.Address.Type)
	if entry.SecondCreate == config.CreateTakesOver || entry.SecondCreate == config.CreateOverwrites {
		if names := entry.Candidates(owner.Attributes()); len(names) > 0 {
			return names[0]
		}
	}
	return owner.Attributes().Get("id").Text()
}

// ownSameObject reports whether two owners with the same identity manage the same object. The
// identity alone does not prove that. Owner a is in this root.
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
		// Flags and timeouts control the provider's behaviour, and are often not part of the object.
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
