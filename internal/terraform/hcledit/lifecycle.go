package hcledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// IgnoreChanges adds attributes to a resource's ignore_changes, and creates the lifecycle block if there is none. An
// attribute that the list already covers is not added again.
type IgnoreChanges struct {
	Type, Name string
	// Attributes are written as in Terraform: description, tags["Name"].
	Attributes []string
}

func (c IgnoreChanges) section() string { return resourceSection(c.Type, c.Name) }

func (c IgnoreChanges) String() string {
	return fmt.Sprintf("ignore changes to %s in %s.%s", strings.Join(c.Attributes, ", "), c.Type, c.Name)
}

// Apply implements Change.
func (c IgnoreChanges) Apply(src []byte) ([]byte, error) {
	for _, attribute := range c.Attributes {
		var err error
		src, err = editResource(src, c.Type, c.Name, func(f *file, resource *hclsyntax.Block) (splice, error) {
			return ignore(f.layoutOf(resource), resource, attribute)
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c, err)
		}
	}
	return src, nil
}

func ignore(l layout, resource *hclsyntax.Block, attribute string) (splice, error) {
	entry, err := reference(attribute)
	if err != nil {
		return splice{}, err
	}
	setting := "ignore_changes = [" + entry + "]"
	i := slices.IndexFunc(resource.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "lifecycle" })
	if i < 0 {
		return l.addBlock(resource, "lifecycle {\n"+standardIndent+setting+"\n}"), nil
	}
	lifecycle := resource.Body.Blocks[i]
	existing, ok := lifecycle.Body.Attributes["ignore_changes"]
	if !ok {
		return l.addAttribute(lifecycle, setting), nil
	}
	if hcl.ExprAsKeyword(existing.Expr) == "all" {
		return splice{}, nil
	}
	list, ok := existing.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return splice{}, ErrAmbiguous.Errorf("the resource's ignore_changes is not a list")
	}
	elements := make([]hcl.Range, len(list.Exprs))
	for i, element := range list.Exprs {
		if covers(element, entry) {
			return splice{}, nil
		}
		elements[i] = element.Range()
	}
	return l.addElement(list.SrcRange, elements, entry), nil
}

// covers reports whether an element of ignore_changes is entry or a parent of it.
func covers(element hclsyntax.Expression, entry string) bool {
	steps, diags := hcl.AbsTraversalForExpr(element)
	if diags.HasErrors() {
		return false
	}
	rest, ok := strings.CutPrefix(entry, spell(steps))
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
