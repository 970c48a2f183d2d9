package founding_test

import (
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
)

const stale = "kvs-etag-stale:" + lab.Store

func wantNoWrites(t *testing.T, kvs *lab.KVS) {
	t.Helper()
	if writes := kvs.Writes(); len(writes) > 0 {
		t.Fatalf("the store got the writes %v", writes)
	}
}

func TestDescribeDenied(t *testing.T) {
	onEach(t, lab.Sample(engines...), func(t *testing.T, engine lab.Engine) {
		kvs := lab.StartKVS(t)
		stack := lab.NewStack(t, lab.Case(lab.DescribeDeniedCase), kvs, engine)
		lab.DenyDescribe(stack, kvs)
		files := stack.Snapshot()

		report := stack.Fix("--allow", "review")
		denied := report.Rule("kvs-access-denied")
		if len(denied) != 1 || denied[0].Severity != "error" || len(denied[0].Fixes) > 0 {
			t.Fatalf("want one error and no fix from\n%s", report)
		}
		report.Want(2, denied[0].ID)
		stack.Run("check").WantExit(2).
			WantOutput(fakekvs.Caller, `"Effect": "Allow"`, `"`+fakekvs.Data+`DescribeKeyValueStore"`,
				`"`+kvs.Store(lab.StoreName).ARN+`"`)
		files.WantUnchanged()
		wantNoWrites(t, kvs)

		// Once the permission is granted, the etags of the two planes differ, as they always do. Writing the key
		// changes only one of them.
		kvs.Allow()
		stack.Apply()
		stack.Check("--fail-on", "warning").Want(0)
	})
}

func TestStaleETag(t *testing.T) {
	onEach(t, lab.Sample(engines...), func(t *testing.T, engine lab.Engine) {
		kvs := lab.StartKVS(t)
		stack := lab.NewStack(t, lab.Case(lab.StaleETagCase), kvs, engine)
		lab.StaleETag(stack, kvs, lab.StoreComment)
		addUnrelatedChange(stack)
		wantFreshETag := func() {
			t.Helper()
			if got, want := stack.State().Attr(lab.Store, "etag"), kvs.Store(lab.StoreName).ControlETag; got != want {
				t.Fatalf("the state has the etag %s, want %s", got, want)
			}
			wantNoWrites(t, kvs)
		}

		stack.Check().Want(0, stale).WantOffer(stale, "refresh", "safe")
		stack.Fix().Want(0).WantFixed(stale, "refresh")
		wantFreshETag()

		// If a configured attribute has changed too, the refresh needs review.
		kvs.SetComment(lab.StoreName, "edited in the console")
		files := stack.Snapshot()
		stack.Fix("--fail-on", "warning").Want(2, stale).WantOffer(stale, "refresh", "review").
			WantOutput("edited in the console")
		files.WantUnchanged()
		stack.Fix("--allow", "review").WantFixed(stale, "refresh")
		wantFreshETag()

		// Only a fresh etag passes this step: without a refresh, a stale etag is refused.
		if changes := stack.Plan("-refresh=false", "-out=next").Changes; len(changes) != 2 ||
			changes[lab.Store] != "update" || changes[unrelated] != "create" {
			t.Fatalf("the next plan is %v", changes)
		}
		stack.Apply("next")
	})
}
