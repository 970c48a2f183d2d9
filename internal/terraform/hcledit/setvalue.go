package hcledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
)

// SetValue replaces a literal that is not in a resource block: a local, a variable's
// default, an argument of a module call, an output, or a value in a variable file.
type SetValue struct {
	// Block is the block's type and its labels, and is empty in a variable file.
	Block []string
	// Path names an attribute, and then keys of maps that are written out.
	Path  attr.Path
	Value attr.Value
}

func (c SetValue) String() string {
	text := fmt.Sprintf("set %s to %s", c.Path, c.Value)
	if len(c.Block) > 0 {
		text += " in " + strings.Join(c.Block, " ")
	}
	return text
}

// Apply implements Change.
func (c SetValue) Apply(src []byte) ([]byte, error) {
	f, err := parse(src)
	if err != nil {
		return nil, err
	}
	text, err := literal(c.Value)
	if err != nil {
		return nil, err
	}
	attribute := c.attributeIn(f)
	if attribute == nil {
		return nil, ErrNoSuchPlace.Errorf("%s is not set", c.Path)
	}
	at, err := findInValue(attribute.Expr, attribute.SrcRange, c.Path[1:])
	switch {
	case err != nil:
		return nil, err
	case at.value == nil:
		return nil, ErrNoSuchPlace.Errorf("%s is not set", c.Path)
	}
	s := layout{f, standardIndent}.overwrite(at, c.Value, text)
	return []byte(f.mark + f.text[:s.start] + s.text + f.text[s.end:]), nil
}

func (c SetValue) attributeIn(f *file) *hclsyntax.Attribute {
	if len(c.Path) == 0 {
		return nil
	}
	if len(c.Block) == 0 {
		return f.body.Attributes[c.Path[0]]
	}
	for _, block := range f.body.Blocks {
		attribute := block.Body.Attributes[c.Path[0]]
		if attribute != nil && block.Type == c.Block[0] && slices.Equal(block.Labels, c.Block[1:]) {
			return attribute
		}
	}
	return nil
}
