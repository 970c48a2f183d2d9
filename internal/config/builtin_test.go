package config

import (
	"slices"
	"testing"
)

func TestEachBuiltInTypeIsInOneFileAndIsFound(t *testing.T) {
	wantEachTypeOnce(t, builtinImports)
	wantEachTypeOnce(t, builtinStateful)
	wantEachTypeOnce(t, builtinTokens)
}

func wantEachTypeOnce[T any](t *testing.T, c *catalogue[T]) {
	t.Helper()
	seen := map[string]bool{}
	for _, file := range c.files() {
		for name := range file.entries() {
			if seen[name] {
				t.Errorf("%s is in two files", name)
			}
			seen[name] = true
			if _, ok := c.entry(nil, name); !ok {
				t.Errorf("%s is not found", name)
			}
		}
	}
	if entry, ok := c.entry(nil, "ran"); ok || len(seen) == 0 {
		t.Errorf("among %d types, a word that is not a type gives %+v", len(seen), entry)
	}
}

func TestOneBlockAppliesToSeveralTypes(t *testing.T) {
	file := mustParse(t, `
import_id "a" {
  also = ["b", "aws_iam_role"]
  ids  = ["x/${name}"]
}`)
	for _, name := range []string{"a", "b", "aws_iam_role"} {
		entry, _ := file.ImportID(name)
		if got := entry.Candidates(plannedObject(t, `{"name": "n"}`)); entry.Type != name ||
			!slices.Equal(got, []string{"x/n"}) {
			t.Errorf("%s has the type %s and the IDs %q", name, entry.Type, got)
		}
	}
}

// BenchmarkParseImports is the most that the catalogue can add to a run.
func BenchmarkParseImports(b *testing.B) {
	for b.Loop() {
		for _, file := range builtinImports.files() {
			if _, err := Parse(Name, []byte(file.source), nil); err != nil {
				b.Fatal(err)
			}
		}
	}
}
