package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/discover/roots"
	"tfrepair/internal/discover/terragrunt"
	"tfrepair/internal/fix"
	"tfrepair/internal/parallel"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/runner"
)

// parsed returns a program that was given these flags.
func parsed(t *testing.T, flags string) *program {
	t.Helper()
	p := &program{}
	cmd := p.command()
	if err := cmd.ParseFlags(withTwoDashes(strings.Fields(flags), cmd.Flags())); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOneDashLeavesValuesAlone(t *testing.T) {
	got := withTwoDashes(strings.Fields("-chdir=-a check -only -odd -init -log - -h --ignore -odd -- -rest"),
		Command().Flags())
	if want := "--chdir=-a check --only -odd --init --log - -h --ignore -odd -- -rest"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExpiryWindow(t *testing.T) {
	// To the rule, 0 means its default.
	for text, want := range map[string]time.Duration{
		"14d": 14 * 24 * time.Hour, "1h30m": 90 * time.Minute, "0": time.Nanosecond,
	} {
		if got := parsed(t, "-expiry-window "+text).expiryWindow; got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestAPanicIsExitOne(t *testing.T) {
	code, message := exitCode(parallel.Recover(func() error { panic("oops") }))
	if code != exitFailure || !strings.Contains(message, "oops") || !strings.Contains(message, "TestAPanicIsExitOne") {
		t.Errorf("got exit %d and %q", code, message)
	}
}

func TestAnInterruptionHidesNoOtherError(t *testing.T) {
	for want, err := range map[string]error{
		"interrupted":                   fmt.Errorf("planning: %w", context.Canceled),
		"interrupted: the disk is full": errors.Join(context.Canceled, errors.New("the disk is full")),
	} {
		if code, got := exitCode(interruption(interruption(err))); code != exitInterrupted || got != want {
			t.Errorf("got exit %d and %q, want %q", code, got, want)
		}
	}
}

func TestExitCodes(t *testing.T) {
	with := func(severity detect.Severity, status repair.Status) repair.Result {
		findings := []repair.Finding{{Finding: detect.Finding{Severity: severity}, Status: status}}
		return repair.Result{Diagnosis: &repair.Diagnosis{Findings: findings}}
	}
	open, failed, broken := with(detect.Error, repair.StatusOpen), with(detect.Error, repair.StatusFailed),
		repair.Result{Err: errors.New("broken")}
	for i, test := range []struct {
		flags   string
		results []repair.Result
		app     bool
		want    int
	}{
		{"", []repair.Result{open}, false, 2},
		{"", []repair.Result{with(detect.Warning, repair.StatusOpen), with(detect.Error, repair.StatusIgnored),
			with(detect.Error, repair.StatusFixed)}, false, 0},
		{"-fail-on=warning", []repair.Result{with(detect.Warning, repair.StatusOpen)}, false, 2},
		{"-fail-on=warning", []repair.Result{with(detect.Info, repair.StatusOpen)}, false, 0},
		{"-fail-on=never", []repair.Result{open}, false, 0},
		{"-fail-on=never", []repair.Result{failed}, false, 1},
		{"", []repair.Result{failed}, true, 2},
		{"", []repair.Result{open, broken}, false, 1},
	} {
		targets := []*target{{}, {}, {}}
		if got, _ := exitCode(parsed(t, test.flags).exitError(targets, test.results, !test.app)); got != test.want {
			t.Errorf("case %d: exit %d, want %d", i, got, test.want)
		}
	}
}

func TestFixCommands(t *testing.T) {
	p := parsed(t, "-var key=hunter2 -var-file=b.tfvars -backend-config=password=hunter2 -log=- -adopt -only=* -plan=p -format=json")
	root := roots.Root{Dir: "app", Workspace: "blue", VarFiles: []string{"a.tfvars"}, DataDir: "/my cache"}
	f := repair.Finding{
		Finding: detect.Finding{Rule: "drift", Subject: `a.b["c d"]`},
		Offers: []repair.Offer{
			{Kind: fix.KindEdit, Risk: fix.Review}, {Initialises: true, Kind: fix.KindInit},
			{Kind: fix.KindEdit, Risk: fix.Review},
		},
	}
	const same = `--only 'drift:a.b["c d"]' --chdir app --workspace blue --var-file a.tfvars --var key=<value> --var-file b.tfvars --log <file> --adopt`
	for i, want := range []string{
		"--fix --allow review " + same,
		"--fix --use init " + same + " --backend-config password=<value>",
		same + "  # then choose this fix in the app",
	} {
		if got, want := p.fixCommand(&target{home: root}, f, i), "TF_DATA_DIR='/my cache' tfrepair "+want; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestSuggestedCommandsKeepTheVersionToRestore(t *testing.T) {
	p, here := parsed(t, "-fix -dry-run -from v7"), &target{home: roots.Root{Dir: "."}}
	restore := repair.Offer{Kind: fix.KindRestore, Risk: fix.Review}
	f := repair.Finding{Finding: detect.Finding{Rule: "state-lost"}, Offers: []repair.Offer{restore}}
	for _, command := range []string{
		p.fixCommand(here, f, 0), p.groupCommand(here, repair.GroupOffer{Offer: restore}, nil),
		p.approveCommand(here, "9a1b"),
	} {
		if again := parsed(t, strings.TrimPrefix(command, "tfrepair ")); again.from != "v7" {
			t.Errorf("%s restores from version %q, want v7", command, again.from)
		}
	}
}

func TestProgressPrinter(t *testing.T) {
	for terminal, want := range map[bool]string{
		false: "[3s] Refreshing: 2 of 5, at a.b\nrunning: terraform apply\n  | a.b: Creating...\n",
		true:  "\r[3s] Refreshing: 2 \r                   \rrunning: terraform apply\n  | a.b: Creating...\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			m := newProgressPrinter(&out, terminal, func() int { return 20 })
			m.listen(progress.Event{Kind: progress.Phase, Text: "Quick"})
			m.listen(progress.Event{Kind: progress.Output, Text: "from init"})
			m.pause()
			m.listen(progress.Event{Kind: progress.Refresh, Done: 2, Total: 5, Text: "a.b"})
			time.Sleep(logDelay + time.Millisecond)
			m.listen(progress.Event{Kind: progress.StepStarted, Text: "terraform apply"})
			m.listen(progress.Event{Kind: progress.Output, Text: "a.b: Creating..."})
			m.mute()
			m.note("unseen")
			time.Sleep(time.Minute)
			if got := out.String(); !strings.HasSuffix(got, want) || !terminal && got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestACommandKeepsTheWorkspaceOfItsRun(t *testing.T) {
	t.Setenv("TF_WORKSPACE", "prod")
	if got, want := parsed(t, "").undoCommandLine(&target{home: roots.Root{Dir: "."}}, "1"),
		"tfrepair undo 1 --workspace prod"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAManualFixHasNoCommand(t *testing.T) {
	f := repair.Finding{Offers: []repair.Offer{{Kind: fix.KindEdit, Manual: true}}}
	if got := parsed(t, "").fixCommand(&target{}, f, 0); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestARootThatCouldNotBeOpenedIsTriedAfresh(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")
	if err := errors.Join(os.WriteFile("terragrunt.hcl", nil, 0o644), os.WriteFile("main.tf", nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	p := parsed(t, "")
	targets, err := p.selectTargets()
	if err != nil {
		t.Fatal(err)
	}
	project := p.project(targets)
	for _, want := range []error{terragrunt.ErrNotInstalled, runner.ErrNoEngine} {
		if _, err := project.Open(t.Context(), 0); !errors.Is(err, want) {
			t.Errorf("got %v, want %q", err, want)
		}
		_ = os.Remove("terragrunt.hcl") // the second time, it is gone
	}
}

func TestAReportRecommendsNeitherAFailedFixNorTheNextOne(t *testing.T) {
	for failed, want := range []int{0, 1} {
		f := repair.Finding{Offers: []repair.Offer{{Kind: "import"}, {Kind: "park"}}, Status: repair.StatusFailed}
		f.Offers[failed].Failed = true
		got := parsed(t, "").presentFinding(&target{}, f)
		if len(got.Fixes) != want || !strings.Contains(got.Advice, "--use "+string(f.Offers[failed].Kind)) {
			t.Errorf("with fix %d failed, the report has %+v and says: %s", failed, got.Fixes, got.Advice)
		}
	}
}
