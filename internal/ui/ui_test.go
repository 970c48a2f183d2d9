package ui

import (
	"context"
	"encoding/base64"
	"errors"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lab/screen"
	"tfrepair/internal/repair"
)

// A flow is the whole app, under Bubble Tea, on an emulated screen.
type flow struct {
	*screen.Screen
	cancel context.CancelFunc
	copied chan string

	ended  chan struct{}
	result Result
	err    error
}

func startFlow(t *testing.T, r *root, terminal screen.Options, env ...string) *flow {
	t.Parallel()
	in, keyboard, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(keyboard.Close(), in.Close()) })
	ctx, cancel := context.WithCancel(t.Context())
	f := &flow{
		Screen: screen.New(t, keyboard, terminal), cancel: cancel,
		copied: make(chan string, 1), ended: make(chan struct{}),
	}
	_, _ = f.Write([]byte(ansi.SetModeLineFeedNewLine)) // as a terminal's driver does
	a := newApp(ctx, []*root{r},
		Options{Env: append([]string{"TERM=xterm-256color", "COLORTERM=truecolor", "TTY_FORCE=1"}, env...)})
	a.clipboard = func(text string) error { f.copied <- text; return nil }
	go func() {
		defer close(f.ended)
		f.result, f.err = a.run(in, f.Screen, tea.WithWindowSize(80, 24))
	}()
	return f
}

func (f *flow) end() {
	<-f.ended
	f.WantRestored()
}

func TestFlowFromFindingToScrollback(t *testing.T) {
	s := &fakeSession{findings: sample()}
	f := startFlow(t, s.root("envs/prod"), screen.Options{Silent: true})
	f.Await("Orphaned mount", "r rescan")
	f.Type(screen.Down, screen.Enter)
	f.Await("Press y")
	f.Type("c")
	const command = "terraform apply -replace=grafana_service_account_token.terraform"
	wantEqual(t, "the desktop's clipboard", command, <-f.copied)
	f.Until("the terminal's clipboard", func() bool {
		return strings.Contains(f.Raw(), "]52;c;"+base64.StdEncoding.EncodeToString([]byte(command)))
	})
	f.Type("y")
	f.Await("Repaired")
	f.Type("q")
	f.end()
	f.Await("✓ fixed "+tokenID, "1 error and 3 warnings left")
	if f.err != nil || f.result.Interrupted ||
		f.result.Roots[0].Diagnosis.Finding(tokenID).Status != repair.StatusFixed {
		t.Errorf("the app ended with %+v, %v", f.result, f.err)
	}
	wantEqual(t, "closes", 1, s.called("close"))
}

func TestInterruptionWaitsForTheWrite(t *testing.T) {
	for name, interrupt := range map[string]func(*flow){
		"ctrl+c":       func(f *flow) { f.Type(screen.CtrlC, screen.CtrlC, "q") },
		"cancellation": func(f *flow) { f.cancel() },
	} {
		t.Run(name, func(t *testing.T) {
			saving := newGate()
			s := &fakeSession{findings: sample(), onRun: func(ctx context.Context, _ *executor.Job) error {
				<-ctx.Done()
				saving.hold()
				return nil
			}}
			f := startFlow(t, s.root("envs/prod"), screen.Options{})
			f.Await("r rescan")
			f.Type(screen.Enter)
			f.Await("Press y")
			f.Type("y")
			f.Await("Importing...")
			interrupt(f)
			<-saving.reached
			f.Await("waiting for Terraform")
			wantEqual(t, "closes during the write", 0, s.called("close"))
			saving.open()
			f.end()
			f.Await(mountID, "Run tfrepair again")
			wantEqual(t, "interrupted", true, f.result.Interrupted)
		})
	}
}

