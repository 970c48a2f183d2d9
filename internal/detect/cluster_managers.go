package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// WhoChanged says, as lines of evidence, who set some attributes of a refreshed object, and when.
// Only Kubernetes keeps such a record, so there are none for any other object.
func (p *Pass) WhoChanged(ctx context.Context, change *tfplan.Change, paths []attr.Path) []string {
	addr, live := change.Address, change.Before()
	if !kubeapi.MakesObject(addr.Type) {
		return nil
	}
	ref, ok := kubeapi.RefOf(addr.Type, live)
	if !ok || ref.IsRelease() || p.NoConfig {
		return nil
	}
	object, err := p.ClusterObject(ctx, addr, ref)
	switch {
	case err != nil && !errors.Is(err, kubeapi.ErrUnconfigured):
		return []string{"could not ask the cluster who made the change: " + err.Error()}
	case object == nil:
		return nil
	}
	// The provider still shares in a list to which another has added, so it comes last.
	managers := slices.Clone(object.ManagedFields)
	slices.SortStableFunc(managers, func(a, b kubeapi.FieldManager) int { return b.Time.Compare(a.Time) })
	others := lists.Where(managers, func(m kubeapi.FieldManager) bool {
		return !m.IsTerraform() && m.Subresource != "status"
	})
	managers = slices.Concat(others, lists.Where(managers, kubeapi.FieldManager.IsTerraform))
	setter := func(path attr.Path) int {
		return slices.IndexFunc(managers, func(m kubeapi.FieldManager) bool {
			// Whoever holds what is left of a list or a map need not be the one who took from it.
			lost := m.IsTerraform() && (live.Get(path...).IsEmpty() || live.Get(path...).Len() > 0)
			return !lost && m.Sets(addr.Type, live, path)
		})
	}
	return lists.Map(lists.GroupBy(paths, setter), func(set []attr.Path) string {
		names, was := words.Few(words.Of(set), 3), "was"
		if len(set) > 1 {
			was = "were"
		}
		if i := setter(set[0]); i >= 0 {
			return fmt.Sprintf("%s %s set by %s", names, was, p.describeManager(managers[i]))
		}
		unknown := "the cluster has no record of who changed " + names + ", as when a field is removed"
		if len(others) > 0 {
			unknown += "; the last other writer on record is " + p.describeManager(others[0])
		}
		return unknown
	})
}

func (p *Pass) describeManager(m kubeapi.FieldManager) string {
	who := "the field manager " + cmp.Or(m.Manager, "with no name")
	if m.IsTerraform() {
		who += " (another Terraform run)"
	}
	if m.Subresource != "" {
		who += " through /" + m.Subresource
	}
	if m.Time.IsZero() {
		return who + ", at a time that the cluster did not record"
	}
	return who + ", whose last change was at " + p.Since(m.Time)
}
