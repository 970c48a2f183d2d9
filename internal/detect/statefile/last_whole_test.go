package statefile

import (
	"testing"

	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/tfdiags"
)

func TestADamagedRemoteStateGetsTheCommandsForItsLastWholeVersion(t *testing.T) {
	for content, said := range map[string]string{
		`{"version":4,`: "The state file could not be parsed as JSON",
		"":              "Error loading the state: no state",
	} {
		pass := (&scene{versions: list("raw "+content, "raw {", "deleted", "4 x.a=1", "3")}).pass(t)
		failure := tfdiags.Diagnostic{Summary: said}
		pass.StateErr = &tfdiags.CommandError{Diagnostics: tfdiags.Diagnostics{failure}}
		f := detecttest.Run(t, corruptRule, pass)["default"]
		if detecttest.WantSaid(t, f, "put-back v3"); f.Explains == nil || !f.Explains(failure) {
			t.Errorf("%q is not explained", said)
		}
	}
}
