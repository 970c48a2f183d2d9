package soak

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

func TestASeedAlwaysGivesTheSameScenario(t *testing.T) {
	for seed := range uint64(100) {
		if first, second := Generate(seed).String(), Generate(seed).String(); first != second {
			t.Fatalf("one seed gave\n%s\nand\n%s", first, second)
		}
	}
}

func TestEveryBreakageIsDrawn(t *testing.T) {
	drawn := map[string]bool{}
	for seed := range uint64(1000) {
		s := Generate(seed)
		for _, b := range s.breakages {
			drawn[b.describe(s.variant)] = true
		}
	}
	for _, b := range catalogue {
		for form := range max(len(b.forms), 1) {
			if story := b.describe(variant(form)); !drawn[story] {
				t.Errorf("no seed has the breakage %q", story)
			}
		}
	}
}

func TestNoBreakageOfASeedUndoesWhatAnotherNeeds(t *testing.T) {
	for seed := range uint64(1000) {
		s := Generate(seed)
		for _, b := range s.breakages {
			alone := s
			alone.breakages = []breakage{b}
			if alone.applyNeeds(); alone.layout != s.layout || alone.options != s.options {
				t.Fatalf("%q needs another layout or other flags than\n%s", b.describe(s.variant), s)
			}
		}
	}
}

func TestSharesNoCodeWithTheProduct(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range slices.Concat(pkg.Imports, pkg.TestImports) {
		if strings.HasPrefix(path, "tfrepair/") && path != "tfrepair/internal/lab" {
			t.Errorf("the package imports %s", path)
		}
	}
}
