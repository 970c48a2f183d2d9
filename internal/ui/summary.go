package ui

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/repair"
	"tfrepair/internal/secret"
	"tfrepair/internal/words"
)

// A change is something that the app did, as the scrollback will tell of it.
type change struct {
	mark  mark
	what  string
	notes []string
	undo  string // the ID of the repair, while it can be undone
}

func (r *root) noteRepair(f *repair.Finding) {
	c := change{mark: markDone, what: "fixed " + f.ID(), notes: []string{f.Applied.Title, f.Applied.Afterwards}}
	switch f.Status {
	case repair.StatusFixed:
	case repair.StatusFailed:
		c.mark, c.what = markError, "did not finish fixing "+f.ID()
	default:
		c.mark, c.what = markWarning, "ran, but did not confirm, the fix for "+f.ID()
	}
	if len(f.Applied.Undo) > 0 {
		c.undo = f.Applied.JournalID
	}
	r.changes = append(r.changes, c)
}

func (r *root) noteUndo(id string, job *executor.Job) {
	if job.Err != nil {
		r.changes = append(r.changes,
			change{mark: markError, what: "did not finish undoing the fix for " + job.Finding, undo: id})
		return
	}
	for i, c := range r.changes {
		if c.undo == id {
			r.changes[i].undo = ""
		}
	}
	r.changes = append(r.changes, change{mark: markDone, what: "undid the fix for " + job.Finding})
}

// maxSummarised is how many changes to one root the summary names.
const maxSummarised = 8

// summary returns what stays on the terminal: the changes, and what is left.
func (a *app) summary() string {
	if len(a.roots) == 1 && a.roots[0].err != nil && len(a.roots[0].changes) == 0 {
		return "" // the error is all there is to say
	}
	var lines []string
	var total counts
	for _, r := range a.roots {
		lines = append(lines, r.summary()...)
		total.add(r.counts)
	}
	known := !slices.ContainsFunc(a.roots, func(r *root) bool { return r.outdated || r.err != nil })
	if len(lines) == 0 {
		lines = append(lines, "tfrepair changed nothing.")
	} else if !known {
		lines = append(lines, "Run tfrepair again to see how things stand.")
	}
	if _, left := total.summaryLine(); known {
		lines = append(lines, left+" left.")
	}
	return secret.Clean(strings.Join(lines, "\n") + "\n")
}

func (r *root) summary() []string {
	if len(r.changes) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("tfrepair made %s in %s:", words.Count(len(r.changes), "change"), r.label())}
	for _, c := range r.changes[:min(len(r.changes), maxSummarised)] {
		lines = append(lines, "  "+c.mark.glyph+" "+c.what)
		for line := range strings.Lines(strings.Join(c.notes, "\n")) {
			lines = append(lines, "    "+strings.TrimSpace(line))
		}
		if c.undo != "" {
			lines = append(lines, "    To reverse it: "+r.undoCommand(c.undo))
		}
	}
	if more := len(r.changes) - maxSummarised; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, which `tfrepair history` lists", more))
	}
	return lines
}
