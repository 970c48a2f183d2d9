// Package report writes the outcome of a run. Each format has its own file. It decides
// nothing, and is given only text that has already been masked.
package report

import (
	"cmp"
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
	// Adopt is the command that checks whether the objects counted in each root's Unsought already exist.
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
	// Serial and LockID are the state's serial and lock ID at the time of a dry run.
	Serial   *uint64   `json:"serial,omitempty"`
	LockID   string    `json:"lock_id,omitempty"`
	Findings []Finding `json:"findings"`

	Source Source `json:"-"`
	// Groups has only the groups of two or more findings.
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
	// Anchor is the file, relative to that directory, that is given for a finding with no location, in the
	// formats that need a location.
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

	others []Finding // the rest of the group, if this entry represents a group
}

// A Fix is one way to repair a finding.
type Fix struct {
	Kind  fix.Kind `json:"kind"`
	Risk  fix.Risk `json:"risk"`
	Title string   `json:"title"`
	Steps []string `json:"steps"`

	// Command is the tfrepair command that runs the fix. It is "" for an edit to a copied or downloaded file,
	// which the user must make in the original file. It is also "" if NeedsRun is set: the fix needs a remote
	// run, which the user must start.
	Command  string `json:"-"`
	NeedsRun bool   `json:"-"`
	// Scope says which of a group's members the fix repairs, as in "for all 9".
	Scope string `json:"-"`
}

// A Preview is all that a fix would do.
type Preview struct {
	Fix
	Changes []Change `json:"changes"`
	// NextPlanChanges are the changes that the next plan will have as a result.
	NextPlanChanges []Change `json:"exposed"`
	Diffs           []string `json:"diffs"`
	Notes           []string `json:"notes"`
	Undo            []string `json:"undo"`
	// Irreversible lists the effects that cannot be undone.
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
	// Undo has the commands that reverse the fix by hand, for a machine whose journal is deleted after the run.
	Undo []string `json:"undo"`
	// NextPlanChanges and Irreversible are as in a Preview.
	NextPlanChanges []Change `json:"exposed"`
	Irreversible    []string `json:"lasting"`

	Title string `json:"-"`
	// Command is the tfrepair command that reverses the fix.
	Command string `json:"-"`
}

// Label names the root for people.
func (r Root) Label() string { return cmp.Or(r.Name, r.Dir) }

// Unresolved reports whether the finding still needs attention.
func (f Finding) Unresolved() bool { return f.Status == Open || f.Status == Failed }

// under returns the location with dir put before its relative file name.
func under(dir string, location addrs.Location) addrs.Location {
	if !location.IsZero() && !path.IsAbs(location.File) {
		location.File = path.Join(dir, location.File)
	}
	return location
}

// origin is the line that an annotation goes on: the first location in the chain of causes, or else the
// finding's location.
func (f Finding) origin() addrs.Location {
	for _, link := range f.Cause {
		if !link.Location.IsZero() {
			return link.Location
		}
	}
	return f.Location
}

// causeLines is empty if the cause is an attribute of the finding's resource, because the summary already names
// that attribute.
func (f Finding) causeLines() []string {
	if len(f.Cause) < 2 || f.Status == Fixed {
		return nil
	}
	return words.Of(f.Cause)
}
