package adopt

import (
	"testing"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
)

func TestAnErrorAboutALongerIDDoesNotSayThatAnObjectIsAbsent(t *testing.T) {
	errs := importErrors{
		tried:   []string{"shop", "queue/shop"},
		unnamed: tfdiags.Diagnostics{{Summary: "queue/shop does not exist"}, {Summary: "access denied"}},
	}
	for id, absent := range map[string]bool{"shop": false, "queue/shop": true} {
		if err := errs.of(&candidate{Import: terraform.Import{ID: id}}); (err == nil) != absent {
			t.Errorf("%s: got %v", id, err)
		}
	}
}
