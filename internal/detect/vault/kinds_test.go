package vault

import (
	"strings"
	"testing"

	"tfrepair/internal/config"
)

// The adopt rule leaves these types to this family, so no rule checks a type that is missing here.
func TestEachBackendThatHoldsDataIsAKindOfMount(t *testing.T) {
	seen := 0
	for _, entry := range new(config.File).StatefulTypes() {
		if !strings.HasPrefix(entry.Type, "vault_") || !strings.HasSuffix(entry.Type, "_backend") {
			continue
		}
		seen++
		if _, known := kinds[entry.Type]; !known {
			t.Errorf("%s is no kind of mount", entry.Type)
		}
	}
	if seen == 0 {
		t.Error("the catalogue has no such type")
	}
}
