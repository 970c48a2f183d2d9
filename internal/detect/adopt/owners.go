package adopt

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
)

// indexOwners indexes the objects that are managed already, by their fingerprints.
func indexOwners(ctx context.Context, pass *detect.Pass) detect.Owners[string] {
	return detect.IndexRivals(ctx, pass, func(owner detect.Owner) []string {
		entry, _ := pass.Project.ImportID(owner.Address.Type)
		return fingerprints(owner.Address, entry, owner.Attributes())
	})
}

// scopeAttributes distinguish objects that have the same name.
var scopeAttributes = []attr.Path{
	{"arn"}, {"region"}, {"project"}, {"namespace"}, {"self_link"}, {"metadata", "0", "uid"},
	{"metadata", "first_deployed"}, {"metadata", "0", "first_deployed"}, // of a Helm release, which has no UID
}

// mayManage reports whether the owner's object could be the same object as this one.
func (s *plannedCreate) mayManage(owner detect.Owner, object attr.Value) bool {
	if s.managedBy != nil {
		if holds, known := s.managedBy(owner); known {
			return holds
		}
	}
	return !slices.ContainsFunc(scopeAttributes, func(path attr.Path) bool {
		here, there := object.Get(path...).Text(), owner.Attributes().Get(path...).Text()
		return here != "" && there != "" && here != there
	})
}

// otherOwner returns an owner of the object other than the create.
func (s *plannedCreate) otherOwner(owners detect.Owners[string], object attr.Value) (detect.Owner, bool) {
	counts := func(owner detect.Owner) bool { return !owner.Is(s.addr) && s.mayManage(owner, object) }
	return owners.Find(counts, fingerprints(s.addr, s.entry, object)...)
}

// destroyedOwner returns a resource of any type whose planned destroy may delete the object that has this import ID.
func (x *search) destroyedOwner(s *plannedCreate, object attr.Value, id string) (detect.Owner, bool) {
	// The import of a manifest has no UID, but kubectl_manifest stores it.
	ids := slices.Concat(detect.ObjectIDs(object), s.entry.Candidates(object), []string{id, s.occupant.UID})
	for _, owner := range x.DoomedOwners(ids...) {
		// The ID of a random_pet is often another object's name.
		if !hasLogicalProvider(owner.Address) && s.mayManage(owner, object) {
			return owner, true
		}
	}
	return detect.Owner{}, false
}

func hasLogicalProvider(addr addrs.Address) bool {
	provider, _, _ := strings.Cut(addr.Type, "_")
	return isLogical(provider)
}

// typeVersion matches the suffix that distinguishes a resource type from its earlier version.
var typeVersion = regexp.MustCompile(`_v\d+((alpha|beta)\d+)?$`)

// objectType is the same for resource types that manage the same objects.
func objectType(resourceType string) string {
	return strings.Replace(typeVersion.ReplaceAllString(resourceType, ""), "aws_default_", "aws_", 1)
}

// fingerprints returns the keys that identify an object. They include the import ID, because some types
// generate a new id attribute at each create.
func fingerprints(addr addrs.Address, entry config.ImportID, object attr.Value) []string {
	own := object.Canonical
	for _, name := range []string{"name", "arn", "id"} {
		if value := object.Get(name); value.Text() != "" {
			own = value.Text
		}
	}
	keys := append(entry.Candidates(object), own())
	for i, key := range keys {
		keys[i] = objectType(addr.Type) + " " + key
	}
	return append(keys, clusterKeys(addr.Type, object)...)
}
