package draw

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/secret"
)

// addressPart is a word with the punctuation before it, or the end of a key.
var addressPart = regexp.MustCompile(`"?\]|[^\pL\pN\]]*[\pL\pN]{1,12}|.`)

// Distinguish shortens an address, and keeps the parts in which it differs from its
// neighbours in a list. The room that is left goes to the parts beside those.
func Distinguish(text string, neighbours []string, width int) string {
	text = secret.Clean(text)
	if ansi.StringWidth(text) <= width {
		return text
	}
	parts := addressPart.FindAllString(text, -1)
	telling := tellingParts(parts, neighbours)
	if len(telling) == 0 {
		return Abridge(text, width)
	}
	distance := func(i int) int {
		least := len(parts)
		for _, at := range telling {
			least = min(least, max(i-at, at-i))
		}
		return least
	}
	order := make([]int, len(parts))
	for i := range order {
		order[i] = len(parts) - 1 - i // of two equals, the later says more
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	kept := make([]bool, len(parts))
	for _, i := range order {
		adjoins := i > 0 && kept[i-1] || i+1 < len(kept) && kept[i+1]
		kept[i] = true
		if distance(i) > 0 && (!adjoins || ansi.StringWidth(elide(parts, kept)) > width) {
			kept[i] = false
		}
	}
	return Abridge(elide(parts, kept), width)
}

// tellingParts returns where the parts first and last differ from each neighbour that is like them.
func tellingParts(parts, neighbours []string) []int {
	var telling []int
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
			telling = append(telling, head, max(head, len(parts)-1-tail))
		}
	}
	return telling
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
