package ui

import (
	"context"
	"errors"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
)

func TestRootsAreScannedAFewAtATime(t *testing.T) {
	planning := newGate()
	slow := func() *fakeSession {
		return &fakeSession{onScan: func(ctx context.Context, _ func([]repair.Finding)) error {
			progress.Report(ctx, progress.Event{Kind: progress.Refresh, Done: 3, Total: 40})
			planning.hold()
			return nil
		}}
	}
	missing := errors.New("no .tf files")
	last := slow()
	d := launch(t, Options{Jobs: 1},
		(&fakeSession{findings: sample()}).root("envs/prod"),
		(&fakeSession{}).root("envs/staging"),
		newRoot("envs/old", func(context.Context) (session, error) { return nil, missing }),
		slow().root("platform/vault"),
		last.root("platform/dns"))
	for _, r := range d.roots[:3] {
		<-r.task.done
		d.send(taskDoneMsg{r.task})
	}
	d.reach(planning)
	d.golden("roots")
	wantEqual(t, "scans of a root that is waiting", 0, last.called("scan"))
	wantEqual(t, "interrupted, were the user to leave now", true, d.result().Interrupted)

	d.strike("G", "enter")
	d.reach(planning)
	d.want("platform/dns · workspace prod", "3/40 refreshed")
	planning.open()
	d.settle()
	if result := d.result(); result.Interrupted || !errors.Is(result.Roots[2].Err, missing) ||
		len(result.Roots[0].Diagnosis.Findings) != 5 {
		t.Errorf("result is %+v", result)
	}
}

func TestARootsLineBeginsWithWhatItsPlanDestroys(t *testing.T) {
	d := launch(t, Options{Jobs: 2}, (&fakeSession{findings: sample()}).root("blue"), (&fakeSession{}).root("green"))
	d.settle()
	d.roots[0].diagnosis.Pending.Destroy = 2
	d.resize(160, 50)
	d.want("blue   2 to destroy", "2 errors", "Orphaned mount")
}

func TestARootThatWasPartlyCheckedIsNotCalledHealthy(t *testing.T) {
	note := finding(detect.Finding{Rule: detect.Unchecked, Subject: "workspace-credentials", Severity: detect.Info})
	partly := &fakeSession{findings: []repair.Finding{note}}
	d := launch(t, Options{Jobs: 2}, partly.root("blue"), (&fakeSession{}).root("green"))
	d.settle()
	d.want("blue   partly checked", "green  healthy")
}

func TestARepairOutdatesTheOtherRoots(t *testing.T) {
	a, b := &fakeSession{findings: sample()}, &fakeSession{findings: sample()}
	d := launch(t, Options{Jobs: 2}, a.root("blue"), b.root("green"))
	d.settle()
	d.press("j", "enter", "esc", "k", "enter", "enter", "y", "enter", "esc")
	d.want("Roots", "1 fixed")
	wantEqual(t, "scans", 1, b.called("scan"))
	d.press("/", "gre", "enter", "enter")
	d.want("green · workspace")
	wantEqual(t, "scans", 2, b.called("scan"))
	d.press("esc", "esc", "r")
	wantEqual(t, "scans", []int{2, 3}, []int{a.called("scan"), b.called("scan")})
}
