package detect

import (
	"context"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
)

// ShapeOf returns what the provider's schema says of a change's type, or nil if that cannot
// be learnt. The first call for a provider's release starts a process, so ask only when a value is nested.
func (p *Pass) ShapeOf(ctx context.Context, change *tfplan.Change) *terraform.Shape {
	type key struct{ provider string }
	shapes := Memo(p, key{change.Provider}, func() map[string]*terraform.Shape {
		schemas, _ := p.Schemas(ctx, []string{change.Provider}) // without it, edits are only more cautious
		return schemas[change.Provider].Shapes
	})
	return shapes[change.Address.Type]
}
