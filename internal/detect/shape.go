package detect

import (
	"context"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
)

// ShapeOf returns the provider's schema for a change's type, or nil if the schema cannot be read. The first
// call for a provider version starts a process, so call it only for a nested value.
func (p *Pass) ShapeOf(ctx context.Context, change *tfplan.Change) *terraform.Shape {
	type key struct{ provider string }
	shapes := Memo(p, key{change.Provider}, func() map[string]*terraform.Shape {
		schemas, _ := p.Schemas(ctx, []string{change.Provider}) // without it, edits are only more cautious
		return schemas[change.Provider].Shapes
	})
	return shapes[change.Address.Type]
}
