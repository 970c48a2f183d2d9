// Package tfdiags represents the engine's errors and warnings in one form, whether they were read from its JSON output
// or from a log.
package tfdiags

import (
	"fmt"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
)

// A Diagnostic is an error or a warning from Terraform. Its source snippet is left out, because the line may contain a
// secret.
type Diagnostic struct {
	Warning  bool
	Summary  string
	Detail   string
	Address  addrs.Address // the resource that Terraform names, which is often not the cause
	Location addrs.Location
	// Values are the values that the failed expression referred to. Only JSON output has them.
	Values Values
}

// Logged converts a diagnostic that was read from a run's output.
func Logged(logged runlog.Diagnostic) Diagnostic {
	d := Diagnostic{
		Warning: logged.Severity == runlog.Warning, Summary: logged.Summary, Detail: logged.Detail,
		Location: addrs.Location{File: logged.File, Line: logged.Line},
	}
	if !logged.Partial {
		d.Address, _ = addrs.ParseAddress(logged.Address)
	}
	return d
}

// FromJSON converts a diagnostic from the engine's -json output.
func FromJSON(j tfjson.Diagnostic) Diagnostic {
	d := Diagnostic{Warning: j.Severity == tfjson.DiagnosticSeverityWarning, Summary: j.Summary, Detail: j.Detail}
	d.Address, _ = addrs.ParseAddress(j.Address)  // it may name a provider instead
	if j.Range != nil && j.Range.Start.Line > 0 { // a provider with no block is at "<empty>", line 0
		d.Location = addrs.Location{File: filepath.ToSlash(j.Range.Filename), Line: j.Range.Start.Line}
	}
	if j.Snippet != nil {
		d.Values = valuesOf(j.Snippet.Values)
	}
	return d
}

// Text returns the summary and the detail on one line.
func (d Diagnostic) Text() string {
	text := d.Summary
	if d.Detail != "" {
		text = strings.TrimSuffix(text, ".") + ": " + d.Detail
	}
	return strings.Join(strings.Fields(text), " ")
}

// Mentions reports whether the text contains any of the phrases, wherever its
// lines were wrapped.
func (d Diagnostic) Mentions(phrases ...string) bool {
	text := d.Text()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// IsCrash reports whether the diagnostic results from a provider crash. Its text depends on timing, and it names
// whichever resource was being processed at the time.
func (d Diagnostic) IsCrash() bool {
	return d.Mentions("Plugin did not respond", "Request cancelled", "Plugin error", "plugin crashed")
}

// Diagnostics are the diagnostics of one command.
type Diagnostics []Diagnostic

// Errors returns the diagnostics that are errors.
func (ds Diagnostics) Errors() Diagnostics {
	return ds.Where(func(d Diagnostic) bool { return !d.Warning })
}

// Warnings returns the diagnostics that are warnings.
func (ds Diagnostics) Warnings() Diagnostics {
	return ds.Where(func(d Diagnostic) bool { return d.Warning })
}

// Mentioning returns the diagnostics that mention any of the phrases.
func (ds Diagnostics) Mentioning(phrases ...string) Diagnostics {
	return ds.Where(func(d Diagnostic) bool { return d.Mentions(phrases...) })
}

// Where returns the diagnostics for which keep returns true.
func (ds Diagnostics) Where(keep func(Diagnostic) bool) Diagnostics {
	var kept Diagnostics
	for _, d := range ds {
		if keep(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

// String returns the first diagnostic and the number of the others.
func (ds Diagnostics) String() string {
	if len(ds) == 0 {
		return ""
	}
	text := ds[0].Text()
	if !ds[0].Address.IsZero() {
		text = ds[0].Address.String() + ": " + text
	}
	if len(ds) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(ds)-1)
	}
	return text
}

// A CommandError is a Terraform command that ran and failed.
type CommandError struct {
	Command     string
	Diagnostics Diagnostics // at least one, and all errors
}

func (e *CommandError) Error() string { return e.Command + ": " + e.Diagnostics.String() }
