package ui

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"tfrepair/internal/detect"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/tfconfig"
)

func TestFindingScreens(t *testing.T) {
	for _, screen := range []struct {
		name          string
		width, height int
		keys          []string
	}{
		{"findings", 80, 24, nil},
		{"findings-wide", 160, 20, nil},
		{"findings-narrow", 50, 24, nil},
		{"chain", 80, 24, []string{"j"}},
		{"drift", 80, 24, []string{"down", "down"}},
		{"drift-wide", 160, 20, []string{"jj"}},
		{"advice", 80, 24, []string{"G", "enter"}},
		{"selected", 80, 24, []string{"tab", "space", "space"}},
		{"filter", 80, 24, []string{"/", "WARN kv"}},
		{"help", 80, 24, []string{"?"}},
		{"help-wide", 160, 48, []string{"?"}},
	} {
		t.Run(screen.name, func(t *testing.T) {
			d := diagnose(t, &fakeSession{findings: sample()})
			d.resize(screen.width, screen.height)
			d.press(screen.keys...)
			d.golden(screen.name)
		})
	}
}

func TestHealthyRoot(t *testing.T) {
	d := diagnose(t, &fakeSession{})
	d.want("Nothing to repair", "No errors or warnings", "The plan passes: 1 to add")
	d.wantNo("preview", "fix all")
}

func TestFirstFrameDoesNotWaitForTheSession(t *testing.T) {
	opening := newGate()
	d := launch(t, Options{}, newRoot("envs/prod", func(context.Context) (session, error) {
		opening.hold()
		return &fakeSession{findings: sample()}, nil
	}))
	d.reach(opening)
	d.want("tfrepair  envs/prod", "Planning", "q quit")
	opening.open()
	d.settle()
	d.want("workspace prod", "Orphaned mount")
}

func TestProgressAndEarlyFindings(t *testing.T) {
	planning := newGate()
	s := &fakeSession{findings: sample(), onScan: func(ctx context.Context, early func([]repair.Finding)) error {
		early(sample()[1:2])
		progress.Report(ctx, progress.Event{
			Kind: progress.Refresh, Done: 120, Total: 480, Text: `module.edge.aws_s3_bucket.logs["eu"]`,
			Since: noon.Add(5 * time.Second),
		})
		planning.hold()
		return nil
	}}
	d := launch(t, Options{}, s.root("envs/prod"))
	d.now = func() time.Time { return noon.Add(72 * time.Second) }
	d.reach(planning)
	d.golden("planning")

	d.strike("enter")
	d.want("still running")
	planning.open()
	d.settle()
	wantEqual(t, "choices previewed during the scan", 0, len(s.choices))
	d.want("1 of 5")
}

func TestFailedScanCanBeRepeated(t *testing.T) {
	failure := errors.New(`workspace "prod" does not exist`)
	s := &fakeSession{findings: sample(), onScan: func(context.Context, func([]repair.Finding)) error {
		return failure
	}}
	d := diagnose(t, s)
	d.want("No diagnosis", `Workspace "prod" does not exist`, "press r")
	if result := d.result(); !errors.Is(result.Roots[0].Err, failure) || result.Interrupted {
		t.Errorf("result is %+v", result)
	}
	s.onScan = nil
	d.press("r")
	d.want("Orphaned mount")
	if result := d.result(); result.Roots[0].Err != nil || result.Roots[0].Diagnosis == nil {
		t.Errorf("result is %+v", result)
	}
}

func TestRescanKeepsThePlaceButNotTheChoices(t *testing.T) {
	s := &fakeSession{findings: sample()}
	d := diagnose(t, s)
	d.press("tab", "space", "j")
	s.findings = s.findings[1:]
	d.press("r")
	wantEqual(t, "finding under the cursor", driftID, d.root.page.current().ID())
	d.wantNo("selected")
}

func TestFilter(t *testing.T) {
	d := diagnose(t, &fakeSession{findings: sample()})
	d.press("/", "quota")
	d.want("No finding matches")
	if d.quitting {
		t.Fatal("a q in the filter quit the app")
	}
	d.press("ctrl+u", "main.tf", "enter")
	d.want("Findings /main.tf", "Orphaned mount")
	d.wantNo("Stale etag")
	d.press("esc")
	d.want("Stale etag")
}

func TestLongDetailScrollsUnderItsFixes(t *testing.T) {
	s := &fakeSession{findings: sample()}
	for i := range 40 {
		s.findings[0].Evidence = append(s.findings[0].Evidence, fmt.Sprintf("clue %d.", i))
	}
	d := diagnose(t, s)
	d.want("more lines", "Disable it")
	d.press("JJJJJJJJJ")
	d.want("clue 39.", "Disable it")
	d.press("j", "k")
	d.want("main.tf:14")
	d.press("d", "G")
	d.want("clue 39.", "Disable it")
}

