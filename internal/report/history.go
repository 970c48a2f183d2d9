package report

import (
	"fmt"
	"io"
	"time"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/secret"
	"tfrepair/internal/words"
)

// A History is the past repairs of one root, newest first.
type History struct {
	FormatVersion string   `json:"format_version"`
	Dir           string   `json:"dir"`
	Workspace     string   `json:"workspace"`
	Repairs       []Repair `json:"repairs"`
}

// A Repair is one entry of the journal, without the data that only undo needs.
type Repair struct {
	ID     string         `json:"id"`
	Time   time.Time      `json:"time"`
	Status journal.Status `json:"status"`
	Undoes string         `json:"undoes,omitempty"`
	Backup string         `json:"backup,omitempty"`
	Fixes  []PastFix      `json:"fixes"`
}

// A PastFix is what a repair did about one finding.
type PastFix struct {
	Finding string `json:"finding"`
	Kind    string `json:"kind"`
	Risk    string `json:"risk"`
	Title   string `json:"title"`
	Error   string `json:"error,omitempty"`
}

// NewRepair describes an entry whose backup is at the given path.
func NewRepair(entry *journal.Entry, backup string) Repair {
	return Repair{entry.ID, entry.Time, entry.Status, entry.Undoes, backup,
		lists.Map(entry.Fixes, func(f *journal.Fix) PastFix {
			return PastFix{f.Finding, f.Kind, f.Risk, f.Title, f.Error}
		})}
}

var statusTints = map[journal.Status]tint{
	journal.Done: green, journal.Failed: red, journal.Interrupted: red, journal.Started: yellow, journal.Undone: faint,
}

// Write writes the history as Text or JSON.
func (h History) Write(w io.Writer, format Format, style Style) error {
	if format == JSON {
		h.FormatVersion, h.Repairs = FormatVersion, list(h.Repairs)
		return writeJSON(w, h)
	}
	p := &page{Style: style}
	if len(h.Repairs) == 0 {
		p.verbatim("", fmt.Sprintf("No repairs are recorded for this root module in workspace %s.", h.Workspace))
	}
	for _, past := range h.Repairs {
		p.gap()
		p.repair(past)
	}
	return writeString(w, Defuse(p.String()))
}

func (p *page) repair(r Repair) {
	status := p.paint(statusTints[r.Status], string(r.Status))
	if r.Undoes != "" {
		status += ", undoes " + r.Undoes
	}
	p.verbatim("", p.paint(bold, r.ID)+"  "+r.Time.UTC().Format("2006-01-02 15:04:05 MST")+"  "+status)
	outcome := func(f PastFix) [3]string { return [3]string{f.Kind, f.Risk, f.Error} }
	for _, alike := range lists.GroupBy(r.Fixes, outcome) {
		f, title := alike[0], repair.JoinTitles(lists.Map(alike, func(f PastFix) string { return f.Title }))
		p.prose(fmt.Sprintf("  %s (%s): ", f.Kind, f.Risk), "    ", title)
		findings := lists.Map(alike, func(f PastFix) string { return f.Finding })
		for _, line := range words.Lines(findings, repair.ShownMembers) {
			p.verbatim("    ", line)
		}
		if f.Error != "" {
			p.prose("    "+p.paint(red, "error")+": ", "      ", f.Error)
		}
	}
	if r.Backup != "" {
		p.verbatim("  "+p.paint(faint, "backup")+": ", secret.Clean(r.Backup))
	}
}

// An Undo is the reversal of a repair, or a dry run of it.
type Undo struct {
	FormatVersion string `json:"format_version"`
	Dir           string `json:"dir"`
	Workspace     string `json:"workspace"`
	Undoes        string `json:"undoes"`
	// An undo that ran has a JournalID, and a dry run has a Digest and a Serial.
	JournalID string     `json:"journal_id,omitempty"`
	Digest    string     `json:"digest,omitempty"`
	Serial    *uint64    `json:"serial,omitempty"`
	Fixes     []Reversal `json:"fixes"`

	// Current counts the findings that a dry run found, before the undo.
	Current Totals `json:"-"`
}

// A Reversal is the undoing of one finding's fix.
type Reversal struct {
	Finding string `json:"finding"`
	Preview
}

// Write writes the undo as Text or JSON.
func (u Undo) Write(w io.Writer, format Format, style Style) error {
	if format == JSON {
		u.FormatVersion, u.Fixes = FormatVersion, lists.Map(u.Fixes, func(r Reversal) Reversal {
			return Reversal{r.Finding, r.withLists()}
		})
		return writeJSON(w, u)
	}
	p := &page{Style: style}
	for _, reversal := range u.Fixes {
		p.gap()
		p.prose("", "    ", p.paint(bold, reversal.Title))
		p.verbatim("  "+p.paint(blue, "-->")+" ", reversal.Finding)
		p.previewDetails(reversal.Preview)
	}
	p.gap()
	if u.Serial == nil {
		p.verbatim("", p.paint(bold, "Repair "+u.Undoes+" was undone."))
	} else {
		p.prose("", "", p.paint(bold,
			fmt.Sprintf("This would undo repair %s. Current diagnosis: %s.", u.Undoes, u.Current)))
		p.dryRun(Report{Digest: u.Digest, Roots: []Root{{Serial: u.Serial}}})
	}
	return writeString(w, Defuse(p.String()))
}
