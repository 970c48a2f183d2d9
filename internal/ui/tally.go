package ui

import (
	"fmt"

	"tfrepair/internal/detect"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// A tally counts findings: those that still stand by severity, and the fixed.
type tally struct{ errors, warnings, fixed int }

func tallyOf(findings []repair.Finding) tally {
	var t tally
	for i := range findings {
		switch f := &findings[i]; {
		case f.Status == repair.StatusFixed:
			t.fixed++
		case !f.Unresolved():
		case f.Severity == detect.Error:
			t.errors++
		case f.Severity == detect.Warning:
			t.warnings++
		}
	}
	return t
}

func (t *tally) add(u tally) {
	t.errors, t.warnings, t.fixed = t.errors+u.errors, t.warnings+u.warnings, t.fixed+u.fixed
}

func (t tally) healthy() bool { return t.errors+t.warnings == 0 }

func (t tally) draw() draw.Line {
	var parts []draw.Line
	if t.errors > 0 {
		parts = append(parts, draw.Bad.Text(words.Count(t.errors, "error")))
	}
	if t.warnings > 0 {
		parts = append(parts, draw.Caution.Text(words.Count(t.warnings, "warning")))
	}
	if t.fixed > 0 {
		parts = append(parts, draw.Good.Text(fmt.Sprintf("%d fixed", t.fixed)))
	}
	return draw.Separate(draw.Space(gutter), parts...)
}

// verdict says what still stands.
func (t tally) verdict() (mark, string) {
	switch {
	case t.errors > 0 && t.warnings > 0:
		return markError, words.Count(t.errors, "error") + " and " + words.Count(t.warnings, "warning")
	case t.errors > 0:
		return markError, words.Count(t.errors, "error")
	case t.warnings > 0:
		return markWarning, words.Count(t.warnings, "warning")
	default:
		return markDone, "No errors or warnings"
	}
}

func planVerdict(pending *tfplan.Pending) string {
	switch {
	case pending == nil:
		return "The plan fails."
	case *pending == tfplan.Pending{}:
		return "The plan passes, with no changes."
	default:
		return fmt.Sprintf("The plan passes: %d to add, %d to change, %d to destroy.", pending.Add, pending.Change, pending.Destroy)
	}
}

// standing says in a line or two how a diagnosed root stands.
func (r *root) standing(width int) []draw.Line {
	m, text := r.tally.verdict()
	return append(m.say(text+".", width), draw.Plain.Hang(draw.Space(indent), planVerdict(r.diagnosis.Pending), width)...)
}
