//go:build unix

package cli_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"tfrepair/internal/lab"
)

func exitOf(t *testing.T, cmd *exec.Cmd) int {
	t.Helper()
	if err := cmd.Wait(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return cmd.ProcessState.ExitCode()
}

func TestSignalsWaitForTheWrite(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			s := tainted(t)
			s.Intercept(
				`if [ "$1 $2" = "state push" ]; then touch "$HOME/held"; while [ -e "$HOME/held" ]; do sleep 0.05; done; fi`)
			stderr, err := os.Create(s.Home + "/stderr")
			must(t, err)
			defer stderr.Close()
			cmd := s.Command("--fix", "--allow=review", "--use=untaint")
			cmd.Stderr = stderr
			must(t, cmd.Start())
			lab.Eventually(t, "the write to start", func() bool { return s.Exists(s.Home + "/held") })

			for sent := 1; sent <= 3; sent++ {
				must(t, cmd.Process.Signal(signal))
				lab.Eventually(t, "the signal to be acknowledged", func() bool {
					return strings.Count(s.Read(stderr.Name()), "stopping") == sent
				})
			}
			s.Remove(s.Home + "/held")
			if exit := exitOf(t, cmd); exit != 130 {
				t.Errorf("exit %d, want 130, after\n%s", exit, s.Read(stderr.Name()))
			}
			s.WantPlan(nil)
			if plans := paste(t, s, `find "$TMPDIR" -type f -size +0`).Stdout; plans != "" {
				t.Errorf("temporary files are left:\n%s", plans)
			}
		})
	}
}

func TestInterruptWhileWaitingForTheLog(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(thing))
	cmd := s.Command("check", "--log=-")
	stdin, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	// This is more than a pipe can buffer, so the write returns only when tfrepair is reading.
	_, err = io.WriteString(stdin, strings.Repeat("still running\n", 20_000))
	must(t, err)
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	if exit := exitOf(t, cmd); exit != 130 {
		t.Errorf("exit %d, want 130", exit)
	}
}

func TestARepairOutlivesItsReaders(t *testing.T) {
	t.Parallel()
	s := tainted(t)
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	cmd := s.Command("--fix", "--allow=review", "--use=untaint")
	cmd.Stdout, cmd.Stderr = writer, writer
	must(t, cmd.Start())
	if exit := exitOf(t, cmd); exit != 0 {
		t.Errorf("exit %d, want 0", exit)
	}
	s.WantPlan(nil)
}

func TestHookModesOnATerminalThatNeverAnswers(t *testing.T) {
	t.Parallel()
	s := tainted(t)
	s.Setenv("TERM", "xterm-256color")
	colour := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, test := range []struct {
		name     string
		env      lab.Env
		args     []string
		noStdin  bool
		coloured bool
	}{
		{name: "check", args: []string{"check"}, coloured: true},
		{name: "--fix", args: []string{"--fix", "--no-color"}},
		{name: "NO_COLOR", env: lab.Env{"NO_COLOR": "yes"}, args: []string{"check"}},
		{name: "bare, as pre-commit runs it", noStdin: true, coloured: true},
		{name: "bare, with a format", args: []string{"--format=json"}},
		{name: "bare, on a dumb terminal", env: lab.Env{"TERM": "dumb"}},
	} {
		master, terminal, err := pty.Open()
		must(t, err)
		cmd := s.With(test.env).Command(test.args...)
		cmd.Stdout, cmd.Stderr = terminal, terminal
		if !test.noStdin {
			cmd.Stdin = terminal
		}
		must(t, cmd.Start())
		must(t, terminal.Close())
		output, _ := io.ReadAll(master) // on Linux, the end of a terminal's output is an error
		must(t, master.Close())

		plain := colour.ReplaceAllString(string(output), "")
		if exit := exitOf(t, cmd); exit != 0 || !strings.Contains(plain, "resource-tainted") {
			t.Errorf("%s: want a report and exit 0, got exit %d after %q", test.name, exit, output)
		}
		if strings.Contains(plain, "\x1b") || colour.Match(output) != test.coloured {
			t.Errorf("%s: want colour to be %t, and no other escape sequence, in %q", test.name, test.coloured, output)
		}
	}
}

// The test waits far longer than the promised ten seconds, and far less than each hang lasts.
func TestSIGTERMEndsWhateverHangs(t *testing.T) {
	t.Parallel()
	hang := func(condition string) string {
		return `if ` + condition + `; then trap '' INT; touch "$HOME/hanging"; exec sleep 1000; fi`
	}
	for name, prepare := range map[string]func(*testing.T, *lab.Stack) []string{
		"the plan": func(_ *testing.T, s *lab.Stack) []string {
			s.Intercept(hang(`[ "$1" = plan ]`))
			return []string{"check"}
		},
		"a preview": func(_ *testing.T, s *lab.Stack) []string {
			s.Apply()
			s.Replace("main.tf", `"a"`, `"b"`)
			s.Intercept(`case " $* " in *" plan "*) echo >>"$HOME/plans";; esac
` + hang(`[ "$(cat "$HOME/plans" 2>/dev/null | wc -l)" -gt 1 ]`))
			return []string{"--fix", "--allow", "review"}
		},
		"a call to a server": func(t *testing.T, s *lab.Stack) []string {
			t.Helper()
			silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				s.Write(filepath.Join(s.Home, "hanging"), "")
				<-r.Context().Done()
			}))
			t.Cleanup(silent.Close)
			s.Write(".terraform/terraform.tfstate", `{"version": 3, "backend": {"type": "gcs", "config": {"bucket": "b",
				"access_token": "t", "storage_custom_endpoint": "`+silent.URL+`/storage/v1/"}}}`)
			return []string{"check"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := lab.NewStack(t, lab.Main(`resource "terraform_data" "a" { input = "x" }`))
			cmd := s.Command(prepare(t, s)...)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			lab.Eventually(t, name, func() bool { return s.Exists(filepath.Join(s.Home, "hanging")) })
			var ended atomic.Bool
			go func() {
				_ = cmd.Wait() // the exit code is read below
				ended.Store(true)
			}()
			if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			lab.Eventually(t, "tfrepair to end", ended.Load)
			if code := cmd.ProcessState.ExitCode(); code != 130 {
				t.Errorf("the exit code is %d", code)
			}
		})
	}
}
