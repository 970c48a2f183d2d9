package adopt

import (
	"context"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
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
		if v := x.judgeUntried(s, ids, creators); v.outcome != found {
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
func (x *search) judgeUntried(s *plannedCreate, ids []string, creators detect.Owners[string]) searchResult {
	needsRuns := func(format string, args ...any) searchResult {
		return because(refused, format, args...).
			advising("Run tfrepair with --adopt, which starts more remote runs to compare the object with its block.")
	}
	owner, owned := s.otherOwner(x.owners(), s.planned)
	twin, hasTwin := s.otherOwner(creators, s.planned)
	switch {
	case s.occupant.Objection != "":
		return s.byCluster(searchResult{})
	case len(ids) == 0:
		return because(refused, "tfrepair has no import ID for an existing %s", s.addr.Type)
	case owned && owner.Root == "":
		return x.managedAlready(owner)
	case owned:
		return needsRuns("%s has an object with the same name, which may be the same object", owner)
	case hasTwin:
		return sameMatch(twin)
	case s.mayHaveSecret():
		return needsRuns("the next apply might overwrite a secret in it")
	case len(s.parents()) > 0:
		return needsRuns("it takes a value from %s, which the plan also creates or changes", s.parents()[0])
	}
	return searchResult{outcome: found}
}

// mayHaveSecret is true for every Secret, because an apply removes the keys that the block does not set.
func (s *plannedCreate) mayHaveSecret() bool {
	return s.occupant.Kind == "Secret" || slices.ContainsFunc(s.arguments(), func(name string) bool {
		return s.planned.Get(name).IsSensitive()
	})
}
