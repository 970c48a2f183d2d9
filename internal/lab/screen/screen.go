// Package screen is an emulated terminal that tests can type on and read. A full-screen program redraws only the cells
// that change, so a test cannot search the written bytes for the text that is shown.
package screen

import (
	"image/color"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// T is the part of [testing.TB] that a Screen uses.
type T interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// The keys that are sent as special sequences. Escape uses its unambiguous form, because a bare escape character and
// the next key would be read as alt+key.
const (
	Enter  = "\r"
	Tab    = "\t"
	Escape = "\x1b[27u"
	Down   = "\x1b[B"
	CtrlC  = "\x03"
	CtrlU  = "\x15"
)

// patience limits every wait. It is long so that tests do not fail on a busy machine.
const patience = 3 * time.Minute

// Options describe a terminal.
type Options struct {
	Width, Height int // 80 by 24 unless set
	// Background is black unless set.
	Background color.Color
	// Silent terminals answer no query.
	Silent bool
}

// A Screen is a terminal. Its program writes to it.
type Screen struct {
	t        T
	keyboard io.Writer

	mu       sync.Mutex
	emulator *vt.Emulator
	raw      strings.Builder
	changed  chan struct{} // closed, and replaced, at each write
}

// New returns a screen that writes typed keys and answers to queries to keyboard.
func New(t T, keyboard io.Writer, opts Options) *Screen {
	if opts.Width == 0 {
		opts.Width, opts.Height = 80, 24
	}
	s := &Screen{
		t: t, keyboard: keyboard, emulator: vt.NewEmulator(opts.Width, opts.Height), changed: make(chan struct{}),
	}
	if opts.Background != nil {
		s.emulator.SetDefaultBackgroundColor(opts.Background)
	}
	go func() {
		if !opts.Silent {
			_, _ = io.Copy(keyboard, s.emulator)
		}
		_, _ = io.Copy(io.Discard, s.emulator) // the emulator blocks until its answers are read
	}()
	t.Cleanup(func() { _ = s.emulator.InputPipe().(io.Closer).Close() })
	return s
}

// Write implements io.Writer.
func (s *Screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raw.Write(data)
	close(s.changed)
	s.changed = make(chan struct{})
	return s.emulator.Write(data)
}

// Type sends keys.
func (s *Screen) Type(keys ...string) {
	s.t.Helper()
	if _, err := io.WriteString(s.keyboard, strings.Join(keys, "")); err != nil {
		s.t.Fatalf("typing %q: %v", keys, err)
	}
}

// Text returns what is on the screen.
func (s *Screen) Text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.String()
}

// Raw returns every byte that the screen has been sent.
func (s *Screen) Raw() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.raw.String()
}

// Await waits until the screen shows all of the texts at once.
func (s *Screen) Await(texts ...string) {
	s.t.Helper()
	s.Until(strings.Join(texts, "\n"), func() bool {
		shown := s.Text()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(shown, text) })
	})
}

// Until waits for a condition, which it tests after each write to the screen.
func (s *Screen) Until(what string, holds func() bool) {
	s.t.Helper()
	deadline := time.After(patience)
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		if holds() {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			s.t.Fatalf("gave up waiting for\n%s\non the screen\n%s", what, s.Text())
		}
	}
}

// WantRestored fails the test unless the screen is as a shell expects to find it.
func (s *Screen) WantRestored() {
	s.t.Helper()
	raw := s.Raw()
	s.mu.Lock()
	defer s.mu.Unlock()
	pasting := strings.LastIndex(raw, ansi.SetModeBracketedPaste) > strings.LastIndex(raw, ansi.ResetModeBracketedPaste)
	if alternate, hidden := s.emulator.IsAltScreen(), s.emulator.CursorHidden(); alternate || hidden || pasting {
		s.t.Fatalf("the screen was not restored: alternate screen %t, cursor hidden %t, bracketed paste %t",
			alternate, hidden, pasting)
	}
}
