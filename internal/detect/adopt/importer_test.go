package adopt

import (
	"strings"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/terraform/tfdiags"
)

func TestATypeWithNoImporterIsNotGivenAnImportCommand(t *testing.T) {
	for refusal, wantCommand := range map[string]bool{
		"resource postgresql_role doesn't support import":  false,
		"resource postgresql_grant doesn't support import": true,
		"Resource Import Not Implemented":                  false,
	} {
		x, plan := proposed(t, "dependents")
		plan.Diagnostics = tfdiags.Diagnostics{{Summary: refusal}}
		x.recordPlan(plan, x.trials())
		b, s := x.classifier(), createAt(t, x, "postgresql_role.absent")
		if advice := b.unchecked(s, b.classify(s)).Advice; strings.Contains(advice, "terraform import") != wantCommand {
			t.Errorf("after %q the advice is %q", refusal, advice)
		}
	}

	x, _ := proposed(t, "dependents")
	b, s := x.classifier(), createAt(t, x, "postgresql_role.absent")
	s.entry = config.ImportID{NoImporter: true, SecondCreate: config.CreateDuplicates}
	advice := b.unchecked(s, b.classify(s)).Advice
	if strings.Contains(advice, "terraform import") || strings.Contains(advice, "import_id") ||
		!strings.Contains(advice, "second object") {
		t.Errorf("the advice is %q", advice)
	}
}
