package lab

import (
	"encoding/json"
	"slices"
	"strings"
)

// Report is a run of tfrepair with its JSON report. The types follow the documented format, and share nothing with the
// code that produces the report.
type Report struct {
	Result `json:"-"`

	FormatVersion string `json:"format_version"`
	Digest        string
	Roots         []Root
}

// Root is the part of a report about one root module.
type Root struct {
	Dir, Workspace, Error string
	Engine                struct{ Name, Version string }
	Pending               *Pending
	Findings              []Finding
}

// Pending counts the changes in a root's plan.
type Pending struct{ Add, Change, Destroy int }

// Finding is one fault.
type Finding struct {
	ID, Rule, Severity, Status, Address string
	Location                            struct {
		File string
		Line int
	}
	Summary  string
	Reason   string
	Evidence []string
	Group    string
	Cause    []Link
	Advice   Lines
	Fixes    []Fix
	Applied  *struct {
		Kind      string
		JournalID string `json:"journal_id"`
		Undo      Lines
		Exposed   []Change
	}
}

// Change is something that a plan would do to an object.
type Change struct{ Subject, Action string }

// Fix is one way to repair a finding.
type Fix struct {
	Kind, Risk, Title string
	Steps             []string
}

// Lines is text that a report gives as a string or as a list of them.
type Lines string

// UnmarshalJSON joins a list with newlines.
func (l *Lines) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) == nil {
		*l = Lines(strings.Join(list, "\n"))
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

// Check runs `tfrepair check`.
func (s *Stack) Check(args ...string) Report {
	s.t.Helper()
	return s.Run(append([]string{"check", "--format", "json"}, args...)...).Report()
}

// Fix runs `tfrepair --fix`. It fails the test if the next plan has a new delete or replace that the report does not
// declare.
func (s *Stack) Fix(args ...string) Report {
	s.t.Helper()
	wantNoHarm := s.watchForHarm(args)
	report := s.Run(append([]string{"--fix", "--format", "json"}, args...)...).Report()
	wantNoHarm(report)
	return report
}

// Report decodes stdout, which must be a JSON report.
func (r Result) Report() Report {
	r.t.Helper()
	report := Report{Result: r}
	if err := json.Unmarshal([]byte(r.Stdout), &report); err != nil {
		r.t.Fatalf("no JSON report (%v) from\n%s", err, r)
	}
	return report
}

// Findings lists the findings of every root.
func (r Report) Findings() []Finding {
	var all []Finding
	for _, root := range r.Roots {
		all = append(all, root.Findings...)
	}
	return all
}

// Finding returns the finding with this ID, which must exist.
func (r Report) Finding(id string) Finding {
	r.t.Helper()
	for _, f := range r.Findings() {
		if f.ID == id {
			return f
		}
	}
	r.t.Fatalf("want the finding %s from\n%s", id, r.Result)
	return Finding{}
}

// Rule lists the findings of one rule.
func (r Report) Rule(rule string) []Finding {
	return slices.DeleteFunc(r.Findings(), func(f Finding) bool { return f.Rule != rule })
}

// Want fails the test unless tfrepair exited with this code, and these are the IDs of all its open or failed errors and
// warnings.
func (r Report) Want(exit int, ids ...string) Report {
	r.t.Helper()
	var got []string
	for _, f := range r.Findings() {
		if f.Severity != "info" && (f.Status == "open" || f.Status == "failed") {
			got = append(got, f.ID)
		}
	}
	slices.Sort(got)
	if want := slices.Sorted(slices.Values(ids)); !slices.Equal(got, want) {
		r.t.Fatalf("the unresolved findings are %q, want %q, from\n%s", got, want, r.Result)
	}
	r.WantExit(exit)
	return r
}

// WantOffer fails the test unless the finding recommends this kind of fix, at this risk.
func (r Report) WantOffer(id, kind, risk string) Report {
	r.t.Helper()
	if fixes := r.Finding(id).Fixes; len(fixes) == 0 || fixes[0].Kind != kind || fixes[0].Risk != risk {
		r.t.Fatalf("want %s to recommend %s (%s) in\n%s", id, kind, risk, r.Result)
	}
	return r
}

// WantFixed fails the test unless this kind of fix repaired the finding.
func (r Report) WantFixed(id, kind string) Report {
	r.t.Helper()
	if f := r.Finding(id); f.Status != "fixed" || f.Applied == nil || f.Applied.Kind != kind {
		r.t.Fatalf("want %s fixed by %s in\n%s", id, kind, r.Result)
	}
	return r
}

// A Link is one step of a finding's cause.
type Link struct {
	Address, Attribute, From, To string
	Location                     struct {
		File string
		Line int
	}
}
