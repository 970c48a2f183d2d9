package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/tfplan"
)

// One call to a Kubernetes cluster lists the objects of a kind, with their owners. Kubernetes creates are
// therefore checked without any flag, and no import is tried for a name that is free.

// inCluster reports whether a planned create will fail because its cluster has the object.
func inCluster(ctx context.Context, pass *detect.Pass, change *tfplan.Change) bool {
	if !kubeapi.MakesObject(change.Address.Type) {
		return false
	}
	occupant, _ := pass.OccupantOf(ctx, change.Address, change.After())
	return occupant.Exists && !occupant.Reused
}

// checkClusters asks the clusters concurrently. It reports the calls that failed, and the replacements that
// will fail.
func checkClusters(ctx context.Context, pass *detect.Pass) (findings []detect.Finding, anyExists bool) {
	creates := lists.Where(pass.Plan.Changes, func(c *tfplan.Change) bool {
		return kubeapi.MakesObject(c.Address.Type) && (adoptable(pass, c) || c.Action == tfplan.Replace)
	})
	findings = slices.Concat(parallel.Map(creates, detect.MaxConcurrent, func(c *tfplan.Change) []detect.Finding {
		if c.Action == tfplan.Replace {
			return checkReplacement(ctx, pass, c)
		}
		if _, err := pass.OccupantOf(ctx, c.Address, c.After()); err != nil {
			return []detect.Finding{pass.ClusterNotChecked(c.Address, err)}
		}
		return nil
	})...)
	return findings, slices.ContainsFunc(creates, func(c *tfplan.Change) bool {
		return c.Action == tfplan.Create && inCluster(ctx, pass, c)
	})
}

// checkReplacement finds a replacement whose new object has a name that will not be free.
func checkReplacement(ctx context.Context, pass *detect.Pass, change *tfplan.Change) []detect.Finding {
	addr := change.Address
	occupant, _ := pass.OccupantOf(ctx, addr, change.After()) // deletion-blocked reports a failed read
	if !occupant.Exists || occupant.Reused {
		return nil
	}
	// The finding has no Address, because the finding for the replacement's cause would then hide it.
	f := detect.Finding{
		Subject: addr.String(), Scope: addr.String(), Location: pass.Config.Location(addr), Title: "Name already taken",
		Evidence: []string{occupant.Evidence},
	}
	old, _ := kubeapi.RefOf(addr.Type, change.Before())
	switch {
	case old.Key() == occupant.Key() && change.CreateFirst:
		f.Summary = fmt.Sprintf(
			"%s is created again under the same name before the old object is destroyed, so apply will fail", addr)
		f.Advice = "Give the new object another name, or remove create_before_destroy from this resource and from " +
			"the resources that depend on it."
	case !freedByPlan(pass)[occupant.Key()]:
		f.Summary = fmt.Sprintf("%s is replaced by %s, which exists, so apply will fail", addr, occupant.Ref)
		f.Advice = "Give the new object a name that is free."
		if !change.CreateFirst {
			f.Summary += " after it has deleted " + old.String()
		}
		if occupant.Objection != "" {
			f.Evidence = append(f.Evidence, occupant.Objection)
		}
	default:
		return nil
	}
	return []detect.Finding{f}
}

// freedByPlan returns the keys of the objects that the plan destroys.
func freedByPlan(pass *detect.Pass) map[string]bool {
	type key struct{}
	return detect.Memo(pass, key{}, func() map[string]bool {
		freed := map[string]bool{}
		for _, change := range pass.Plan.Changes {
			if change.Action.Destroys() {
				for _, key := range clusterKeys(change.Address.Type, change.Before()) {
					freed[key] = true
				}
			}
		}
		return freed
	})
}

// clusterKeys identifies an object across the resource types that can manage it, such as kubernetes_manifest.
func clusterKeys(resourceType string, object attr.Value) []string {
	if ref, ok := kubeapi.RefOf(resourceType, object); ok {
		return []string{ref.Key()}
	}
	return nil
}

// restatesObject reports whether a difference exists only because an import does not fill in the manifest
// attribute. Real changes appear in the object attribute.
func (s *plannedCreate) restatesObject(d attr.Difference) bool {
	return s.addr.Type == kubeapi.ManifestType && d.Path[0] == "manifest" && !d.After.HasUnknown() &&
		!slices.Contains(d.Path, "stringData")
}

// restatesLabel reports whether a difference is a label or an annotation by which an object with a generated
// name was found. The object has it, although an import hides the keys under kubernetes.io.
func (s *plannedCreate) restatesLabel(d attr.Difference) bool {
	isLabel := len(d.Path) > 2 && d.Path[0] == "metadata" && (d.Path[2] == "labels" || d.Path[2] == "annotations")
	return isLabel && d.Before.IsEmpty() && s.match.source == fromQuery &&
		!kubeapi.MetadataOf(s.addr.Type, s.planned).Get("generate_name").IsEmpty()
}

// askClusters is repeated for each round, since an import may make another object's namespace known.
func (x *search) askClusters(ctx context.Context) {
	for _, s := range x.creates {
		if s.open() {
			s.occupant, _ = x.OccupantOf(ctx, s.addr, s.planned) // checkClusters reports a failed read
			s.managedBy = func(owner detect.Owner) (bool, bool) { return x.Holds(ctx, owner, s.occupant) }
			if s.occupant.Reused {
				s.entry.SecondCreate = config.CreateOverwrites
			}
			x.offerGenerated(ctx, s)
		}
	}
}

// offerGenerated looks for an object whose name the cluster generated from a prefix.
func (x *search) offerGenerated(ctx context.Context, s *plannedCreate) {
	ids, generates, err := x.GeneratedLike(ctx, s.addr, s.planned)
	if !generates || x.unsearchable(s) != nil {
		return
	}
	s.entry.SecondCreate, s.obstacle = config.CreateDuplicates, cmp.Or(s.obstacle, err)
	// The other instances of its block have the same prefix.
	isSibling := func(owner detect.Owner) bool { return owner.Root == "" && owner.Address.Block() == s.addr.Block() }
	ids = slices.DeleteFunc(ids, func(id string) bool {
		_, held := x.owners().Find(isSibling, objectType(s.addr.Type)+" "+id)
		return held
	})
	switch {
	case len(ids) == 1:
		s.offerIDs(fromQuery, ids[0])
	case len(ids) > 1:
		s.equalMatches = detect.Listed(ids, func(id string) string { return "a match: " + id })
	case err == nil:
		s.occupant.Ref, _ = kubeapi.RefOf(s.addr.Type, s.planned)
		s.occupant.Name = kubeapi.MetadataOf(s.addr.Type, s.planned).Get("generate_name").Text() + "*"
	}
}

// settledByCluster reports whether the cluster's answer makes an import unnecessary.
func (s *plannedCreate) settledByCluster() bool {
	return s.occupant.IsAbsent() || s.occupant.Objection != ""
}

// byCluster corrects a result with the cluster's answer.
func (s *plannedCreate) byCluster(v searchResult) searchResult {
	switch o := s.occupant; {
	case o.IsAbsent():
		return because(notFound, "the cluster has no %s", o.Ref)
	case o.Objection != "":
		return searchResult{outcome: refused, reason: errors.New(o.Objection), advice: o.Advice}
	case o.Exists && (v.outcome == untried || v.outcome == notFound):
		return because(refused, "no import has confirmed it: %w", v.reason).
			advising("If the object belongs to this root module, import it. If not, give this resource another name.")
	}
	return v
}
