package adopt

import (
	"context"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/tfplan"
)

// The recording imports postgresql_database.billing, whose ID is "billing".
func TestAMatchWithAnotherOwnerIsRefused(t *testing.T) {
	const same, other = `{"id":"billing"}`, `{"id":"orders"}`
	for name, tt := range map[string]struct {
		resourceType, object string
		action               tfplan.Action // in this root's plan
		workspace            string        // which holds the object instead of this one
		targeted             bool
		refused              bool
	}{
		"another type, deleted":        {resourceType: "sql_db", object: same, action: tfplan.Delete, refused: true},
		"another type, replaced":       {resourceType: "sql_db", object: same, action: tfplan.Replace, refused: true},
		"another type, not targeted":   {resourceType: "sql_db", object: same, targeted: true, refused: true},
		"another type, kept":           {resourceType: "sql_db", object: same, action: tfplan.NoOp},
		"another type, forgotten":      {resourceType: "sql_db", object: same, action: tfplan.Forget},
		"another object, deleted":      {resourceType: "sql_db", object: other, action: tfplan.Delete},
		"the source of its name":       {resourceType: "random_pet", object: same, action: tfplan.Delete},
		"another workspace":            {resourceType: "postgresql_database", object: same, workspace: "prod", refused: true},
		"a later type, elsewhere":      {resourceType: "postgresql_database_v1", object: same, workspace: "prod", refused: true},
		"another workspace's own":      {resourceType: "postgresql_database", object: other, workspace: "prod"},
		"another type, in a workspace": {resourceType: "postgresql_role", object: same, workspace: "prod"},
	} {
		t.Run(name, func(t *testing.T) {
			x, imported := proposed(t, "password")
			holder := detecttest.OtherRoot(t, "workspace prod", tt.resourceType+" "+tt.object)
			addr := holder.State.Objects[0].Address
			x.Targeted, holder.Workspace = tt.targeted, tt.workspace
			x.recordPlan(imported, x.trials())
			if tt.workspace != "" {
				x.ReadWorkspaces = func(context.Context) detect.Rivals {
					return detect.Rivals{Read: []detect.OtherRoot{holder}}
				}
			} else {
				x.State = holder.State
			}
			if tt.action != "" {
				x.Plan.Changes = append(x.Plan.Changes, &tfplan.Change{Address: addr, Action: tt.action})
			}

			f := x.findings()[0]
			refused := len(f.Fixes) == 0
			if refused != tt.refused || refused != strings.Contains(f.Summary, addr.String()) {
				t.Errorf("%s, with %d fixes", f.Summary, len(f.Fixes))
			}
		})
	}
}
