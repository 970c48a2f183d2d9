package resource

import (
	"context"
	"fmt"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
)

// keepFix returns the edit that makes the configuration accept the outside
// changes, or the reason why there is none.
func keepFix(ctx context.Context, pass *detect.Pass, addr addrs.Address, found []driftedAttribute) ([]fix.Fix, error) {
	live, edit := pass.Plan.Change(addr).Before(), pass.EditBlock(addr)
	// The value is what that one instance has already, so writing it changes no object.
	edit.AllowSoleInstance = true
	for _, d := range found {
		switch {
		case !detect.Satisfies(d.stored, d.configured):
			return nil, fmt.Errorf("an edit would overwrite your own change to %s", d.path)
		case mirrors[d.path[0]] != "":
			return nil, fmt.Errorf("%s comes from the provider's settings", d.path)
		case d.live.IsSensitive() || edit.ChangesElsewhere(ctx, live, d.path) || edit.Set(live, d.path) != nil:
			edit.Ignore(live, d.path)
		}
	}
	steps, err := edit.Steps()
	if err != nil {
		return nil, err
	}
	var actions []string
	if edit.SetsValues() {
		actions = append(actions, "write the live value")
	}
	if ignored := edit.Ignored(); len(ignored) > 0 {
		actions = append(actions, "ignore changes to "+strings.Join(ignored, ", "))
	}
	title := "Keep the change: " + strings.Join(actions, " and ") + edit.Reach.TitleSuffix()
	return []fix.Fix{{Kind: fix.KindEdit, Risk: fix.Review, Title: title, Steps: steps}}, nil
}
