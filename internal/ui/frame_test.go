package ui

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
)

// awkward is text as a state or a server may hold it.
const awkward = "a\x1b[2J\x1b]0;title\a\u009b1m\r\b\u202e\xff 日本語 é\u0301\tb\n" +
	"c_very_long_word_with_no_place_at_which_to_break_it_on_a_narrow_screen"

func awkwardSession() *fakeSession {
	return &fakeSession{
		findings: append([]repair.Finding{finding(detect.Finding{
			Rule: "drift", Subject: awkward, Severity: detect.Error, Title: awkward, Summary: awkward, Advice: awkward,
			Evidence: []string{awkward}, Chain: []string{awkward, awkward},
			Sides:      detect.Sides{Config: awkward, State: awkward, Live: awkward},
			Attributes: []detect.Attribute{{Name: awkward, Config: awkward, Live: "other"}},
		}, repair.Offer{Title: awkward, Steps: []string{awkward}})}, append(renames(3), sample()...)...),
		plan: samplePlan(),
		onJob: func(job *executor.Job) {
			job.Diffs, job.Notes = []string{awkward}, []string{awkward}
			job.NextPlanChanges = []executor.Change{{
				Subject: awkward, Action: awkward,
				Attributes: []executor.Attribute{{Name: awkward, Before: awkward, After: awkward}},
			}}
		},
		onRun: func(ctx context.Context, job *executor.Job) error {
			progress.Say(ctx, progress.Output, awkward)
			if job.Finding == tokenID {
				return errors.New(awkward)
			}
			return nil
		},
	}
}

func steers(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// Whatever is pressed, at whatever size, the frame fills the window exactly and
// holds nothing but text.
func TestEveryFrameFitsAndIsClean(t *testing.T) {
	keys := append(strings.Split("jkgGJKayyyihudrxcv/?AppooO", ""), "enter", "enter",
		"enter", "esc", "tab", "left", "space", "pgdown")
	rapid.Check(t, func(rt *rapid.T) {
		roots := []*root{awkwardSession().root(awkward), awkwardSession().root("other")}
		d := launch(t, Options{}, roots[:rapid.IntRange(1, 2).Draw(rt, "roots")]...)
		for range 25 {
			if rapid.IntRange(0, 4).Draw(rt, "resize") == 4 {
				d.resize(rapid.IntRange(30, 170).Draw(rt, "width"), rapid.IntRange(8, 50).Draw(rt, "height"))
			}
			d.settle()
			d.strike(rapid.SampledFrom(keys).Draw(rt, "key"))
			lines, cursor := d.screen()
			if len(lines) != d.height ||
				cursor != nil && (cursor.X >= d.width || !strings.Contains(lines[cursor.Y].String(), "> ")) {
				rt.Fatalf("%d lines and the cursor at %+v on a screen of %d×%d\n%s",
					len(lines), cursor, d.width, d.height, d.text())
			}
			for _, line := range lines {
				if line.Width() > d.width || strings.ContainsFunc(line.String(), steers) ||
					strings.ContainsAny(line.String(), "\n\t") {
					rt.Fatalf("the line %q on a screen %d wide", line, d.width)
				}
			}
		}
		d.settle()
		if strings.ContainsFunc(d.summary(), steers) {
			rt.Fatalf("the summary is %q", d.summary())
		}
	})
}

func TestManualListsEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../../docs/app.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range keyGroups {
		for _, k := range group.keys {
			if row := "| `" + strings.ReplaceAll(k.shown, " ", "` `") + "` | " + k.help +
				" |"; !strings.Contains(string(manual), row) {
				t.Errorf("docs/app.md lacks the row\n%s", row)
			}
		}
	}
}
