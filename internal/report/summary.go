package report

import (
	"fmt"
	"strings"

	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// Totals counts the findings, the unfinished roots and the planned destroys of a report.
type Totals struct {
	repair.Counts
	// Broken is the number of roots in which tfrepair could not do its job.
	Broken int
	// Pending sums what the plans destroy.
	Pending tfplan.Pending
}

// Totals counts the findings of every root.
func (r Report) Totals() Totals {
	var t Totals
	for _, root := range r.Roots {
		if root.Error != "" {
			t.Broken++
		}
		if root.Pending != nil {
			t.Pending.Destroy += root.Pending.Destroy
			t.Pending.WithData += root.Pending.WithData
		}
		for _, f := range root.Findings {
			t.Add(f.ID, f.Severity, repair.Status(f.Status))
		}
	}
	return t
}

// String returns the counts that are not zero, as in "1 error, 2 ignored".
func (t Totals) String() string {
	var parts []string
	add := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, countPhrase(n, one, many))
		}
	}
	add(t.Errors, "error", "errors")
	add(t.Warnings, "warning", "warnings")
	switch {
	case !t.readsAsHealthy():
	case t.Pending.Destroy > 0, t.Partial:
		parts = []string{"No errors or warnings"}
	case t.Fixed > 0:
		parts = []string{"No problems left"}
	default:
		parts = []string{"No problems found"}
	}
	add(t.Notes, "note", "notes")
	add(t.Fixed, "fixed", "fixed")
	add(t.Failed, "fix failed", "fixes failed")
	add(t.Ignored, "ignored", "ignored")
	add(t.Broken, "root not finished", "roots not finished")
	return strings.Join(parts, ", ")
}

// countPhrase is words.Count for a phrase, whose plural must be given.
func countPhrase(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// summaryLine is the line that ends a report.
func (r Report) summaryLine() string {
	if len(r.Roots) == 1 {
		return r.Roots[0].summaryLine()
	}
	totals := r.Totals()
	line := words.Count(len(r.Roots), "root") + ": "
	switch {
	case totals.Pending.Destroy == 0:
		return line + totals.String() + "."
	case totals.readsAsHealthy():
		return line + totals.Pending.Destroyed() + ". " + totals.String() + "."
	default:
		return line + totals.String() + ". Their plans have " + totals.Pending.Destroyed() + "."
	}
}

// readsAsHealthy reports whether the totals begin with words that say that all is well. A tired reader stops
// there, so the plan's destroys must be stated before those words.
func (t Totals) readsAsHealthy() bool { return t.Healthy() && t.Broken == 0 }

func (r Root) summaryLine() string {
	if r.Error != "" {
		return "Not finished."
	}
	totals := Report{Roots: []Root{r}}.Totals()
	summaryLine := totals.String() + "."
	if totals.readsAsHealthy() && len(r.Destroyed) > 0 {
		summaryLine = "The plan destroys " + words.Few(r.Destroyed, repair.ShownMembers) + ". " + summaryLine
	}
	switch p := r.Pending; {
	case p == nil:
		return summaryLine
	case p.Add+p.Change+p.Destroy == 0:
		return summaryLine + " The plan changes no resources."
	default:
		return fmt.Sprintf("%s Plan: %d to add, %d to change, %s.", summaryLine, p.Add, p.Change, p.Destroyed())
	}
}

// heading names the root, with the directory and the workspace that distinguish it from other roots.
func (r Root) heading() string {
	var details []string
	if r.Name != "" && r.Name != r.Dir {
		details = append(details, "in "+r.Dir)
	}
	if r.Workspace != "" && r.Workspace != "default" {
		details = append(details, "workspace "+r.Workspace)
	}
	if len(details) == 0 {
		return r.Label()
	}
	return r.Label() + " (" + strings.Join(details, ", ") + ")"
}

// basis gives the state serial and the lock ID that a dry run saw. It is "" if this was not a dry run.
func (r Root) basis() string {
	switch {
	case r.Serial == nil:
		return ""
	case r.LockID == "":
		return fmt.Sprintf("state serial %d", *r.Serial)
	default:
		return fmt.Sprintf("state serial %d, lock ID %s", *r.Serial, r.LockID)
	}
}

// label is the word that a finding is listed under.
func (f Finding) label() string {
	if f.Unresolved() {
		return f.Severity.String()
	}
	return string(f.Status)
}

// reasonLabel introduces the finding's Reason.
func (f Finding) reasonLabel() string {
	switch f.Status {
	case Failed:
		return "fix failed"
	case Ignored:
		return "ignored"
	default:
		return "not fixed"
	}
}
