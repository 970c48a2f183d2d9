// Package kube finds what only the cluster can tell: a Helm release that is pending,
// and an object whose deletion does not end.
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
			Doc: "Finalizers hold a Kubernetes object that the plan deletes or creates anew.\n\n" +
				"The object has been asked to go, and stays until each finalizer is cleared. A delete then times " +
				"out, and a create fails, also that of anything inside such a namespace. With `--log`, every " +
				"object of the root is checked.\n\n" +
				"The finding names the finalizers, and what remains in a namespace. There is no fix: to remove a " +
				"finalizer skips the clean-up that it stands for, such as deleting a load balancer or a disk.",
		},
		detect.Rule{
			ID: "release-stuck", Title: "Helm release stuck", Severity: detect.Error,
			Kinds: []fix.Kind{fix.KindUnlock}, Run: detect.Each(releases, findStuck), NeedsOnlyPlan: true,
			Doc: "A Helm release is pending, so no install or upgrade can start.\n\n" +
				"A run that is killed leaves its revision as `pending-install`, `pending-upgrade` or " +
				"`pending-rollback`. Each later apply then says that another operation is in progress, or that " +
				"the name is still in use.\n\n" +
				"`unlock` deletes Helm's record of the pending revision, and keeps all that is deployed. It is " +
				"destructive, because an upgrade that is still running looks the same. The journal keeps the " +
				"record, and `tfrepair undo` puts it back.",
		},
	)
}
