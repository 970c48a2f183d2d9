package report

import (
	"fmt"
	"io"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
)

// meaning is the first paragraph of a rule's documentation, on one line.
func meaning(rule detect.Rule) string {
	first, _, _ := strings.Cut(strings.TrimSpace(rule.Doc), "\n\n")
	return oneLine(first)
}

func kinds(rule detect.Rule, quote func(string) string) string {
	return strings.Join(lists.Map(rule.Kinds, func(kind fix.Kind) string { return quote(string(kind)) }), ", ")
}

type ruleJSON struct {
	ID       string          `json:"id"`
	Title    string          `json:"title"`
	Severity detect.Severity `json:"severity"`
	Kinds    []fix.Kind      `json:"kinds"`
	Doc      string          `json:"doc"`
}

func newRuleJSON(rule detect.Rule) ruleJSON {
	return ruleJSON{rule.ID, rule.Title, rule.Severity, list(rule.Kinds), strings.TrimSpace(rule.Doc)}
}

// WriteRules lists the rules as Text or JSON. As Markdown it is the whole reference.
func WriteRules(w io.Writer, rules []detect.Rule, format Format, style Style) error {
	switch format {
	case JSON:
		return writeJSON(w, lists.Map(rules, newRuleJSON))
	case Markdown:
		return writeString(w, reference(rules))
	}
	p := &page{Style: style}
	p.table("", lists.Map(rules, func(rule detect.Rule) []string {
		return []string{
			p.paint(bold, rule.ID), p.paint(severityTints[rule.Severity], rule.Severity.String()), meaning(rule),
		}
	}))
	p.gap()
	p.verbatim("", "`tfrepair rules RULE` explains one rule.")
	return writeString(w, p.String())
}

// WriteRule explains one rule as Text, JSON or Markdown.
func WriteRule(w io.Writer, rule detect.Rule, format Format, style Style) error {
	switch format {
	case JSON:
		return writeJSON(w, newRuleJSON(rule))
	case Markdown:
		return writeString(w, referenceEntry(rule))
	}
	p := &page{Style: style}
	p.verbatim("", p.paint(bold, rule.ID)+": "+rule.Title)
	facts := [][]string{{"severity", p.paint(severityTints[rule.Severity], rule.Severity.String())}}
	if len(rule.Kinds) > 0 {
		facts = append(facts, []string{"fixes", kinds(rule, func(kind string) string { return kind })})
	}
	p.table("  ", facts)
	for block := range strings.SplitSeq(strings.TrimSpace(rule.Doc), "\n\n") {
		p.gap()
		if p.Width == 0 || isStructured(block) {
			p.verbatim("", block)
		} else {
			p.wrap("", "", oneLine(block))
		}
	}
	return writeString(w, p.String())
}

// isStructured reports whether a block of Markdown depends on its line breaks.
func isStructured(block string) bool {
	for line := range strings.Lines(block) {
		if strings.IndexAny(line, " \t|") == 0 || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "```") ||
			listMarker.MatchString(line) && line[0] != '-' {
			return true
		}
	}
	return false
}

func reference(rules []detect.Rule) string {
	var b strings.Builder
	b.WriteString("# Rules\n\n<!-- Generated from the rules' own text by `make docs`. Do not edit. -->\n\n" +
		"`tfrepair rules RULE` prints the same text. The table gives each rule's usual severity. A finding may " +
		"have a different severity.\n\n" +
		"| Rule | Severity | Means | Fixes |\n|---|---|---|---|\n")
	for _, rule := range rules {
		fmt.Fprintf(&b, "| [`%s`](#%[1]s) | %s | %s | %s |\n", rule.ID, rule.Severity,
			strings.ReplaceAll(meaning(rule), "|", `\|`), kinds(rule, code))
	}
	for _, rule := range rules {
		b.WriteString("\n" + referenceEntry(rule))
	}
	return b.String()
}

func referenceEntry(rule detect.Rule) string {
	facts := fmt.Sprintf("**%s.** Severity: %s.", rule.Title, rule.Severity)
	if len(rule.Kinds) > 0 {
		facts += " Fixes: " + kinds(rule, code) + "."
	}
	return fmt.Sprintf("## %s\n\n%s\n\n%s\n", rule.ID, facts, strings.TrimSpace(rule.Doc))
}
