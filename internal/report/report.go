// Package report writes the outcome of a run, in one format a file. It decides
// nothing, and is given only text that has already been masked.
package report

import (
	"cmp"
	"io"
	"path"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// FormatVersion is the version of the JSON documents. Fields may be added
// within a major version.
const FormatVersion = "1.0"

// A Report is the outcome of a check or a fix. Its JSON form is the one that
// docs/report.schema.json describes.
type Report struct {
	FormatVersion string `json:"format_version"`
	// Digest identifies what a dry run showed.
	Digest string `json:"digest,omitempty"`
	Roots  []Root `json:"roots"`

	// Approve is the command that runs exactly what a dry run showed.
	Approve string `json:"-"`
	// Adopt is the command that looks for the objects that the roots' Unsought count.
	Adopt string `json:"-"`

	verbose bool
}

// A Root is the part of a report about one root module in one workspace.
type Root struct {
	Name      string           `json:"name,omitempty"` // of its root block
	Dir       string           `json:"dir"`
	Workspace string           `json:"workspace,omitempty"`
	Engine    terraform.Engine `json:"engine,omitzero"`
	Pending   *tfplan.Pending  `json:"pending,omitempty"`
	Error     string           `json:"error,omitempty"`
	// Serial and LockID are those that a dry run saw.
	Serial   *uint64   `json:"serial,omitempty"`
	LockID   string    `json:"lock_id,omitempty"`
	Findings []Finding `json:"findings"`

	Source Source `json:"-"`
	// Groups has those of two findings or more.
	Groups []Group `json:"-"`
	// Destroyed and Unsought are as in a repair.Diagnosis.
	Destroyed []string `json:"-"`
	Unsought  int      `json:"-"`

	verbose bool
}

// A Source says where a root's files are. Paths have forward slashes.
type Source struct {
	// Local and Repository name the directory that locations are relative to,
	// from the working directory and from the repository's top.
	Local, Repository string
	// Anchor is the file, relative to that directory, that stands in for a
	// finding with no place in formats that need one.
	Anchor string
}

// A Status says what became of a finding.
type Status string

// The statuses.
const (
	Open    Status = "open"
	Fixed   Status = "fixed"
	Failed  Status = "failed"
	Ignored Status = "ignored"
)

// A Finding is one cause, and what was or can be done about it.
type Finding struct {
	ID       string          `json:"id"`
	Rule     string          `json:"rule"`
	Severity detect.Severity `json:"severity"`
	Status   Status          `json:"status"`
	Address  string          `json:"address,omitempty"`
	Location addrs.Location  `json:"location,omitzero"`
	Summary  string          `json:"summary"`
	Evidence []string        `json:"evidence"`
	Advice   string          `json:"advice,omitempty"`
	Fixes    []Fix           `json:"fixes"`
	// Group and Cause are as in detect.Finding.
	Group string        `json:"group,omitempty"`
	Cause []detect.Link `json:"cause,omitempty"`
	// Reason says why the finding is ignored, why its fix failed, or why --fix left it open.
	Reason  string   `json:"reason,omitempty"`
	Preview *Preview `json:"preview,omitempty"`
	Applied *Applied `json:"applied,omitempty"`

	others []Finding // the rest of the group, if this entry stands for one
}

// A Fix is one way to repair a finding.
type Fix struct {
	Kind  fix.Kind `json:"kind"`
	Risk  fix.Risk `json:"risk"`
	Title string   `json:"title"`
	Steps []string `json:"steps"`

	// Command is the tfrepair command that carries it out. It is "" for an edit to
	// a copied or downloaded file, which a person must make in the original,
	// and for a fix that NeedsRun: a remote one, which a person must start.
	Command  string `json:"-"`
	NeedsRun bool   `json:"-"`
	// Scope says which of a group's members it repairs, as in "for all 9".
	Scope string `json:"-"`
}

// A Preview is all that a fix would do.
type Preview struct {
	Fix
	Changes []Change `json:"changes"`
	// NextPlanChanges is what the next plan will want to do as a result.
	NextPlanChanges []Change `json:"exposed"`
	Diffs           []string `json:"diffs"`
	Notes           []string `json:"notes"`
	Undo            []string `json:"undo"`
	// Irreversible is what nothing can reverse.
	Irreversible []string `json:"lasting"`

	sample bool // the steps, changes, diffs and undo are those of a group's first member
}

// A Change is one thing that happens to one object.
type Change struct {
	Subject    string      `json:"subject"`
	Action     string      `json:"action"`
	Attributes []Attribute `json:"attributes"`
}

// An Attribute is one changing value.
type Attribute struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Applied is the record of a fix that wrote something.
type Applied struct {
	Kind      fix.Kind `json:"kind"`
	JournalID string   `json:"journal_id"`
	// Undo is for a machine whose journal does not outlive the run.
	Undo []string `json:"undo"`
	// NextPlanChanges and Irreversible are as in a Preview.
	NextPlanChanges []Change `json:"exposed"`
	Irreversible    []string `json:"lasting"`

	Title string `json:"-"`
	// Command is the tfrepair command that reverses it.
	Command string `json:"-"`
}

// Options are what the formats need besides the report.
type Options struct {
	Style   Style
	Verbose bool          // give every finding in full, and gather none into a group
	Version string        // tfrepair's
	Rules   []detect.Rule // for the formats that describe them
}

// A Format names a way to write a report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	GitHub   Format = "github"
	SARIF    Format = "sarif"
)

// Formats lists every format.
var Formats = []Format{Text, JSON, Markdown, GitHub, SARIF}

// Write writes the report in a format.
func (r Report) Write(w io.Writer, format Format, opts Options) error {
	if opts.Verbose {
		r = r.ungrouped()
	}
	switch format {
	case JSON:
		return r.writeJSON(w)
	case SARIF:
		return WriteJSON(w, r.sarif(opts))
	case Markdown:
		return writeString(w, r.markdown(CommentLimit))
	case GitHub:
		return writeString(w, r.annotations())
	default:
		return writeString(w, r.text(opts.Style))
	}
}

func writeString(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

// Label names the root for people.
func (r Root) Label() string { return cmp.Or(r.Name, r.Dir) }

// Unresolved reports whether the finding still needs attention.
func (f Finding) Unresolved() bool { return f.Status == Open || f.Status == Failed }

// under returns the location with its file named from another directory.
func under(dir string, location addrs.Location) addrs.Location {
	if !location.IsZero() && !path.IsAbs(location.File) {
		location.File = path.Join(dir, location.File)
	}
	return location
}

// origin is the line that an annotation goes on: the first of the cause, or else the finding's own.
func (f Finding) origin() addrs.Location {
	for _, link := range f.Cause {
		if !link.Location.IsZero() {
			return link.Location
		}
	}
	return f.Location
}

// causeLines is empty where the cause is the finding's own attribute, which its summary gives.
func (f Finding) causeLines() []string {
	if len(f.Cause) < 2 || f.Status == Fixed {
		return nil
	}
	return words.Of(f.Cause)
}
