package adopt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
)

// holdings indexes the objects that are managed already, by their fingerprints.
// Terraform imports an object at a second address without a word, and a destroy
// at either then deletes it.
type holdings map[string][]holding

type holding struct {
	holder string
	object attr.Value
}

func readHoldings(pass *detect.Pass) holdings {
	held := holdings{}
	for _, root := range append([]detect.OtherRoot{{State: pass.State}}, pass.Others...) {
		for _, object := range root.State.Objects {
			holder := object.Address.String()
			if root.Name != "" {
				holder += " in " + root.Name
			}
			if entry, _ := pass.Project.ImportID(object.Address.Type); !object.Address.Data {
				held.add(holder, object.Address, entry, object.Attributes())
			}
		}
	}
	for _, change := range pass.Plan.Changes {
		if entry, _ := pass.Project.ImportID(change.Address.Type); change.Importing {
			held.add(change.Address.String(), change.Address, entry, change.Before())
		}
	}
	return held
}

func (h holdings) add(holder string, addr addrs.Address, entry config.ImportID, object attr.Value) {
	for _, key := range fingerprints(addr, entry, object) {
		h[key] = append(h[key], holding{holder, object})
	}
}

// places are the attributes that tell apart objects of one name.
var places = []string{"arn", "region", "project", "namespace", "self_link"}

// of returns a holder of the object other than the suspect, or "".
func (h holdings) of(s *suspect, object attr.Value) string {
	for _, key := range fingerprints(s.addr, s.entry, object) {
		for _, held := range h[key] {
			elsewhere := slices.ContainsFunc(places, func(name string) bool {
				here, there := object.Get(name).Text(), held.object.Get(name).Text()
				return here != "" && there != "" && here != there
			})
			if !elsewhere && held.holder != s.addr.String() {
				return held.holder
			}
		}
	}
	return ""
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

func (x *search) holder(s *suspect, object attr.Value) string { return x.holdings().of(s, object) }

var (
	// ownerTag matches the tags that name an owner outright.
	ownerTag = regexp.MustCompile(`(?i)(^|[:/_.-])(owner|owned.?by|team|managed.?by)$`)
	// scopeTag matches those that tell one deployment from another, if both sides set them.
	scopeTag = regexp.MustCompile(`(?i)(^|[:/_.-])(project|stack|env|environment|stage|workspace|app|application|service|repo|repository)$`)
)

// foreignTags describes the tags by which the object looks like someone else's.
func foreignTags(differences []attr.Difference) []string {
	var foreign []string
	for _, d := range differences {
		if len(d.Path) < 2 || !slices.Contains([]string{"tags", "tags_all", "labels"}, d.Path[len(d.Path)-2]) {
			continue
		}
		key := d.Path[len(d.Path)-1]
		if d.Before.IsEmpty() || d.After.IsUnknown() || strings.EqualFold(d.Before.Text(), d.After.Text()) {
			continue
		}
		if ownerTag.MatchString(key) || scopeTag.MatchString(key) && !d.After.IsEmpty() {
			foreign = append(foreign, fmt.Sprintf("%s = %s", key, d.Before))
		}
	}
	slices.Sort(foreign)
	return slices.Compact(foreign) // tags_all repeats tags
}
