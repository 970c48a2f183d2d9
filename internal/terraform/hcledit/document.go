package hcledit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/lists"
)

// A Document is a file to which many changes are applied. It is parsed once and split into sections, so that the cost
// of a change depends on the size of its block, not of the whole file.
type Document struct {
	sections []*section
	index    map[string]int // the position of each named section
}

// A local change touches only one top-level block or attribute, and can name it.
type local interface{ section() string }

func sectionName(block []string, attribute string) string {
	if len(block) > 0 && block[0] == "resource" {
		attribute = ""
	}
	return strings.Join(block, "\x00") + "\x00" + attribute
}

func resourceSection(typ, name string) string {
	return sectionName([]string{"resource", typ, name}, "")
}

// Open splits a file after each top-level item. A file that cannot be parsed is not split, and each change then reports
// the syntax error.
func Open(src []byte) *Document {
	f, err := parse(src)
	if err != nil {
		return &Document{sections: []*section{{text: string(src)}}}
	}
	d := &Document{index: map[string]int{}}
	cuts := []int{0}
	for _, item := range itemRanges(f.body) {
		// Each section must contain a line ending, from which a change detects LF or CRLF.
		if next, ok := f.nextLine(item.End.Byte); ok && strings.Contains(f.text[next:], "\n") {
			cuts = append(cuts, next)
		}
	}
	lines := 0
	for i, end := range append(slices.Clone(cuts[1:]), len(f.text)) {
		d.sections = append(d.sections, &section{line: lines, text: f.text[cuts[i]:end]})
		lines += strings.Count(d.sections[i].text, "\n")
	}
	d.sections[0].text = f.mark + d.sections[0].text
	d.addNames(f.body, func(offset int) int {
		i, _ := slices.BinarySearch(cuts, offset+1)
		return i - 1
	})
	return d
}

func (d *Document) addNames(body *hclsyntax.Body, sectionAt func(offset int) int) {
	for name, attribute := range body.Attributes {
		d.index[sectionName(nil, name)] = sectionAt(attribute.SrcRange.Start.Byte)
	}
	for _, block := range slices.Backward(body.Blocks) { // if two blocks have the same name, a change uses the first
		labels, i := append([]string{block.Type}, block.Labels...), sectionAt(block.TypeRange.Start.Byte)
		d.index[sectionName(labels, "")] = i
		for name := range block.Body.Attributes {
			d.index[sectionName(labels, name)] = i
		}
	}
}

// Bytes returns the file as it is now.
func (d *Document) Bytes() []byte {
	return []byte(strings.Join(lists.Map(d.sections, (*section).String), ""))
}

// An Excerpt is a range of whole lines, before and after some changes.
type Excerpt struct {
	Line          int // how many lines come before it
	Before, After string
}

// A ChangeError says which change could not be applied.
type ChangeError struct {
	Change Change
	Err    error
}

func (e ChangeError) Error() string { return "cannot " + e.Change.String() + ": " + e.Err.Error() }

func (e ChangeError) Unwrap() error { return e.Err }

// Try returns the parts of the file that the changes touch, before and after the changes, in the file's order. It does
// not change the document.
func (d *Document) Try(changes []Change) ([]Excerpt, error) {
	if slices.ContainsFunc(changes, func(c Change) bool { return d.sectionOf(c) < 0 }) {
		whole := string(d.Bytes())
		after, err := applyAll(whole, changes)
		return []Excerpt{{0, whole, after}}, err
	}
	var excerpts []Excerpt
	for _, together := range lists.GroupBy(changes, d.sectionOf) {
		excerpt, err := d.sections[d.sectionOf(together[0])].try(together)
		if err != nil {
			return nil, err
		}
		excerpts = append(excerpts, excerpt)
	}
	slices.SortFunc(excerpts, func(a, b Excerpt) int { return a.Line - b.Line })
	return excerpts, nil
}

// sectionOf returns -1 for a change that needs the whole file.
func (d *Document) sectionOf(change Change) int {
	if change, ok := change.(local); ok {
		if i, found := d.index[change.section()]; found {
			return i
		}
	}
	return -1
}

func applyAll(text string, changes []Change) (string, error) {
	content := []byte(text)
	for _, change := range changes {
		var err error
		content, err = change.Apply(content)
		if err != nil {
			return "", ChangeError{change, err}
		}
	}
	return string(content), nil
}

// ApplyAll applies many changes to a file, with the same result as calling Apply for each in turn. It calls stop before
// each change, and returns early if stop returns an error.
func ApplyAll(src []byte, changes []Change, stop func() error) ([]byte, error) {
	d := Open(src)
	for len(changes) > 0 {
		if err := stop(); err != nil {
			return nil, err
		}
		var change Change
		change, changes = joinAppends(changes)
		i := d.sectionOf(change)
		if i < 0 {
			whole, err := applyAll(string(d.Bytes()), []Change{change})
			if err != nil {
				return nil, err
			}
			d = Open([]byte(whole))
			continue
		}
		if err := d.sections[i].apply(change); err != nil {
			return nil, err
		}
	}
	return d.Bytes(), nil
}

// joinAppends returns the first change and the rest. It merges consecutive appends into one change, because each append
// reads the whole file.
func joinAppends(changes []Change) (first Change, rest []Change) {
	var joined Append
	for rest = changes; len(rest) > 0; rest = rest[1:] {
		next, ok := rest[0].(Append)
		if !ok {
			break
		}
		joined.Blocks = append(joined.Blocks, next.Blocks...)
	}
	if len(rest) == len(changes) {
		return changes[0], changes[1:]
	}
	return joined, rest
}
