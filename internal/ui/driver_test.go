package ui

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

// TestMain seeds the property tests; -rapid.seed still overrides that.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// A driver calls Update and View as Bubble Tea would, with the clock stopped.
type driver struct {
	*app
	t testing.TB
}

// launch starts the app at 80×24, and leaves its first scans running.
func launch(t testing.TB, opts Options, roots ...*root) driver {
	d := driver{newApp(t.Context(), roots, opts), t}
	d.now = func() time.Time { return noon }
	d.Init()
	d.resize(80, 24)
	return d
}

// diagnose starts the app on one root, and waits for its diagnosis.
func diagnose(t testing.TB, s *fakeSession) driver {
	d := launch(t, Options{}, s.root("envs/prod"))
	d.settle()
	return d
}

func (d driver) send(msg tea.Msg) {
	d.Update(msg)
	d.screen()
}

func (d driver) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

var namedKeys = map[string]tea.KeyPressMsg{
	"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab},
	"space": {Code: tea.KeySpace, Text: " "},
	"up":    {Code: tea.KeyUp}, "down": {Code: tea.KeyDown}, "left": {Code: tea.KeyLeft},
	"pgdown": {Code: tea.KeyPgDown},
	"ctrl+c": {Code: 'c', Mod: tea.ModCtrl}, "ctrl+u": {Code: 'u', Mod: tea.ModCtrl},
}

// strike sends keys by their names, and anything else letter by letter.
func (d driver) strike(keys ...string) {
	for _, name := range keys {
		if msg, ok := namedKeys[name]; ok {
			d.send(msg)
			continue
		}
		for _, r := range name {
			d.send(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
}

// press strikes each key, and waits for the work that it starts.
func (d driver) press(keys ...string) {
	for _, name := range keys {
		d.strike(name)
		d.settle()
	}
}

func (d driver) settle() {
	for running := d.tasks(); len(running) > 0; running = d.tasks() {
		<-running[0].done
		d.send(taskDoneMsg{running[0]})
	}
}

// reach waits for a task to get to a gate, and delivers what the task has reported.
func (d driver) reach(g gate) {
	<-g.reached
	d.send(tickMsg{})
}

func (d driver) text() string {
	lines, _ := d.screen()
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return text.String()
}

func (d driver) want(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.text(), text) {
			d.t.Fatalf("want %q on the screen\n%s", text, d.text())
		}
	}
}

func (d driver) wantNo(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if strings.Contains(d.text(), text) {
			d.t.Fatalf("want no %q on the screen\n%s", text, d.text())
		}
	}
}

func (d driver) golden(name string) {
	d.t.Helper()
	path := filepath.Join("testdata", name+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(d.text()), 0o644); err != nil {
			d.t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		d.t.Fatal(err)
	}
	wantEqual(d.t, path, strings.ReplaceAll(string(want), "\r\n", "\n"), d.text())
}

func wantEqual[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
