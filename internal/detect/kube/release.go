package kube

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// releases lists the releases that may be stuck. That includes creates, because a killed install leaves
// nothing in the state. It excludes deletes, because Helm can uninstall a pending release.
func releases(_ context.Context, pass *detect.Pass) []*tfplan.Change {
	return lists.Where(pass.Plan.Changes, func(c *tfplan.Change) bool {
		if c.Address.Type != kubeapi.ReleaseType || c.Address.Data {
			return false
		}
		stays := c.Action == tfplan.Update || c.Action == tfplan.NoOp
		// A saved plan may be older than the run that was killed.
		mayBeStale := pass.Plan.Saved && c.Action == tfplan.Update
		return !pass.NoConfig && (c.Action == tfplan.Create || mayBeStale) || stays && isPending(c.Before())
	})
}

func isPending(release attr.Value) bool { return kubeapi.IsPending(release.Get("status").Text()) }

func findStuck(ctx context.Context, pass *detect.Pass, change *tfplan.Change) []detect.Finding {
	ref, ok := kubeapi.RefOf(change.Address.Type, change.After())
	if !ok {
		return nil
	}
	revisions, err := pass.Revisions(ctx, change.Address, ref)
	switch {
	case err != nil && isPending(change.Before()):
		return []detect.Finding{stuckByPlan(pass, change, ref, err)}
	case err != nil:
		return []detect.Finding{pass.ClusterNotChecked(change.Address, err)}
	}
	settled := slices.IndexFunc(revisions, func(r kubeapi.Revision) bool { return !kubeapi.IsPending(r.Status) })
	if settled < 0 {
		settled = len(revisions)
	}
	if settled == 0 {
		return nil
	}
	f := stuck(pass, change, ref, revisions[0])
	f.Evidence = append(f.Evidence, describeEarlier(revisions[settled:]))
	f.Advice = "Make sure that no Terraform or Helm run is changing this release, here or in CI: a release is also " +
		"pending during a normal run. Then unlock the release, and apply."
	cluster, _ := pass.Cluster(ctx, pass.ProviderOf(change.Address)) // it has just answered
	f.Fixes = []fix.Fix{unlock(fix.Cluster{Provider: pass.ProviderOf(change.Address), Server: cluster.Server()},
		revisions[:settled], revisions[settled:])}
	return []detect.Finding{f}
}

func stuck(pass *detect.Pass, change *tfplan.Change, ref kubeapi.Ref, pending kubeapi.Revision) detect.Finding {
	addr := change.Address
	since := ""
	if !pending.Began.IsZero() {
		since = " since " + pass.Since(pending.Began)
	}
	f := detect.Finding{
		Address: addr, Covers: []addrs.Address{addr},
		Summary:  fmt.Sprintf("%s has been %s%s, so apply will fail", addr, pending.Status, since),
		Evidence: []string{fmt.Sprintf("revision %d of %s was started and never finished", pending.Revision, ref)},
		Sides:    detect.Sides{Config: "declared", State: "present", Live: pending.Status},
		Explains: func(d tfdiags.Diagnostic) bool {
			return (d.Address.IsZero() || d.Address == addr) &&
				d.Mentions("another operation (install/upgrade/rollback) is in progress", "name that is still in use")
		},
	}
	if change.Action == tfplan.Create {
		f.Sides.State = "missing"
	}
	if change.Action == tfplan.NoOp {
		f.Severity = detect.Warning
		f.Summary = fmt.Sprintf("%s has been %s%s, so its next upgrade will fail", addr, pending.Status, since)
	}
	seconds, _ := change.After().Get("timeout").Int()
	if timeout := time.Duration(seconds) * time.Second; pass.Now.Sub(pending.Began) < timeout {
		f.Evidence = append(f.Evidence,
			fmt.Sprintf("its timeout of %s has not passed, so the run may still be in progress", words.About(timeout)))
	}
	return f
}

// stuckByPlan relies on the status that the provider read, for when tfrepair cannot read Helm's records.
func stuckByPlan(pass *detect.Pass, change *tfplan.Change, ref kubeapi.Ref, cause error) detect.Finding {
	metadata := change.Before().Get("metadata")
	if items := metadata.Items(); len(items) > 0 {
		metadata = items[0] // version 2 of the provider
	}
	revision, _ := metadata.Get("revision").Int()
	pending := kubeapi.Revision{Status: change.Before().Get("status").Text()}
	pending.Release, pending.Revision = ref.Name, int(revision)
	if seconds, _ := metadata.Get("last_deployed").Int(); seconds > 0 {
		pending.Began = time.Unix(seconds, 0)
	}
	f := stuck(pass, change, ref, pending)
	f.Evidence = append(f.Evidence, "tfrepair cannot read Helm's records, so it offers no fix: "+cause.Error())
	f.Advice = "Make sure that no Terraform or Helm run is changing this release. Then save and delete Helm's record " +
		"of that revision, which is usually a Secret:\n" +
		fix.Shell("kubectl", "delete", "secret", pending.Name(), "--namespace", ref.Namespace)
	return f
}

func describeEarlier(earlier []kubeapi.Revision) string {
	if len(earlier) == 0 {
		return "the release has no earlier revision; the next install takes over the objects that this revision created"
	}
	deployed := slices.IndexFunc(earlier, func(r kubeapi.Revision) bool { return r.Status == "deployed" })
	kept := earlier[max(deployed, 0)]
	return fmt.Sprintf("revision %d is %s, and is kept", kept.Revision, cmp.Or(kept.Status, "the previous revision"))
}

func unlock(cluster fix.Cluster, pending, earlier []kubeapi.Revision) fix.Fix {
	var follows string
	if len(earlier) > 0 {
		follows = earlier[0].UID
	}
	return fix.Fix{
		Kind: fix.KindUnlock, Risk: fix.Destructive, Basis: pending[0].UID,
		Title: "Clear the pending revision, if you know that its run has ended",
		Steps: lists.Map(pending, func(r kubeapi.Revision) fix.Step {
			return fix.DropRevision{
				Cluster: cluster, Record: r.Record, ResourceVersion: r.ResourceVersion, Follows: follows,
			}
		}),
		Afterwards: "The interrupted run may have changed some of the release's objects, and Helm no longer has a " +
			"record of that. Apply the change that the run was making, and then check those objects.",
	}
}
