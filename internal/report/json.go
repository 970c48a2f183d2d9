package report

import (
	"encoding/json"
	"io"

	"tfrepair/internal/lists"
)

// writeJSON writes a document in the style of every JSON output.
func writeJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

func (r Report) writeAsJSON(w io.Writer) error {
	r.FormatVersion, r.Roots = FormatVersion, lists.Map(r.Roots, Root.withLists)
	return writeJSON(w, r)
}

// The withLists methods return a copy in which no list is nil, since the
// format promises that no list is null.

func (r Root) withLists() Root {
	r.Findings = lists.Map(r.Findings, Finding.withLists)
	return r
}

func (f Finding) withLists() Finding {
	f.Evidence, f.Fixes = list(f.Evidence), lists.Map(f.Fixes, Fix.withLists)
	if f.Preview != nil {
		f.Preview = new(f.Preview.withLists())
	}
	if f.Applied != nil {
		f.Applied = new(*f.Applied)
		f.Applied.Undo, f.Applied.Irreversible = list(f.Applied.Undo), list(f.Applied.Irreversible)
		f.Applied.NextPlanChanges = lists.Map(f.Applied.NextPlanChanges, Change.withLists)
	}
	return f
}

func (f Fix) withLists() Fix {
	f.Steps = list(f.Steps)
	return f
}

func (p Preview) withLists() Preview {
	p.Fix, p.Changes = p.Fix.withLists(), lists.Map(p.Changes, Change.withLists)
	p.NextPlanChanges = lists.Map(p.NextPlanChanges, Change.withLists)
	p.Diffs, p.Notes, p.Undo, p.Irreversible = list(p.Diffs), list(p.Notes), list(p.Undo), list(p.Irreversible)
	return p
}

func (c Change) withLists() Change {
	c.Attributes = list(c.Attributes)
	return c
}

func list[T any](items []T) []T { return append([]T{}, items...) }
