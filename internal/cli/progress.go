package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/progress"
	"tfrepair/internal/report"
)

// How long work runs before its progress is shown, and how often the progress is then updated.
const (
	terminalPace = 200 * time.Millisecond
	logDelay     = 3 * time.Second
	logPace      = 10 * time.Second
)

// A progressPrinter shows progress on stderr. The steps of a repair are always logged. Other work is shown only
// if it takes long. On a terminal, one line is redrawn without escape sequences. Elsewhere, a new line is
// printed from time to time.
type progressPrinter struct {
	out      io.Writer
	terminal bool
	columns  func() int

	mu      sync.Mutex
	status  string
	started time.Time
	timer   *time.Timer // nil while no work is shown
	drawn   int         // the width of the line on the terminal
	inStep  bool
	muted   bool
}

func newProgressPrinter(out io.Writer, terminal bool, columns func() int) *progressPrinter {
	return &progressPrinter{out: out, terminal: terminal, columns: columns}
}

func (m *progressPrinter) listen(event progress.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch event.Kind {
	case progress.Phase:
		m.show(event.Text)
	case progress.Refresh:
		m.show(refreshStatus(event))
	case progress.StepStarted:
		m.inStep = true
		m.print("running: " + event.Text)
		m.show("Repairing")
	case progress.StepDone:
		m.inStep = false
	case progress.StepFailed:
		m.inStep = false
		m.print("failed: " + indented(event.Text))
	case progress.Output:
		if m.inStep && strings.TrimSpace(event.Text) != "" {
			m.print("  | " + indented(event.Text))
		}
	case progress.Waiting:
		m.print("tfrepair: " + event.Text)
	}
}

func indented(text string) string { return strings.ReplaceAll(text, "\n", "\n  | ") }

func refreshStatus(event progress.Event) string {
	status := fmt.Sprintf("Refreshing: %d", event.Done)
	if event.Total >= event.Done && event.Total > 0 {
		status += fmt.Sprintf(" of %d", event.Total)
	}
	if event.Text != "" {
		status += ", at " + event.Text
	}
	return status
}

// note prints a message that is not part of the report.
func (m *progressPrinter) note(text string) {
	m.listen(progress.Event{Kind: progress.Waiting, Text: text})
}

// pause stops showing the current work, so that other output can be written.
func (m *progressPrinter) pause() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer != nil {
		m.timer.Stop()
		m.timer = nil
	}
	m.erase()
}

// mute stops all output, because the app uses the terminal.
func (m *progressPrinter) mute() {
	m.pause()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.muted = true
}

func (m *progressPrinter) show(status string) {
	m.status = status
	if m.timer != nil || m.muted {
		return
	}
	delay := logDelay
	if m.terminal {
		delay = terminalPace
	}
	m.started, m.timer = time.Now(), time.AfterFunc(delay, m.tick)
}

func (m *progressPrinter) tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	line := fmt.Sprintf("[%s] %s", time.Since(m.started).Round(time.Second), m.status)
	if !m.terminal {
		m.print(line)
		m.timer.Reset(logPace)
		return
	}
	line = ansi.Truncate(strings.ReplaceAll(line, "\n", " "), m.columns()-1, "")
	width := ansi.StringWidth(line)
	fmt.Fprint(m.out, "\r", line, strings.Repeat(" ", max(0, m.drawn-width)))
	m.drawn = width
	m.timer.Reset(terminalPace)
}

// print ignores errors: a repair must continue even if stderr is closed.
func (m *progressPrinter) print(line string) {
	if !m.muted {
		m.erase()
		fmt.Fprintln(m.out, report.Defuse(line))
	}
}

func (m *progressPrinter) erase() {
	if m.drawn > 0 {
		fmt.Fprint(m.out, "\r", strings.Repeat(" ", m.drawn), "\r")
		m.drawn = 0
	}
}
