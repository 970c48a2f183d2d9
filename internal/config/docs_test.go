package config

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "write the table in docs/tokens.md again")

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

func TestDocumentedExamplesAreValid(t *testing.T) {
	page := readPage(t, "../../docs/configuration.md")
	examples := regexp.MustCompile("(?s)```hcl\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		mustParse(t, example[1])
	}
}

func TestDocumentedTypesAreTheCatalogue(t *testing.T) {
	const path, marker = "../../docs/tokens.md", "writes the rest of this page. -->\n"
	prose, table, _ := strings.Cut(readPage(t, path), marker)
	want := []byte("\n| Type | Secret | Expiry | Verified |\n|---|---|---|---|\n")
	for _, token := range new(File).Tokens() {
		want = fmt.Appendf(want, "| `%s` | `%s` | %s | %s |\n",
			token.Type, strings.Join(token.Secrets, "`, `"), describeExpiry(token), token.Verified)
	}
	if *update {
		if err := os.WriteFile(path, append([]byte(prose+marker), want...), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(string(want), table); diff != "" {
		t.Errorf("run with -update (-catalogue +page):\n%s", diff)
	}
}

func describeExpiry(token Token) string {
	text := "not in state"
	switch {
	case token.ExpiresAt != "":
		text = fmt.Sprintf("`%s` (%s)", token.ExpiresAt, token.TimeFormat)
	case token.IssuedAt != "":
		text = fmt.Sprintf("`%s` + `%s`", token.IssuedAt, token.Lifetime)
	}
	if flags := token.DeadFlags(); len(flags) > 0 {
		text += "; flag `" + strings.Join(flags, "`, `") + "`"
	}
	if token.FixedDate != "" {
		text += "; the date can be set in `" + token.FixedDate + "`"
	}
	if token.ExtendsInPlace {
		text += ", which changes in place"
	}
	if token.NeverReplace != "" {
		text += "; **never replaced**"
	}
	return text
}
