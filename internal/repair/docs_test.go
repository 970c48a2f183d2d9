package repair

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/fix"
)

var (
	codeSpan = regexp.MustCompile("`([^`]+)`")
	// A word in code is a kind of fix if it opens its cell, is an alternative to one that does,
	// or is followed by a risk.
	leadingKinds = regexp.MustCompile("^`[a-z]+`(?:(?:,|, or| or) `[a-z]+`)*")
	riskedKind   = regexp.MustCompile("`[a-z]+` \\((?:safe|review|destructive)")
)

func codeSpans(texts ...string) []string {
	var spans []string
	for _, match := range codeSpan.FindAllStringSubmatch(strings.Join(texts, " "), -1) {
		spans = append(spans, match[1])
	}
	return spans
}

func TestErrorsPageNamesRealRulesAndFixes(t *testing.T) {
	page, err := os.ReadFile("../../docs/errors.md")
	if err != nil {
		t.Fatal(err)
	}
	kindsOf := map[string][]fix.Kind{}
	for _, rule := range Rules() {
		kindsOf[rule.ID] = rule.Kinds
	}
	fixes := 0
	for line := range strings.Lines(string(page)) {
		if !strings.HasPrefix(line, "| ") || strings.HasPrefix(line, "| Error text |") {
			continue
		}
		cells := strings.Split(strings.Trim(line, "| \r\n"), " | ")
		if len(cells) != 4 || len(codeSpans(cells[1])) == 0 {
			t.Errorf("this row needs four cells, with a rule in the second: %s", line)
			continue
		}
		var offered []fix.Kind
		for _, id := range codeSpans(cells[1]) {
			kinds, exists := kindsOf[id]
			if !exists {
				t.Errorf("there is no rule %s: %s", id, line)
			}
			offered = append(offered, kinds...)
		}
		spans := append(riskedKind.FindAllString(cells[3], -1), leadingKinds.FindString(cells[3]))
		for _, kind := range codeSpans(spans...) {
			fixes++
			if !slices.Contains(offered, fix.Kind(kind)) {
				t.Errorf("%s has no fix of the kind %s: %s", cells[1], kind, line)
			}
		}
	}
	if fixes == 0 {
		t.Error("the page names no fix, so its tables were not understood")
	}
}
