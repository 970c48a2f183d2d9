package ui

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/secret"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// A change is something that the app did, as the summary lists it after the app has closed.
type change struct {
	mark    mark
	verb    string
	finding string // its ID
	notes   []string
	undo    string // the ID of the repair, while it can be undone
}

func (r *root) noteRepair(f *repair.Finding) {
	c := change{mark: markDone, verb: "fixed", finding: f.ID(), notes: []string{f.Applied.Title, f.Applied.Afterwards}}
	switch f.Status {
	case repair.StatusFixed:
	case repair.StatusFailed:
		c.mark, c.verb = markError, "did not finish fixing"
	default:
		c.mark, c.verb = markWarning, "ran but could not verify the fix for"
	}
	if len(f.Applied.Undo) > 0 {
		c.undo = f.Applied.JournalID
	}
	r.changes = append(r.changes, c)
}

// noteUndo is for the undo of a repair that had fixed these findings. One job may reverse the fixes of several.
func (r *root) noteUndo(id string, findings []string, jobs []*executor.Job) {
	wrote := lists.Where(jobs, func(job *executor.Job) bool { return job.JournalID != "" })
	if len(wrote) == 0 {
		return
	}
	if len(wrote) < len(jobs) || slices.ContainsFunc(jobs, func(job *executor.Job) bool { return job.Err != nil }) {
		for _, finding := range findings {
			r.changes = append(r.changes,
				change{mark: markError, verb: "did not finish undoing the fix for", finding: finding, undo: id})
		}
		return
	}
	for i, c := range r.changes {
		if c.undo == id {
			r.changes[i].undo = ""
		}
	}
	for _, finding := range findings {
		r.changes = append(r.changes, change{mark: markDone, verb: "undid the fix for", finding: finding})
	}
}

// The summary fits a screen of 80×24, with the command above it and the prompt below.
const summaryWidth, summaryHeight = 80, 22

// summary returns the text that stays on the terminal: the changes, and the problems that remain.
func (a *app) summary() string {
	if len(a.roots) == 1 && a.roots[0].err != nil && len(a.roots[0].changes) == 0 {
		return "" // the caller prints the error
	}
	var entries []summaryEntry
	for _, r := range a.roots {
		entries = append(entries, r.summaryEntries()...)
	}
	// If the entries do not all fit, the failures are kept first, and then the most recent changes.
	priority := slices.Clone(entries)
	slices.Reverse(priority)
	priority = slices.Concat(
		lists.Where(priority, summaryEntry.wentWrong),
		lists.Where(priority, func(e summaryEntry) bool { return !e.wentWrong() }))
	ending := a.ending(len(entries) > 0)
	for shown := min(len(entries), summaryHeight); ; shown-- {
		kept := lists.Set(lists.Map(priority[:shown], summaryEntry.first))
		for _, notes := range []int{summaryHeight, 2} {
			lines := append(summarise(entries, kept, notes), ending...)
			if rowsOf(lines) <= summaryHeight || shown == 0 {
				return secret.Clean(strings.Join(lines, "\n") + "\n")
			}
		}
	}
}

func rowsOf(lines []string) (rows int) {
	for _, line := range lines {
		rows += max(1, (ansi.StringWidth(secret.Clean(line))+summaryWidth-1)/summaryWidth)
	}
	return rows
}

// ending gives the current status of the roots.
func (a *app) ending(changed bool) []string {
	var lines []string
	if !changed {
		lines = append(lines, "tfrepair changed nothing.")
	}
	if slices.ContainsFunc(a.roots, func(r *root) bool { return r.outdated || r.err != nil }) {
		if changed {
			lines = append(lines, "Run tfrepair again to get a current diagnosis.")
		}
		return lines
	}
	var total counts
	var destroys, creates int
	var destroying []string
	for _, r := range a.roots {
		total.add(r.counts)
		if d := r.diagnosis; d != nil && d.Pending != nil {
			destroys, creates = destroys+d.Pending.Destroy, creates+d.Unsought
			if d.Pending.Destroy > 0 && len(a.roots) > 1 {
				destroying = append(destroying, r.label())
			}
		}
	}
	if destroys > 0 {
		where := strings.TrimSuffix(" in "+words.Few(destroying, 2), " in ")
		lines = append(lines, "An apply would destroy "+words.Count(destroys, "object")+where+".")
	}
	if hint := adoptHint(creates); hint != "" {
		lines = append(lines, wrapped("", hint)...)
	}
	_, left := total.summaryLine()
	return append(lines, left+" left.")
}

// A summaryEntry is the changes that one repair made in the same way.
type summaryEntry struct {
	root    *root
	changes []*change
}

func (e summaryEntry) first() *change { return e.changes[0] }
func (e summaryEntry) wentWrong() bool {
	return e.first().mark == markError || e.first().mark == markWarning
}

func (r *root) summaryEntries() []summaryEntry {
	changes := make([]*change, len(r.changes))
	for i := range changes {
		changes[i] = &r.changes[i]
	}
	alike := lists.GroupBy(changes, func(c *change) [3]string {
		rule, _, _ := strings.Cut(c.finding, ":")
		return [3]string{c.verb, rule, c.undo}
	})
	return lists.Map(alike, func(changes []*change) summaryEntry { return summaryEntry{r, changes} })
}

// summarise gives the entries that are kept, and limits the number of lines of notes in each.
func summarise(entries []summaryEntry, kept map[*change]bool, notes int) []string {
	var lines []string
	omitted := 0
	for _, e := range lists.Where(entries, func(e summaryEntry) bool { return !kept[e.first()] }) {
		omitted += len(e.changes)
	}
	entries = lists.Where(entries, func(e summaryEntry) bool { return kept[e.first()] })
	for i, e := range entries {
		r, c := e.root, e.first()
		if i == 0 || entries[i-1].root != r {
			lines = append(lines, fmt.Sprintf("tfrepair made %s in %s:",
				words.Count(len(r.changes), "change"), r.label()))
		}
		lines = append(lines, e.lines(notes)...)
		sameRepair := func(later summaryEntry) bool { return later.root == r && later.first().undo == c.undo }
		if c.undo != "" && !slices.ContainsFunc(entries[i+1:], sameRepair) {
			lines = append(lines, "    To reverse it: "+r.undoCommand(c.undo))
		}
	}
	if omitted > 0 {
		lines = append(lines, "`tfrepair history` lists "+words.Count(omitted, "more change")+".")
	}
	return lines
}

func (e summaryEntry) lines(most int) []string {
	var notes []string
	for _, c := range e.changes {
		for line := range strings.Lines(strings.Join(c.notes, "\n")) {
			notes = append(notes, strings.TrimSpace(line))
		}
	}
	what := e.first().finding
	if len(e.changes) > 1 {
		rule, _, _ := strings.Cut(what, ":")
		what = words.Count(len(e.changes), "finding") + " of " + rule
	}
	lines := []string{"  " + e.first().mark.glyph + " " + e.first().verb + " " + what}
	for _, note := range words.Lines(lists.Distinct(notes), most) {
		lines = append(lines, wrapped("    ", note)...)
	}
	return lines
}

// wrapped breaks a sentence between its words. Text that may contain a command is not wrapped, so that it can
// be copied.
func wrapped(margin, text string) []string {
	if first, _ := utf8.DecodeRuneInString(text); !unicode.IsUpper(first) || strings.ContainsAny(text, "`$") {
		return []string{margin + text}
	}
	return lists.Map(draw.Plain.Wrap(text, summaryWidth-len(margin)), func(line draw.Line) string {
		return margin + line.String()
	})
}
