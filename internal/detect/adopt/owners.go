package adopt

import (
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
)

// indexOwners indexes the objects that are managed already, by their fingerprints.
func indexOwners(pass *detect.Pass) detect.Owners[string] {
	return detect.IndexOwners(pass, func(owner detect.Owner) []string {
		entry, _ := pass.Project.ImportID(owner.Address.Type)
		return fingerprints(owner.Address, entry, owner.Attributes())
	})
}

// scopeAttributes tell apart objects of one name.
var scopeAttributes = []string{"arn", "region", "project", "namespace", "self_link"}

// otherOwner returns an owner of the object other than the create.
func (s *plannedCreate) otherOwner(owners detect.Owners[string], object attr.Value) (detect.Owner, bool) {
	counts := func(owner detect.Owner) bool {
		return !owner.Is(s.addr) && !slices.ContainsFunc(scopeAttributes, func(name string) bool {
			here, there := object.Get(name).Text(), owner.Attributes().Get(name).Text()
			return here != "" && there != "" && here != there
		})
	}
	return owners.Find(counts, fingerprints(s.addr, s.entry, object)...)
}

// fingerprints includes the import ID, because some types make up an id at creation.
func fingerprints(addr addrs.Address, entry config.ImportID, object attr.Value) []string {
	own := object.Canonical
	for _, name := range []string{"name", "arn", "id"} {
		if value := object.Get(name); value.Text() != "" {
			own = value.Text
		}
	}
	keys := append(entry.Candidates(object), own())
	for i, key := range keys {
		keys[i] = addr.Type + " " + key
	}
	return keys
}
