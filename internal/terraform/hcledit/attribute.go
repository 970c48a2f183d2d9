package hcledit

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
)

// SetAttribute gives an attribute of a resource block a literal value, adding
// the attribute if the block lacks it. It refuses to overwrite anything but a
// literal.
type SetAttribute struct {
	Type, Name string
	// Path names an attribute (description), a key of a map constructor (tags, Name), or an attribute of the only
	// nested block of its type, with or without the index that a plan gives the block (tune, 0, max_lease_ttl).
	Path  attr.Path
	Value attr.Value
	// Positions gives, for each nested block on the path, its position among the blocks of the same type, in the file's
	// order. Without it, the change is refused if there are several such blocks.
	Positions []int `json:",omitempty"`
}

func (c SetAttribute) section() string { return resourceSection(c.Type, c.Name) }

func (c SetAttribute) String() string {
	return fmt.Sprintf("set %s to %s in %s.%s", c.Path, c.Value, c.Type, c.Name)
}

// Apply implements Change.
func (c SetAttribute) Apply(src []byte) ([]byte, error) {
	out, err := editResource(src, c.Type, c.Name, c.splice)
	if err != nil {
		return nil, fmt.Errorf("set %s in %s.%s: %w", c.Path, c.Type, c.Name, err)
	}
	return out, nil
}

func (c SetAttribute) splice(f *file, resource *hclsyntax.Block) (splice, error) {
	text, err := literal(c.Value)
	if err != nil {
		return splice{}, err
	}
	at, err := findInBlock(resource, c.Path, c.Positions)
	if err != nil {
		return splice{}, err
	}
	l, name := f.layoutOf(resource), c.Path[len(c.Path)-1]
	switch {
	case at.value != nil:
		return l.overwrite(at, c.Value, text), nil
	case at.object != nil:
		return l.addElement(at.object.SrcRange, elementRanges(at.object), objectKey(name)+" = "+text), nil
	case !isIdentifier(name):
		return splice{}, ErrInvalid.Errorf("%q is not an attribute name", name)
	}
	return l.addAttribute(at.block, name+" = "+text), nil
}

// overwrite replaces the value in a slot. text is the literal of the new value.
func (l layout) overwrite(at slot, value attr.Value, text string) splice {
	if evaluatesTo(at.value, value) {
		return splice{}
	}
	old := at.value.Range()
	if heredoc, ok := asHeredoc(l.text[old.Start.Byte:old.End.Byte], value); ok {
		return splice{old.Start.Byte, old.End.Byte, heredoc}
	}
	return splice{old.Start.Byte, old.End.Byte, l.hang(l.indentAt(at.item.Start.Byte), text)}
}

// RemoveAttribute removes a literal attribute, or a key of a map, from a resource block. Path and Positions have the
// same meaning as in SetAttribute.
type RemoveAttribute struct {
	Type, Name string
	Path       attr.Path
	Positions  []int `json:",omitempty"`
}

func (c RemoveAttribute) section() string { return resourceSection(c.Type, c.Name) }

func (c RemoveAttribute) String() string {
	return fmt.Sprintf("remove %s from %s.%s", c.Path, c.Type, c.Name)
}

// Apply implements Change.
func (c RemoveAttribute) Apply(src []byte) ([]byte, error) {
	out, err := editResource(src, c.Type, c.Name, func(f *file, resource *hclsyntax.Block) (splice, error) {
		at, err := findInBlock(resource, c.Path, c.Positions)
		if err != nil || at.value == nil {
			return splice{}, err
		}
		return f.layoutOf(resource).remove(at.item), nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c, err)
	}
	return out, nil
}

// A slot is the end of a path: either a literal, or the block or map in which the literal is missing.
type slot struct {
	value  hclsyntax.Expression
	item   hcl.Range // the value with its name
	block  *hclsyntax.Block
	object *hclsyntax.ObjectConsExpr
}

func findInBlock(block *hclsyntax.Block, path attr.Path, positions []int) (slot, error) {
	if len(path) == 0 {
		return slot{}, ErrAmbiguous.Errorf("the path names a block, not an attribute")
	}
	name, rest := path[0], path[1:]
	if attribute, ok := block.Body.Attributes[name]; ok {
		return findInValue(attribute.Expr, attribute.SrcRange, rest)
	}
	if nested, err := blocksIn(block, name); err == nil && len(nested) == 0 && len(rest) == 0 {
		return slot{block: block}, nil
	}
	inner, others, err := oneBlock(block, name, positions)
	switch {
	case err != nil:
		return slot{}, err
	case len(positions) > 0 && len(rest) > 0:
		return findInBlock(inner, rest[1:], others)
	}
	return findInBlock(inner, withoutIndex(rest), nil)
}

func withoutIndex(path attr.Path) attr.Path {
	if len(path) > 0 && path[0] == "0" {
		return path[1:]
	}
	return path
}

func findInValue(expr hclsyntax.Expression, item hcl.Range, path attr.Path) (slot, error) {
	if len(path) == 0 && isLiteral(expr) {
		return slot{value: expr, item: item}, nil
	}
	if len(path) > 0 {
		switch expr := expr.(type) {
		case *hclsyntax.ObjectConsExpr:
			return findInObject(expr, path)
		case *hclsyntax.TupleConsExpr:
			// Some providers take a nested block as a list of one object.
			if rest := withoutIndex(path); len(expr.Exprs) == 1 && len(rest) > 0 {
				return findInValue(expr.Exprs[0], item, rest)
			}
			if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(expr.Exprs) && len(path) > 1 {
				return findInValue(expr.Exprs[i], expr.Exprs[i].Range(), path[1:])
			}
		}
	}
	if isLiteral(expr) {
		return slot{}, ErrNoSuchPlace.Errorf("the value has no part %s", path)
	}
	return slot{}, ErrNotLiteral
}

func findInObject(object *hclsyntax.ObjectConsExpr, path attr.Path) (slot, error) {
	ranges := elementRanges(object)
	for i, item := range slices.Backward(object.Items) { // if two keys are equal, the last one wins
		key, diags := item.KeyExpr.Value(nil)
		if diags.HasErrors() {
			return slot{}, ErrNotLiteral // a computed key might be this one
		}
		if attr.FromCty(key).Text() == path[0] {
			return findInValue(item.ValueExpr, ranges[i], path[1:])
		}
	}
	if len(path) > 1 {
		return slot{}, ErrNoSuchPlace.Errorf("%s is not set", path[0])
	}
	return slot{object: object}, nil
}

func elementRanges(object *hclsyntax.ObjectConsExpr) []hcl.Range {
	ranges := make([]hcl.Range, len(object.Items))
	for i, item := range object.Items {
		ranges[i] = hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
	}
	return ranges
}
