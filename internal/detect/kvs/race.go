package kvs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfplan"
)

var writeConflict = detect.Rule{
	ID:       "kvs-write-conflict",
	Title:    "Lost write race",
	Severity: detect.Error,
	Doc: "A key write was refused for its etag.\n\n" +
		"All the keys of a store share one etag, so a write to any key by anyone else, between the provider's read " +
		"of that etag and its own write, fails the apply. The provider does not retry. Only the failed run shows " +
		"it: pass its output with `--log`.\n\n" +
		"`apply` makes that write again, if the plan still has it, with backoff and at most four attempts. It is " +
		"safe where it overwrites nothing.\n\n" +
		"A provisioner that passes the store's `etag` attribute to the data plane gets the same error every time, " +
		"because that is the control plane's etag. No retry is offered for it, and it is found without a log.",
	Kinds: []fix.Kind{fix.KindApply},
	Run:   detect.Together(detect.Each(loadStores, findLostWrites), findWrongPlane),
}

func findLostWrites(_ context.Context, pass *detect.Pass, s *store) []detect.Finding {
	lost := lists.Where(logged(pass, saysLostWrite), func(d runlog.Diagnostic) bool { return s.quotes(d.Text()) })
	var findings []detect.Finding
	for _, v := range s.views {
		for _, w := range lists.Where(v.writers, (*writer).writes) {
			if own := lists.Where(lost, w.lost); len(own) > 0 {
				findings = append(findings, lostWrite(pass, s, v, w, own))
			}
		}
	}
	return findings
}

// verbs begin the provider's error for each kind of write to one key.
var verbs = map[tfplan.Action][]string{
	tfplan.Create:  {"creating"},
	tfplan.Update:  {"updating"},
	tfplan.Delete:  {"deleting"},
	tfplan.Replace: {"deleting"},
}

// lost reports whether the error is about the very write that is still pending.
// A key that the log failed to create, and that the plan now updates, has been
// written since.
func (w *writer) lost(d runlog.Diagnostic) bool {
	if w.exclusive() {
		return d.Concerns(w.address.String())
	}
	anotherResource := d.Address != "" && !d.Concerns(w.address.String())
	sameWrite := slices.ContainsFunc(verbs[w.action], func(verb string) bool {
		return strings.HasPrefix(d.Summary, verb)
	})
	if anotherResource || w.unknownKeys || !sameWrite {
		return false
	}
	key := strings.Join(strings.Fields(w.keys()[0]), " ")
	// Where CI has masked the key, a whole address must do.
	masked := d.Address == w.address.String() && strings.Contains(d.Summary, "***)")
	return masked || d.Mentions("Key ("+key+")") || d.Mentions(","+key+")")
}

func lostWrite(pass *detect.Pass, s *store, v *view, w *writer, errs []runlog.Diagnostic) detect.Finding {
	planned := pass.Plan.Change(w.address).Action
	f := detect.Finding{
		Severity: detect.Error,
		Address:  w.address,
		Summary:  fmt.Sprintf("another writer changed %s during the apply, and this write was refused", s),
		Evidence: []string{"the log says: " + saysLostWrite, fmt.Sprintf("the plan still has to %s it", planned)},
		Advice: "If this keeps happening, stagger the store's writers: they share one etag even when they write " +
			"different keys.",
		Covers:   []addrs.Address{w.address},
		Explains: explaining(errs),
	}
	if v.err != nil {
		f.Evidence = append(f.Evidence, "trying again cannot be judged while the data plane gives no answer")
		return f
	}
	retry := fix.Fix{
		Kind: fix.KindApply, Risk: fix.Review, Title: "Make the write again",
		Steps: []fix.Step{
			fix.Apply{
				Intents: []fix.Intent{{Address: w.address, Actions: []tfplan.Action{planned}}}, RetryOn: saysLostWrite,
			},
		},
	}
	if (planned == tfplan.Create || w.exclusive() && !w.unknownKeys) && v.unread(w) == nil && !v.impact(w).loses() {
		retry.Risk = fix.Safe
		f.Evidence = append(f.Evidence, "the write overwrites nothing")
	} else {
		f.Evidence = append(f.Evidence, "the write replaces or deletes what is live, which may be the other writer's")
	}
	// Not the etag: on a busy store that never holds still for long enough.
	retry.Basis = s.arn + " " + retry.Risk.String()
	f.Fixes = []fix.Fix{retry}
	return f
}
