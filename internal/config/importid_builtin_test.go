package config

import (
	"slices"
	"testing"
)

func TestEachBuiltInTypeIsInOneFileAndIsFound(t *testing.T) {
	seen := map[string]bool{}
	for _, file := range importsFiles() {
		for name := range file.parsed().imports {
			if seen[name] {
				t.Errorf("%s is in two files", name)
			}
			seen[name] = true
			if entry, ok := new(File).ImportID(name); !ok || entry.Type != name {
				t.Errorf("%s gives the entry of %q", name, entry.Type)
			}
		}
	}
	if entry, ok := new(File).ImportID("fails"); ok {
		t.Errorf("a word that is no type gives %+v", entry)
	}
}

func TestOneBlockHoldsForSeveralTypes(t *testing.T) {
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
		for _, file := range importsFiles() {
			if _, err := Parse(Name, []byte(file.source), nil); err != nil {
				b.Fatal(err)
			}
		}
	}
}
