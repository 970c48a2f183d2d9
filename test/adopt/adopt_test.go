// Package adopt_test proves resource-orphaned on real engines and providers.
package adopt_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/lab"
)

const rule = "resource-orphaned"

var adoptAll = []string{"--adopt", "--allow", "review"}

func orphan(address string) string    { return rule + ":" + address }
func unchecked(address string) string { return "unchecked:" + address }

// nothingFound is the one finding for all creates whose objects were not found.
var nothingFound = unchecked("adopt-not-found")

func fixture(t *testing.T, name string) lab.Files {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return lab.Files{name: string(text)}
}

func loseState(s *lab.Stack) {
	s.Remove("terraform.tfstate")
	if s.Exists("terraform.tfstate.backup") {
		s.Remove("terraform.tfstate.backup")
	}
}

func wantSays(t *testing.T, f lab.Finding, phrases ...string) {
	t.Helper()
	text := strings.Join(append(f.Evidence, f.Summary, string(f.Advice)), "\n")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s does not say %q:\n%s", f.ID, phrase, text)
		}
	}
}

func wantRefused(t *testing.T, f lab.Finding, phrases ...string) {
	t.Helper()
	if len(f.Fixes) > 0 {
		t.Errorf("%s offers %v, want no fix", f.ID, f.Fixes)
	}
	wantSays(t, f, phrases...)
}

// wantProved fails unless the findings show, for each of a provider's types that the
// catalogue marks as run, that the entry gave an ID which the provider imported.
func wantProved(t *testing.T, prefix string, findings []lab.Finding) {
	t.Helper()
	proved := map[string]bool{}
	for _, f := range findings {
		resourceType, _, _ := strings.Cut(f.Address, ".")
		for _, line := range f.Evidence {
			if strings.HasSuffix(line, "that ID follows from its arguments") ||
				strings.HasSuffix(line, "that ID comes from the data source of that type") {
				proved[resourceType] = true
			}
		}
	}
	for _, entry := range new(config.File).ImportIDs() {
		if entry.Verified == config.VerifiedRan && strings.HasPrefix(entry.Type, prefix) && !proved[entry.Type] &&
			!runElsewhere(entry.Type) {
			t.Errorf("the catalogue marks %s as run, but its entry imported nothing", entry.Type)
		}
	}
}

// runElsewhere reports whether test/catalogue or the test of look-ups proves the type's entry.
func runElsewhere(resourceType string) bool {
	names, _ := filepath.Glob("../catalogue/testdata/*/*.tf")
	names = append(names, "testdata/lookups-aws.tf", "testdata/services-aws.tf")
	return slices.ContainsFunc(names, func(name string) bool {
		text, _ := os.ReadFile(name)
		return filepath.Base(name) != "given.tf" && declares(string(text), resourceType)
	})
}

func TestEveryRunEntryBelongsToATestedProvider(t *testing.T) {
	for _, entry := range new(config.File).ImportIDs() {
		provider, _, _ := strings.Cut(entry.Type, "_")
		tested := provider == "aws" || provider == "grafana" || provider == "postgresql" || provider == "vault" ||
			provider == "kubernetes" || provider == "helm" // in test/kube
		if entry.Verified == config.VerifiedRan && !tested {
			t.Errorf("%s is marked as run, but no test here has its provider", entry.Type)
		}
	}
}
