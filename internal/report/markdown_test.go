package report

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"tfrepair/internal/detect"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"vault_mount.kv_v2":           "vault_mount.kv_v2",
		"_loud_ and **louder**":       `\_loud\_ and \*\*louder\*\*`,
		"[click](here) ![x](y)":       `\[click\](here) !\[x\](y)`,
		"<img src=x> &amp; $x$ ~~y~~": `\<img src=x\> \&amp; \$x\$ \~\~y\~\~`,
		"@team about #12":             `@&#8203;team about \#&#8203;12`,
		"run `a <b> @c` now":          "run `a <b> @c` now",
		"a stray ` <b>":               "a stray \\` \\<b\\>",
		"``<b>``":                     "\\`\\`\\<b\\>\\`\\`",
		"\\`<b>`":                     "\\\\`<b>`",
		"    - item":                  `\- item`,
		"1. first\n# heading":         `1\. first \#&#8203; heading`,
	} {
		if got := escape(text); got != want {
			t.Errorf("escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestQuotedTextCannotEndItsFence(t *testing.T) {
	if got, want := fenced("text", "  a\n  ````\n"), "`````text\na\n````\n`````\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := code("a[\"`\"]"), "`` a[\"`\"] ``"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkdownKeepsTheGravestWithinTheLimit(t *testing.T) {
	var r Report
	for i := range 500 {
		f := orphan()
		f.Severity, f.Evidence = detect.Warning, []string{strings.Repeat("é", 100*i)}
		root := rootWith(f)
		root.Dir = fmt.Sprint("root-", i)
		r.Roots = append(r.Roots, root)
	}
	r.Roots[499].Findings[0].Severity = detect.Error

	for _, test := range []struct {
		text  string
		limit int
	}{{rendered(t, r, Markdown, Style{}), CommentLimit}, {r.Summary(900_000, false), SummaryLimit - 900_000}} {
		shown := strings.Count(test.text, "\n#### ")
		if len(test.text) > test.limit || len(test.text) < test.limit*9/10 || !utf8.ValidString(test.text) {
			t.Errorf("got %d bytes, want valid text just within %d", len(test.text), test.limit)
		}
		for _, want := range []string{
			"500 roots: 1 error, 499 warnings.", "### root-499\n\n#### Error",
			fmt.Sprintf("%d findings are left out", 500-shown),
		} {
			if !strings.Contains(test.text, want) {
				t.Errorf("want %q in the report of at most %d bytes", want, test.limit)
			}
		}
	}
}

func TestMarkdownKeepsAFindingWithAHugePreview(t *testing.T) {
	r := dryRun()
	r.Roots[0].Findings[0].Preview.Diffs = []string{strings.Repeat("+line\n", 20_000)}
	text := rendered(t, r, Markdown, Style{})
	if len(text) > CommentLimit || !strings.Contains(text, "**Would (safe):**") || !strings.Contains(text, "[shortened") {
		t.Errorf("want the finding, with its preview marked as cut, in %d bytes:\n%.2000s", len(text), text)
	}
}
