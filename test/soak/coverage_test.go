package soak

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// kindsByRule lists the kinds of fix that each rule offers.
type kindsByRule map[string][]string

func (k kindsByRule) kinds() []string { return slices.Concat(slices.Collect(maps.Values(k))...) }

func readFromCheckout(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(lab.Checkout(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// rulesThenAndNow reads the rules of the release from its recording, and today's rules from the manual's table.
func rulesThenAndNow(t *testing.T) (released, current kindsByRule) {
	t.Helper()
	decode(t, readFromCheckout(t, "test/compat/testdata/8fab03f/rules.json"), &released)
	row, kind := regexp.MustCompile("(?m)^\\| \\[`([a-z-]+)`\\].*\\|([^|]*)\\|$"), regexp.MustCompile("[a-z]+")
	current = kindsByRule{}
	for _, cells := range row.FindAllStringSubmatch(readFromCheckout(t, "docs/rules.md"), -1) {
		current[cells[1]] = kind.FindAllString(cells[2], -1)
	}
	for rule, kinds := range released {
		if now, listed := current[rule]; !listed || len(now) < len(kinds) {
			t.Fatalf("the table in docs/rules.md was not understood: %s has the fixes %q", rule, now)
		}
	}
	return released, current
}

func TestEveryNewRuleHasABreakage(t *testing.T) {
	released, current := rulesThenAndNow(t)
	for rule := range current {
		_, old := released[rule]
		if !old && !slices.ContainsFunc(catalogue, func(b breakage) bool { return slices.Contains(b.rules, rule) }) {
			t.Errorf("no breakage in the catalogue leads to the rule %s", rule)
		}
	}
}

func TestEveryNewKindOfFixIsRequiredByAScenario(t *testing.T) {
	released, current := rulesThenAndNow(t)
	known := released.kinds()
	for _, c := range singleBreakages {
		_, kind, _ := strings.Cut(c.fix, "/")
		known = append(known, kind)
	}
	for rule, kinds := range current {
		for _, kind := range kinds {
			if !slices.Contains(known, kind) {
				t.Errorf("no single breakage requires a fix of the kind %s, which %s offers", kind, rule)
			}
		}
	}
}
