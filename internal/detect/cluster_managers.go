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

// WhoChanged returns lines of evidence that say who set the given attributes of a refreshed object, and
// when. Only Kubernetes records this, so the result is empty for any other object.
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
	// Terraform is sorted last, because it remains a manager of a list after someone else has added an item.
	managers := slices.Clone(object.ManagedFields)
	slices.SortStableFunc(managers, func(a, b kubeapi.FieldManager) int { return b.Time.Compare(a.Time) })
	others := lists.Where(managers, func(m kubeapi.FieldManager) bool {
		return !m.IsTerraform() && m.Subresource != "status"
	})
	managers = slices.Concat(others, lists.Where(managers, kubeapi.FieldManager.IsTerraform))
	setter := func(path attr.Path) int {
		return slices.IndexFunc(managers, func(m kubeapi.FieldManager) bool {
			// The manager of the remaining items of a list or a map may not be the one who removed an item.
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
		unknown := "the cluster has no record of who changed " + names + ", which is usual when a field is removed"
		if len(others) > 0 {
			unknown += "; the last recorded writer other than Terraform is " + p.describeManager(others[0])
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
