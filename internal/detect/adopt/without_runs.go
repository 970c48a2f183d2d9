package adopt

import (
	"cmp"
	"context"
	"slices"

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
		id := cmp.Or(x.templateIDs(ctx, s, s.values(attr.Unknown()))...)
		if v := x.judgeUntried(s, id, creators); v.outcome != found {
			return b.declined(s, v)
		}
		f := s.orphaned()
		f.Evidence = append(f.Evidence,
			"the import has not been tried, because a diagnosis starts only one remote run; the fix tries it first")
		f.Fixes = x.importFixes(terraform.Import{Address: s.addr, ID: id}, fix.Fix{Risk: fix.Review, Basis: id})
		return f
	})
}

// judgeUntried says whether an import may be offered although the object has not been compared with its block.
// It must refuse every object that classifier.matched refuses, except one that the next apply would replace.
func (x *search) judgeUntried(s *plannedCreate, id string, creators detect.Owners[string]) searchResult {
	needsRuns := func(format string, args ...any) searchResult {
		return because(refused, format, args...).
			advising("Run tfrepair with --adopt, which starts more remote runs to compare the object with its block.")
	}
	// Objects of several kinds can have this ID, and the UID distinguishes them.
	listed := attr.At(attr.Path{"metadata"}, attr.List(attr.At(attr.Path{"uid"}, attr.String(s.occupant.UID))))
	old, destroyed := x.destroyedOwner(s, listed, id)
	labels := s.foreignLabels()
	owner, owned := s.otherOwner(x.owners(), s.planned)
	twin, hasTwin := s.otherOwner(creators, s.planned)
	switch {
	case s.occupant.Objection != "":
		return s.byCluster(searchResult{})
	case x.unsearchable(s) != nil:
		return searchResult{outcome: refused, reason: x.unsearchable(s)}
	case destroyed && old.Address.Type != s.addr.Type:
		return x.destroyedAs(old)
	case id == "":
		return because(refused, "tfrepair has no import ID for an existing %s", s.addr.Type)
	case owned && owner.Root == "":
		return x.managedAlready(owner)
	case owned:
		return needsRuns("%s has an object with the same name, which may be the same object", owner)
	case hasTwin:
		return sameMatch(twin)
	case len(labels) > 0:
		return namesOtherOwner("labels", labels)
	case s.mayHaveSecret():
		return needsRuns("the next apply might overwrite a secret in it")
	case len(s.parents()) > 0:
		return needsRuns("it takes a value from %s, which the plan also creates or changes", s.parents()[0])
	}
	return searchResult{outcome: found}
}

// foreignLabels describes the labels of the existing object which suggest that it belongs to someone else.
func (s *plannedCreate) foreignLabels() []string {
	planned := kubeapi.MetadataOf(s.addr.Type, s.planned)
	var labels []attr.Difference
	for key, value := range s.occupant.Labels {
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