func TestIgnore(t *testing.T) {
	s := &fakeSession{findings: sample()}
	d := diagnose(t, s)
	d.press("x", "enter")
	d.want("Give a reason")
	d.press("owned by the platform team", "enter")
	wantEqual(t, "reason", "owned by the platform team", s.finding(mountID).Reason)
	d.want("1 error", "The ignore block is in .tfrepair.hcl")
	d.press("G")
	d.want("Ignored: owned by the platform team")

	s.ignoreErr = errors.New("the cause of a failed plan cannot be ignored")
	d.press("g", "x", "why", "enter")
	d.want("The cause of a failed plan cannot be ignored")
}

func TestMissingVariables(t *testing.T) {
	s := &fakeSession{missing: []*tfconfig.Variable{
		{Name: "region", Description: "Where it runs"}, {Name: "password", Sensitive: true},
	}}
	d := diagnose(t, s)
	d.press("enter")
	d.want("var.region (1 of 2)", "Where it runs", "Type a value")
	d.press("eu-west-1")
	d.want("> eu-west-1")
	d.press("enter")
	d.send(tea.PasteMsg{Content: "BEGIN\nEND\n"})
	d.want("several lines")
	d.send(tea.PasteMsg{Content: "hunter2\n"})
	d.want("> *******")

	s.assignErr = errors.New(`"hunter2" is not a number`)
	d.press("enter")
	d.want("does not match this variable's type")
	d.wantNo("hunter2")
	s.assignErr = nil
	d.press("enter")
	wantEqual(t, "values", map[string]string{"region": "eu-west-1", "password": "hunter2"}, s.assigned)
	wantEqual(t, "scans", 2, s.called("scan"))

	d.press("v")
	d.want("var.region")
}

func many(n int) []repair.Finding {
	findings := make([]repair.Finding, n)
	for i := range findings {
		findings[i] = finding(detect.Finding{
			Rule: "drift", Severity: detect.Warning, Address: address(fmt.Sprintf(
				"module.platform.vault_mount.team[%d]", i)), Title: "Drift", Summary: "it drifted",
		}, repair.Offer{Title: "Refresh it", Steps: []string{"terraform apply -refresh-only"}})
	}
	return findings
}

func TestAFrameCostsTheSameWithManyFindings(t *testing.T) {
	cost := func(n int) float64 {
		d := diagnose(t, &fakeSession{findings: many(n)})
		d.press("G")
		d.want(fmt.Sprintf("%d of %[1]d", n), fmt.Sprintf("team[%d]", n-1))
		return testing.AllocsPerRun(10, func() { d.strike("k", "j") })
	}
	if few, lots := cost(50), cost(5000); lots > 1.2*few {
		t.Errorf("two keys make %.0f allocations with 5,000 findings, and %.0f with 50", lots, few)
	}
}

func BenchmarkKeyAmong5000Findings(b *testing.B) {
	for name, keys := range map[string]struct{ first, repeated []string }{
		"move":    {nil, []string{"j"}},
		"filter":  {[]string{"/"}, []string{"7", "ctrl+u"}},
		"preview": {[]string{"a"}, []string{"j"}},
	} {
		b.Run(name, func(b *testing.B) {
			d := diagnose(b, &fakeSession{findings: many(5000)})
			d.resize(160, 48)
			d.press(keys.first...)
			for b.Loop() {
				d.strike(keys.repeated...)
				d.View()
			}
		})
	}
}

func TestAManualFixIsShownAndNeverRun(t *testing.T) {
	s := &fakeSession{findings: sample()[:2]}
	s.findings[0].Offers[0].Manual, s.findings[0].Offers[0].Steps = true, []string{"# edit main.tf: add a block"}
	d := diagnose(t, s)
	d.resize(160, 48)
	d.want("by hand", "By hand, in the module's source", "# edit main.tf: add a block")
	d.wantNo("enter preview")
	for _, key := range []string{"enter", "space"} {
		d.press(key)
		d.want(manualNotice)
	}
	d.press("a")
	wantEqual(t, "the safe fixes", []repair.Choice{{Finding: tokenID}}, s.choices)
	d.press("esc", "tab", "enter")
	d.want("Press y to run this fix")
}

// An answer would be assigned to the session while the next scan is using it.
func TestNoVariableIsAskedForWhileAScanIsDue(t *testing.T) {
	s := &fakeSession{missing: []*tfconfig.Variable{{Name: "size"}}}
	d := launch(t, Options{}, s.root("envs/prod"))
	first := d.root.task
	d.root.queued = true // as on opening a root whose diagnosis is older than another root's repair
	<-first.done
	d.send(taskDoneMsg{first})
	d.wantNo("var.size")
	d.settle()
	d.want("var.size")
}
