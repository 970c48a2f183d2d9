package adopt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform"
)

// withoutRuns reports the creates whose object is in its cluster, and starts no remote run. The cluster's list
// proves that the object exists. The run that proves the fix then confirms the import, and refuses the fix if the
// next apply would replace the object.
func (x *search) withoutRuns(ctx context.Context) []detect.Finding {
	x.askClusters(ctx)
	b := x.classifier()
	existing := lists.Where(x.creates, func(s *plannedCreate) bool { return inCluster(ctx, x.Pass, s.change) })
	creators := detect.Owners[string]{}
	for _, s := range existing {
		creators.Add(detect.Owner{Address: s.addr, Attributes: s.change.After}, s.occupant.Key())
	}
	return lists.Map(existing, func(s *plannedCreate) detect.Finding {
		ids := x.templateIDs(ctx, s, s.values(attr.Unknown()))
		if v := x.judgeUntried(ctx, s, ids, creators); v.outcome != found {
			return b.declined(s, v)
		}
		f := s.orphaned()
		f.Evidence = append(f.Evidence,
			"the import has not been tried, because a diagnosis starts only one remote run; the fix tries it first")
		f.Fixes = x.importFixes(terraform.Import{Address: s.addr, ID: ids[0]}, fix.Fix{Risk: fix.Review, Basis: ids[0]})
		return f
	})
}

// judgeUntried says whether an import may be offered although the object has not been compared with its block.
// It must refuse every object that classifier.matched refuses, except one that the next apply would replace.
func (x *search) judgeUntried(
	ctx context.Context, s *plannedCreate, ids []string, creators detect.Owners[string],
) searchResult {
	needsRuns := func(format string, args ...any) searchResult {
		return because(refused, format, args...).
			advising("Run tfrepair with --adopt, which starts more remote runs to compare the object with its block.")
	}
	var live kubeapi.Metadata
	if !s.occupant.IsRelease() {
		listed, _ := x.ClusterObject(ctx, s.addr, s.occupant.Ref) // the same answer has shown that the object exists
		live = *cmp.Or(listed, &live)
	}
	old, destroyed := x.destroyedAsOtherType(s, ids, live.UID)
	labels := s.foreignLabels(live.Labels)
	owner, owned := s.otherOwner(x.owners(), s.planned)
	twin, hasTwin := s.otherOwner(creators, s.planned)
	switch {
	case s.occupant.Objection != "":
		return s.byCluster(searchResult{})
	case x.unsearchable(s) != nil:
		return searchResult{outcome: refused, reason: x.unsearchable(s)}
	case destroyed:
		return because(refused, "%s has the same ID, and its planned delete may destroy this object", old).
			advising("%s", old.AdviseOnDelete(x.Engine))
	case len(ids) == 0:
		return because(refused, "tfrepair has no import ID for an existing %s", s.addr.Type)
	case owned && owner.Root == "":
		return x.managedAlready(owner)
	case owned:
		return needsRuns("%s has an object with the same name, which may be the same object", owner)
	case hasTwin:
		return sameMatch(twin)
	case len(labels) > 0:
		return because(refused, "its labels name another owner: %s", strings.Join(labels, ", ")).
			advising("If the object belongs to someone else, give this resource another name.")
	case s.mayHaveSecret():
		return needsRuns("the next apply might overwrite a secret in it")
	case len(s.parents()) > 0:
		return needsRuns("it takes a value from %s, which the plan also creates or changes", s.parents()[0])
	}
	return searchResult{outcome: found}
}

// destroyedAsOtherType returns a resource of another type, such as kubectl_manifest, whose planned destroy may
// delete the object that has one of these IDs or this UID.
func (x *search) destroyedAsOtherType(s *plannedCreate, ids []string, uid string) (detect.Owner, bool) {
	object := s.planned.With("metadata", attr.List(attr.At(attr.Path{"uid"}, attr.String(uid))))
	for _, owner := range x.DoomedOwners(slices.Concat(ids, detect.ObjectIDs(object))...) {
		if owner.Address.Type != s.addr.Type && !detect.IsLogical(owner.Address.Type) && s.mayManage(owner, object) {
			return owner, true
		}
	}
	return detect.Owner{}, false
}

// foreignLabels describes the labels of the existing object which suggest that it belongs to someone else.
func (s *plannedCreate) foreignLabels(live map[string]string) []string {
	planned := kubeapi.MetadataOf(s.addr.Type, s.planned)
	var labels []attr.Difference
	for key, value := range live {
		path := attr.Path{"labels", key}
		labels = append(labels, attr.Difference{Path: path, Before: attr.String(value), After: planned.Get(path...)})
	}
	return foreignTags(labels)
}

// mayHaveSecret is true for every Secret, because an apply removes the keys that the block does not set.
func (s *plannedCreate) mayHaveSecret() bool {
	return s.occupant.Kind == "Secret" || slices.ContainsFunc(s.arguments(), func(name string) bool {
		return s.planned.Get(name).IsSensitive()
	})
}
