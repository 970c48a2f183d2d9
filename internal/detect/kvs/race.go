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
	Title:    "Write conflict",
	Severity: detect.Error,
	Doc: "A key write was refused because the store's etag had changed.\n\n" +
		"All the keys of a store share one etag. The provider reads that etag and then writes. If anyone else writes " +
		"any key in between, the apply fails, and the provider does not retry. Only the failed run shows this error, " +
		"so pass its output with `--log`.\n\n" +
		"`apply` repeats the write if it is still in the plan, with backoff and at most four attempts. The fix is " +
		"safe if the write overwrites nothing.\n\n" +
		"A provisioner that passes the store's `etag` attribute to the data plane gets the same error every time, " +
		"because that attribute is the control plane's etag. The rule finds such a provisioner without a log, " +
		"and offers no retry.",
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

// lost reports whether the error is about the write that is still pending. If the logged run failed
// to create a key and the plan now updates that key, someone has written it since.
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
	// If CI has masked the key, the resource's full address must match.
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
		Advice: "If this keeps happening, run the store's writers at different times: they share one etag even " +
			"when they write different keys.",
		Covers:   []addrs.Address{w.address},
		Explains: explaining(errs),
	}
	if v.err != nil {
		f.Evidence = append(f.Evidence, "tfrepair cannot check whether a retry is safe, "+
			"because the data plane does not answer")
		return f
	}
	retry := fix.Fix{
		Kind: fix.KindApply, Risk: fix.Review, Title: "Retry the write",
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
		f.Evidence = append(f.Evidence, "the write replaces or deletes live data, "+
			"which the other writer may have written")
	}
	// The basis is not the etag, which on a busy store changes between the preview and the run.
	retry.Basis = s.arn + " " + retry.Risk.String()
	f.Fixes = []fix.Fix{retry}
	return f
}
