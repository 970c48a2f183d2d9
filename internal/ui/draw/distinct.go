package draw

import (
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/secret"
)

// addressPart is a word with the punctuation before it, and the end of its key if it has one.
var addressPart = regexp.MustCompile(`[^\pL\pN]*[\pL\pN]{1,12}(?:"?\])?|.`)

// Distinguish shortens an address, and keeps the parts in which it differs from its neighbours in a list. Any
// remaining width is used for the end of the address, and then for the parts next to the kept parts.
func Distinguish(text string, neighbours []string, width int) string {
	text = secret.Clean(text)
	if ansi.StringWidth(text) <= width {
		return text
	}
	parts := addressPart.FindAllString(text, -1)
	distinct := distinctParts(parts, neighbours)
	if len(distinct) == 0 {
		return Abridge(text, width)
	}
	kept := make([]bool, len(parts))
	keep := func(i int) bool {
		if i < 0 || i >= len(parts) || kept[i] {
			return false
		}
		kept[i] = true
		kept[i] = ansi.StringWidth(elide(parts, kept)) <= width
		return kept[i]
	}
	kept[distinct[0]] = true
	for _, i := range distinct {
		keep(i)
	}
	// The parts after the first difference identify the object. The parts before it are the same in the neighbours.
	for i := len(parts) - 1; i > slices.Min(distinct) && (kept[i] || keep(i)); {
		i--
	}
	for grew := true; grew; {
		grew = false
		for i, was := range slices.Backward(slices.Clone(kept)) {
			grew = was && (keep(i-1) || keep(i+1)) || grew
		}
	}
	return Abridge(elide(parts, kept), width)
}

// distinctParts returns the first and the last index at which the parts differ from each similar neighbour. The
// index that distinguishes them from the most similar neighbour comes first.
func distinctParts(parts, neighbours []string) []int {
	var firsts, lasts []int
	for _, neighbour := range neighbours {
		other := addressPart.FindAllString(secret.Clean(neighbour), -1)
		shared, head, tail := min(len(parts), len(other)), 0, 0
		for head < shared && parts[head] == other[head] {
			head++
		}
		for head+tail < shared && parts[len(parts)-1-tail] == other[len(other)-1-tail] {
			tail++
		}
		if head+tail > 1 && head < len(parts) {
			firsts, lasts = append(firsts, head), append(lasts, max(head, len(parts)-1-tail))
		}
	}
	if len(firsts) == 0 {
		return nil
	}
	slices.Sort(firsts)
	return slices.Concat(firsts[len(firsts)-1:], firsts, lasts)
}

func elide(parts []string, kept []bool) string {
	var text strings.Builder
	for i, part := range parts {
		if kept[i] {
			text.WriteString(part)
		} else if i == 0 || kept[i-1] {
			text.WriteString("…")
		}
	}
	return text.String()
}
