package ui

import (
	"fmt"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/repair"
	"tfrepair/internal/secret"
)

// A change is something that the app did, as the scrollback will tell of it.
type change struct {
	mark       mark
	what, note string
}

func repairChange(f *repair.Finding) change {
	c := change{markDone, "fixed " + f.ID(), f.Applied.Title + ". Repair " + f.Applied.JournalID}
	switch f.Status {
	case repair.StatusFixed:
	case repair.StatusFailed:
		c.mark, c.what = markError, "did not finish fixing "+f.ID()
	default:
		c.mark, c.what = markWarning, "ran the fix for "+f.ID()+", but did not confirm it"
	}
	if len(f.Applied.Undo) > 0 {
		c.note = f.Applied.Title + ". To reverse: tfrepair undo " + f.Applied.JournalID
	}
	if f.Applied.Afterwards != "" {
		c.note += "\n" + f.Applied.Afterwards
	}
	return c
}

func undoChange(id string, job *fix.Job) change {
	if job.Err != nil {
		return change{markError, "did not finish undoing " + id, job.Finding}
	}
	return change{markDone, "undid " + id, job.Finding}
}

// maxSummarised is how many changes to one root the summary names.
const maxSummarised = 10

// summary returns what stays on the terminal: the changes, and what is left.
func (a *app) summary() string {
	var text strings.Builder
	var total tally
	changed, known := false, true
	for _, r := range a.roots {
		total.add(r.tally)
		known = known && !r.outdated && r.err == nil
		if len(r.changes) == 0 {
			continue
		}
		changed = true
		fmt.Fprintf(&text, "tfrepair made %s in %s:\n", count(len(r.changes), "change"), r.name)
		for _, c := range r.changes[:min(len(r.changes), maxSummarised)] {
			fmt.Fprintf(&text, "  %s %s\n    %s\n", c.mark.glyph, c.what, strings.ReplaceAll(c.note, "\n", "\n    "))
		}
		if more := len(r.changes) - maxSummarised; more > 0 {
			fmt.Fprintf(&text, "  and %d more, which `tfrepair history` lists\n", more)
		}
	}
	if !changed {
		if len(a.roots) == 1 && a.roots[0].err != nil {
			return "" // the error is all there is to say
		}
		text.WriteString("tfrepair changed nothing.\n")
	}
	if _, left := total.verdict(); known {
		text.WriteString(left + " left.\n")
	} else if changed {
		text.WriteString("Run tfrepair again to see how things stand.\n")
	}
	return secret.Clean(text.String())
}
