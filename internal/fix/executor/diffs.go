package executor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tfrepair/internal/lists"
)

var sourceExtensions = []string{".tf", ".tofu", ".tfvars", ".hcl"}

// diffFiles returns one diff for each file that the live jobs edit, with all their edits in it.
func (r *round) diffFiles(ctx context.Context, jobs []*Job) []string {
	var diffs []string
	for _, job := range jobs {
		diffs = append(diffs, job.Diffs...)
	}
	for _, t := range r.targets {
		for _, edits := range byFile(t.tasksOf(jobs)) {
			// A single edit already has its diff. An undo may also restore a state file, which is never shown.
			lone := len(edits) == 1 && is[edit](edits[0])
			if lone || !slices.Contains(sourceExtensions, filepath.Ext(edits[0].effect().file)) {
				continue
			}
			// If the edits cannot be combined, the preview keeps the separate diff of each fix.
			if whole, err := t.diffFile(ctx, edits); err == nil && whole != "" {
				diffs = replaceDiffs(diffs, r.Masker.Mask(whole))
			}
		}
	}
	return diffs
}

func (t *target) diffFile(ctx context.Context, edits []*task) (string, error) {
	file := edits[0].effect().file
	before, err := t.files.read(file)
	if err != nil {
		return "", err
	}
	after, err := rewriteAll(ctx, before, edits)
	if err != nil {
		return "", err
	}
	// No context lines: a context line may contain a secret that is not marked as sensitive.
	diff, err := udiff.ToUnifiedDiff(file, file, string(before), changedLines(string(before), string(after)), 0)
	return formatDiff(diff), err
}

// replaceDiffs replaces all the diffs of one file with the diff of the whole file.
func replaceDiffs(diffs []string, whole string) []string {
	header, _, _ := strings.Cut(whole, "\n")
	return append(lists.Where(diffs, func(diff string) bool { return !strings.HasPrefix(diff, header+"\n") }), whole)
}

// maxDiffLines is the longest text, in lines, that udiff.Lines is given directly. That function gives up after
// a hundred changes, and then reports the unchanged lines between them as changed.
const maxDiffLines = 50

// changedLines is udiff.Lines for any number of changes. It splits the texts at the headers of blocks. It
// splits a part that is still long, such as a large map, at its keys.
func changedLines(before, after string) []udiff.Edit {
	// A blank line or a brace does not identify a place in the file.
	isKey := func(line string) bool { return strings.ContainsAny(line, "=:") }
	isHeader := func(line string) bool {
		return strings.HasSuffix(line, "{\n") || !strings.HasPrefix(line, " ") && strings.Contains(line, "=")
	}
	return diffBetween(before, after, isHeader, func(before, after string) []udiff.Edit {
		if strings.Count(before, "\n") <= maxDiffLines {
			return alignedLines(before, after)
		}
		return diffBetween(before, after, isKey, alignedLines)
	})
}

// diffBetween splits both texts at the anchor lines that occur once in each text, and calls diff for each part.
func diffBetween(before, after string, isAnchor func(string) bool, diff func(a, b string) []udiff.Edit) []udiff.Edit {
	was, now := soleLines(before), soleLines(after)
	var edits []udiff.Edit
	var from, to, at int // the starts of the part in before and in after, and of the line in before
	compare := func(fromEnd, toEnd int) {
		for _, e := range diff(before[from:fromEnd], after[to:toEnd]) {
			edits = append(edits, udiff.Edit{Start: from + e.Start, End: from + e.End, New: e.New})
		}
		from, to = fromEnd, toEnd
	}
	for line := range strings.Lines(before) {
		if there, ok := now[line]; ok && isAnchor(line) && was[line] == at && there >= to {
			compare(at, there)
		}
		at += len(line)
	}
	compare(len(before), len(after))
	return edits
}

// alignedLines is udiff.Lines with each insertion as far down as it can go. A new block
// then ends with its own brace, and does not begin with that of the block above.
func alignedLines(before, after string) []udiff.Edit {
	var edits []udiff.Edit
	for _, e := range udiff.Lines(before, after) {
		if last := len(edits) - 1; last >= 0 && edits[last].End == e.Start {
			edits[last].End, edits[last].New = e.End, edits[last].New+e.New
		} else {
			edits = append(edits, e)
		}
	}
	limit := len(before)
	for i, e := range slices.Backward(edits) {
		for e.Start == e.End && strings.HasSuffix(e.New, "\n") {
			line := e.New[:strings.IndexByte(e.New, '\n')+1]
			if !strings.HasPrefix(before[e.Start:limit], line) {
				break
			}
			e = udiff.Edit{Start: e.Start + len(line), End: e.End + len(line), New: e.New[len(line):] + line}
		}
		edits[i], limit = e, e.Start
	}
	return edits
}

// soleLines returns the offset of each line, or -1 for one that occurs several times.
func soleLines(text string) map[string]int {
	offsets, at := map[string]int{}, 0
	for line := range strings.Lines(text) {
		if _, seen := offsets[line]; seen {
			offsets[line] = -1
		} else {
			offsets[line] = at
		}
		at += len(line)
	}
	return offsets
}
