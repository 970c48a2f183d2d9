package ui

import (
	"fmt"
	"slices"

	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// counts draws how many findings are unresolved, and how many were fixed.
type counts struct{ repair.Counts }

func countsOf(findings []repair.Finding) (c counts) {
	for i := range findings {
		c.Add(findings[i].ID(), findings[i].Severity, findings[i].Status)
	}
	return c
}

// add adds the counts that draw shows.
func (c *counts) add(more counts) {
	c.Errors, c.Warnings, c.Fixed = c.Errors+more.Errors, c.Warnings+more.Warnings, c.Fixed+more.Fixed
}

func (c counts) draw() draw.Line {
	var parts []draw.Line
	if c.Errors > 0 {
		parts = append(parts, draw.Bad.Text(words.Count(c.Errors, "error")))
	}
	if c.Warnings > 0 {
		parts = append(parts, draw.Caution.Text(words.Count(c.Warnings, "warning")))
	}
	if c.Fixed > 0 {
		parts = append(parts, draw.Good.Text(fmt.Sprintf("%d fixed", c.Fixed)))
	}
	return draw.Separate(draw.Space(gutter), parts...)
}

// summaryLine counts the unresolved errors and warnings.
func (c counts) summaryLine() (mark, string) {
	switch {
	case c.Errors > 0 && c.Warnings > 0:
		return markError, words.Count(c.Errors, "error") + " and " + words.Count(c.Warnings, "warning")
	case c.Errors > 0:
		return markError, words.Count(c.Errors, "error")
	case c.Warnings > 0:
		return markWarning, words.Count(c.Warnings, "warning")
	case c.Partial:
		return markUnchecked, "No errors or warnings, but some checks were not made"
	default:
		return markDone, "No errors or warnings"
	}
}

// planSummary is for a plan that destroys nothing.
func planSummary(pending *tfplan.Pending) string {
	switch {
	case pending == nil:
		return "The plan fails."
	case *pending == tfplan.Pending{}:
		return "The plan passes, with no changes."
	default:
		return fmt.Sprintf("The plan passes: %d to add, %d to change, 0 to destroy.", pending.Add, pending.Change)
	}
}

// statusLines gives the status of a diagnosed root in a line or two. The plan's destroys come first, and no
// line is then marked as good, because a tired reader stops at the first good news.
func (r *root) statusLines(width int) []draw.Line {
	m, pending := r.statusMark(), r.diagnosis.Pending
	_, text := r.counts.summaryLine()
	first, second := text+".", planSummary(pending)
	if pending != nil && pending.Destroy > 0 {
		plan := fmt.Sprintf("%s, %d to add and %d to change.", pending.Destroyed(), pending.Add, pending.Change)
		first, second = plan, first
	}
	return slices.Concat(m.say(first, width), draw.Plain.Hang(draw.Space(indent), second, width),
		markInfo.say(adoptHint(r.diagnosis.Unsought), width))
}

// adoptHint says that tfrepair did not check whether the objects to be created exist, or is "".
func adoptHint(creates int) string {
	if creates == 0 {
		return ""
	}
	return "An apply would create " + words.Count(creates, "object") +
		". To check for objects that already exist, start tfrepair with --adopt."
}

func (r *root) statusMark() mark {
	m, _ := r.counts.summaryLine()
	if pending := r.diagnosis.Pending; r.counts.Healthy() && pending != nil && pending.Destroy > 0 {
		return markWarning
	}
	return m
}
