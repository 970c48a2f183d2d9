// Package kube finds problems that only the cluster shows: a Helm release that is
// pending, and an object whose deletion does not finish.
package kube

import (
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
)

// Rules returns the family's rules.
func Rules() []detect.Rule {
	return detect.FamilyKube.Of(
		detect.Rule{
			ID: "deletion-blocked", Title: "Deletion blocked", Severity: detect.Error, Run: findBlocked,
			Doc: "Finalizers block the deletion of a Kubernetes object that the plan deletes or creates again.\n\n" +
				"The object's deletion has begun, and the object remains until each finalizer is cleared. A delete " +
				"then times out, and a create fails. If the object is a namespace, every create inside it fails too. " +
				"With `--log`, the rule checks every object of the root.\n\n" +
				"The finding names the finalizers, and the objects that remain in a namespace. No fix is offered, " +
				"because removing a finalizer skips its clean-up, such as the deletion of a load balancer or a disk.",
		},
		detect.Rule{
			ID: "release-stuck", Title: "Helm release stuck", Severity: detect.Error,
			Kinds: []fix.Kind{fix.KindUnlock}, Run: detect.Each(releases, findStuck), NeedsOnlyPlan: true,
			Doc: "A Helm release is pending, so no install or upgrade can start.\n\n" +
				"A run that is killed leaves its revision as `pending-install`, `pending-upgrade` or " +
				"`pending-rollback`. Each later apply then says that another operation is in progress, or that the " +
				"name is still in use.\n\n" +
				"`unlock` deletes Helm's record of the pending revision, and keeps all deployed objects. The fix is " +
				"destructive, because an upgrade that is still running looks the same. The journal keeps the record, " +
				"and `tfrepair undo` restores it.",
		},
	)
}