func TestQuittingDuringAScanIsAnInterruption(t *testing.T) {
	s := &fakeSession{onScan: func(ctx context.Context, _ func([]repair.Finding)) error {
		<-ctx.Done()
		return ctx.Err()
	}}
	f := startFlow(t, s.root("envs/prod"), screen.Options{})
	f.Await("Planning")
	f.Type("q")
	f.end()
	if !f.result.Interrupted || f.result.Roots[0].Err != nil || s.called("close") != 1 {
		t.Errorf("the app ended with %+v after %v", f.result, s.calls)
	}
}

func TestARootThatCannotBeOpenedClosesTheApp(t *testing.T) {
	missing := errors.New("no .tf files")
	f := startFlow(t, newRoot(".", func(context.Context) (session, error) { return nil, missing }), screen.Options{})
	f.end()
	if f.result.Interrupted || !errors.Is(f.result.Roots[0].Err, missing) || strings.TrimSpace(f.Text()) != "" {
		t.Errorf("the app ended with %+v, and left\n%s", f.result, f.Text())
	}
}

func TestAPanicRestoresTheTerminal(t *testing.T) {
	s := &fakeSession{onScan: func(context.Context, func([]repair.Finding)) error { panic("out of range") }}
	f := startFlow(t, s.root("envs/prod"), screen.Options{})
	f.end()
	if f.err == nil || f.result.Interrupted || !strings.Contains(f.err.Error(), "out of range") {
		t.Errorf("the app ended with %+v, %v", f.result, f.err)
	}
}

func TestTheEditorIsLentTheTerminal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the editor is a shell command")
	}
	s := &fakeSession{findings: sample(), dir: t.TempDir(), editErr: errors.New("main.tf is Terragrunt's copy")}
	f := startFlow(t, s.root("."), screen.Options{}, `EDITOR=/bin/sh -c 'echo "$0" >"$1"'`)
	f.Await("r rescan")
	f.Type("e")
	f.Await("Your edit will not be kept: main.tf is Terragrunt's copy", "r rescan")
	f.Type("q")
	f.end()
	written, _ := os.ReadFile(filepath.Join(s.dir, "main.tf"))
	wantEqual(t, "the editor's first argument", "+14\n", string(written))
	wantEqual(t, "scans", 2, s.called("scan"))
}

func TestColoursSuitTheBackground(t *testing.T) {
	for name, test := range map[string]struct {
		terminal screen.Options
		red      string
	}{
		"dark":    {screen.Options{Background: color.Black}, `38;2;255;138;128`},
		"light":   {screen.Options{Background: color.White}, `38;2;184;24;36`},
		"unknown": {screen.Options{Silent: true}, `[\[;]31[;m]`},
	} {
		t.Run(name, func(t *testing.T) {
			f := startFlow(t, (&fakeSession{findings: sample()}).root("."), test.terminal)
			f.Until(test.red, func() bool { return regexp.MustCompile(test.red).MatchString(f.Raw()) })
			f.cancel()
			f.end()
		})
	}
}

func TestSixteenColoursAreLeftAsTheyAre(t *testing.T) {
	f := startFlow(t, (&fakeSession{findings: sample()}).root("."), screen.Options{}, "TERM=linux", "COLORTERM=")
	f.Await("r rescan")
	f.Type("q")
	f.end()
	if strings.Contains(f.Raw(), ansi.RequestBackgroundColor) {
		t.Error("the terminal was asked for its background")
	}
}

func TestAnyNoColorTurnsColourOff(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(\d*;)*([349][0-8]|10[0-7])(;\d*)*m`)
	for _, value := range []string{"1", "0", "yes"} {
		t.Run(value, func(t *testing.T) {
			f := startFlow(t, (&fakeSession{findings: sample()}).root("."), screen.Options{}, "NO_COLOR="+value)
			f.Await("✗ Orphaned mount", "! Stale etag", "r rescan")
			f.Type("x")
			f.Await("Why should this finding be ignored?")
			f.Type(screen.CtrlC)
			f.end()
			if found := colour.FindString(f.Raw()); found != "" {
				t.Errorf("the screen was sent %q", found)
			}
		})
	}
}
