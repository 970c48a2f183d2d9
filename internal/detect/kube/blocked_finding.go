package kube

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// blocked reports one object for all the changes that need it.
func blocked(ctx context.Context, pass *detect.Pass, needs []need) detect.Finding {
	first, finalizers := needs[0], needs[0].live.Finalizers
	f := detect.Finding{
		// The finding has no Address. Otherwise another finding about the instance could
		// hide it, or it could hide the loss of data in a delete.
		Subject: first.change.Address.String(), Scope: first.change.Address.String(),
		Location: pass.Config.Location(first.change.Address),
		Evidence: []string{"its deletion began at " + pass.Since(first.live.DeletionTimestamp)},
		Advice: "Find out why the controller of each finalizer has not cleared it. " +
			"Often the controller is not running.",
	}
	if first.inside {
		f.Subject, f.Scope = "namespace/"+first.ref.Name, ""
	} else if !first.change.Action.Destroys() {
		f.Address = first.change.Address
	}
	all := finalizers
	if first.ref.IsNamespace() {
		cluster, _ := pass.Cluster(ctx, pass.ProviderOf(first.change.Address)) // it has just answered
		remains := cluster.Remains(ctx, first.ref.Name)
		finalizers = slices.Concat(finalizers, remains.Finalizers)
		f.Evidence, all = append(f.Evidence, describeRemains(remains)...), finalizers
		for _, object := range remains.Objects {
			all = slices.Concat(all, object.Finalizers)
		}
	}
	f.Summary = fmt.Sprintf("%s is being deleted and is blocked by %s, so %s",
		first.ref, named(finalizers), outcome(needs))
	for _, name := range lists.Distinct(all) {
		if meaning := meanings[name]; meaning != "" {
			f.Advice += fmt.Sprintf("\nThe finalizer %s %s.", name, meaning)
		}
	}
	f.Advice += "\nRemove a finalizer by hand only as a last resort. That skips its clean-up, and can leave a " +
		"load balancer, a disk or a DNS record behind."

	var affected []addrs.Address
	for _, n := range needs {
		affected = append(affected, n.change.Address)
		if n.change.Action == tfplan.Create {
			f.Covers = append(f.Covers, n.change.Address) // an object that is being deleted must not be imported
		}
	}
	if inside := lists.Where(needs, func(n need) bool { return n.inside }); len(inside) > 0 {
		f.Evidence = append(f.Evidence, "the plan creates these resources in the namespace: "+words.Few(
			lists.Map(inside, func(n need) string { return n.change.Address.String() }), detect.MaxListed))
	}
	logged := lists.Set(pass.LoggedErrors())
	f.Explains = func(d tfdiags.Diagnostic) bool {
		return logged[d] && (d.Address.IsZero() || slices.Contains(affected, d.Address)) && d.Mentions(symptoms...)
	}
	return f
}

// symptoms are the providers' words when they wait for a deletion, or fail on an object that is being deleted.
var symptoms = []string{
	"context deadline exceeded", "timeout while waiting for", "still exists", "waiting for deletion",
	"Timed out when waiting for resource", "is being terminated", "object is being deleted",
}

// meanings says what Kubernetes' own finalizers wait for.
var meanings = map[string]string{
	"kubernetes":                   "is cleared when the namespace is empty and every API of the cluster answers",
	"kubernetes.io/pvc-protection": "is cleared when no Pod uses the claim",
	"kubernetes.io/pv-protection":  "is cleared when no claim is bound to the volume",
	"foregroundDeletion":           "is cleared when the objects that this one owns are gone",

	"service.kubernetes.io/load-balancer-cleanup": "is cleared when the cloud's load balancer has been deleted",
	"customresourcecleanup.apiextensions.k8s.io":  "is cleared when every object of that kind is gone",
}

func named(finalizers []string) string {
	switch len(finalizers) {
	case 0:
		return "the objects that remain in it"
	case 1:
		return "the finalizer " + finalizers[0]
	}
	return "the finalizers " + words.And(finalizers)
}

func outcome(needs []need) string {
	switch {
	case needs[0].isOwn() && needs[0].change.Action.Destroys():
		return "the planned delete will not finish"
	case needs[0].isOwn() && needs[0].change.Action.Creates():
		return "the planned create will fail"
	case slices.ContainsFunc(needs, func(n need) bool { return n.inside }):
		return "nothing can be created in it"
	}
	return "a destroy of it cannot finish"
}

// describeRemains first lists the objects that have finalizers, because Kubernetes
// deletes the other objects without help.
func describeRemains(remains kubeapi.Remains) []string {
	slices.SortStableFunc(remains.Objects, func(a, b kubeapi.Remnant) int {
		return cmp.Compare(len(b.Finalizers), len(a.Finalizers))
	})
	lines := detect.Listed(remains.Objects, func(o kubeapi.Remnant) string {
		line := fmt.Sprintf("%s %s remains in the namespace", o.Kind, o.Name)
		if len(o.Finalizers) > 0 {
			line += ", blocked by " + named(o.Finalizers)
		}
		return line
	})
	if len(remains.Objects)+len(remains.Unread) == 0 {
		lines = append(lines, "no object remains in the namespace")
	}
	for _, complaint := range remains.Complaints {
		lines = append(lines, "the namespace controller says: "+strings.TrimSpace(complaint))
	}
	return append(lines, words.Lines(lists.Map(remains.Unread, error.Error), 3)...)
}
