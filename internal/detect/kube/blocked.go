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

// A need is an object that must not be stuck in its deletion, for the sake of one change.
type need struct {
	change *tfplan.Change
	ref    kubeapi.Ref
	// inside is set if ref is only the namespace of what the change creates.
	inside bool

	live *kubeapi.Metadata
	err  error
}

// needsOf lists what a change depends on. Neither the state nor the plan shows that an object is being
// deleted, so one that the plan leaves alone is looked at only if a log says that something went wrong.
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
	// One finding for each object, under the instance that holds it if there is one.
	var findings []detect.Finding
	held := lists.Where(needs, need.isHeld)
	held = slices.Concat(lists.Where(held, need.isOwn), lists.Where(held, func(n need) bool { return n.inside }))
	for _, same := range lists.GroupBy(held, func(n need) string { return n.live.UID }) {
		findings = append(findings, blocked(ctx, pass, same))
	}
	for _, n := range needs {
		switch {
		case n.inside && kubeapi.IsForbidden(n.err):
			// A role for one namespace may seldom read that namespace itself, so this is no cause for alarm.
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

// isHeld leaves out an object that only waits for its grace period. A namespace's own finalizer is in its spec.
func (n need) isHeld() bool {
	return n.live != nil && n.live.IsDeleting() && (len(n.live.Finalizers) > 0 || n.ref.IsNamespace())
}
