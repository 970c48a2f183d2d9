package kube

import (
	"context"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/tfplan"
)

// A need is an object on which one change depends. The change fails if the object's deletion is stuck.
type need struct {
	change *tfplan.Change
	ref    kubeapi.Ref
	// inside is set if ref is only the namespace of the object that the change creates.
	inside bool

	live *kubeapi.Metadata
	err  error
}

// needsOf lists the objects on which a change depends. Neither the state nor the plan shows that an object
// is being deleted, so an object that the plan does not change is checked only with --log.
func needsOf(pass *detect.Pass, change *tfplan.Change) (needs []need) {
	if change.Address.Data || !kubeapi.MakesObject(change.Address.Type) {
		return nil
	}
	add := func(values attr.Value) kubeapi.Ref {
		ref, ok := kubeapi.RefOf(change.Address.Type, values)
		if ok && !ref.IsRelease() && (len(needs) == 0 || needs[0].ref != ref) {
			needs = append(needs, need{change: change, ref: ref})
		}
		return ref
	}
	if change.Action.Destroys() || pass.Log != nil && change.Action != tfplan.Forget {
		add(change.Before())
	}
	if change.Action.Creates() {
		// The default namespace cannot be deleted.
		if namespace := add(change.After()).Namespace; namespace != "" && namespace != "default" {
			needs = append(needs, need{change: change, ref: kubeapi.NamespaceRef(namespace), inside: true})
		}
	}
	return needs
}

func findBlocked(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	var needs []need
	for _, change := range pass.Plan.Changes {
		needs = append(needs, needsOf(pass, change)...)
	}
	needs = parallel.Map(needs, detect.MaxConcurrent, func(n need) need {
		n.live, n.err = pass.ClusterObject(ctx, n.change.Address, n.ref)
		return n
	})
	// There is one finding for each object. It is reported at the instance that manages the object, if there is one.
	var findings []detect.Finding
	held := lists.Where(needs, need.isBlocked)
	held = slices.Concat(lists.Where(held, need.isOwn), lists.Where(held, func(n need) bool { return n.inside }))
	for _, same := range lists.GroupBy(held, func(n need) string { return n.live.UID }) {
		findings = append(findings, blocked(ctx, pass, same))
	}
	for _, n := range needs {
		switch {
		case n.inside && kubeapi.IsForbidden(n.err):
			// A role that is limited to one namespace can seldom read the namespace object, so this is only a note.
			gap := detect.NotChecked("namespace:"+n.ref.Name, "whether "+n.ref.String()+" is being deleted", n.err)
			gap.Severity = detect.Info
			findings = append(findings, gap)
		case n.err != nil:
			findings = append(findings, pass.ClusterNotChecked(n.change.Address, n.err))
		}
	}
	return findings, ctx.Err()
}

func (n need) isOwn() bool { return !n.inside }

// isBlocked reports whether finalizers block the deletion. It is false for an object that only
// waits for its grace period. A namespace always has a finalizer, in its spec.
func (n need) isBlocked() bool {
	return n.live != nil && n.live.IsDeleting() && (len(n.live.Finalizers) > 0 || n.ref.IsNamespace())
}
