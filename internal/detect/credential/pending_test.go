package credential

import (
	"slices"
	"testing"

	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/tfplan"
)

func TestAWarningAboutATokenHidesNoDelete(t *testing.T) {
	pass := scene{recording: "pending-masked", env: []string{"GRAFANA_AUTH=admin:admin"}}.pass(t)
	folder := detecttest.Address(t, "grafana_folder.team")
	pass.Plan.Change(folder).Action = tfplan.Delete
	findings := detecttest.RunAll(t, pass, Rules()...)
	if len(findings) != 1 || slices.Contains(findings[0].Covers, folder) {
		t.Errorf("the findings are %v", findings)
	}
}
