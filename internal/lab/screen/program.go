package screen

import (
	"io"
	"os"
	"os/exec"
	"reflect"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"
)

// A Program is a process on a real pseudo-terminal, with a Screen at the other end.
type Program struct {
	*Screen
	Process *os.Process

	cmd      *exec.Cmd
	terminal *os.File
	modes    *term.State // as they were before the program started
	hungUp   bool
	ended    chan struct{} // closed when it has exited and its output has been read
}

// Start runs a command with a new pseudo-terminal as its controlling terminal.
func Start(t T, cmd *exec.Cmd, opts Options) *Program {
	t.Helper()
	terminal, tty, err := pty.Open()
	if err != nil {
		t.Fatalf("opening a pseudo-terminal: %v", err)
	}
	defer tty.Close()
	t.Cleanup(func() { _ = terminal.Close() })
	p := &Program{Screen: New(t, terminal, opts), cmd: cmd, terminal: terminal, ended: make(chan struct{})}
	p.Resize(p.emulator.Width(), p.emulator.Height())
	p.modes = p.readModes()

	cmd.Env = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor"}, cmd.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = tty, tty, tty, controlling()
	if err := cmd.Start(); err != nil {
		t.Fatalf("starting %s: %v", cmd.Path, err)
	}
	p.Process = cmd.Process
	go func() {
		defer close(p.ended)
		_, _ = io.Copy(p.Screen, terminal) // it fails when the last process closes the terminal
		_ = cmd.Wait()                     // WantExit reads the exit code
	}()
	return p
}

func (p *Program) readModes() *term.State {
	p.t.Helper()
	modes, err := term.GetState(p.terminal.Fd())
	if err != nil {
		p.t.Fatalf("reading the terminal's modes: %v", err)
	}
	return modes
}

// Resize changes the window, as dragging its corner does.
func (p *Program) Resize(width, height int) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.emulator.Resize(width, height)
	if err := pty.Setsize(p.terminal, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		p.t.Fatalf("resizing the terminal: %v", err)
	}
}

// HangUp closes the terminal, as closing its window does. A read is pending on the terminal, so this takes effect when
// the program next writes.
func (p *Program) HangUp() error {
	p.hungUp = true
	return p.terminal.Close()
}

// WantExit waits for the program, and fails the test unless it exits with this
// code and leaves the terminal as it found it.
func (p *Program) WantExit(code int) {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("the program has not exited; it shows\n%s", p.Text())
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("the program exited %d, want %d; it shows\n%s", got, code, p.Text())
	}
	if p.hungUp {
		return
	}
	p.WantRestored()
	if modes := p.readModes(); !reflect.DeepEqual(modes, p.modes) {
		p.t.Fatalf("the terminal's modes are %+v, and were %+v", modes, p.modes)
	}
}
