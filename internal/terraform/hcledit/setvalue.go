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
	// IsKey is set if Path ends in a key that may come or go: it is added to a map
	// that lacks it, and a null Value takes it out.
	IsKey bool `json:",omitempty"`
}

func (c SetValue) section() string {
	return sectionName(c.Block, c.Path[:min(len(c.Path), 1)].String())
}

func (c SetValue) String() string {
	text := fmt.Sprintf("set %s to %s", c.Path, c.Value)
	if c.IsKey && c.Value.IsNull() {
		text = "remove " + c.Path.String()
	}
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
	l, removes := layout{f, standardIndent}, c.IsKey && c.Value.IsNull()
	var s splice
	switch {
	case err != nil:
		return nil, err
	case at.value == nil && !c.IsKey:
		return nil, ErrNoSuchPlace.Errorf("%s is not set", c.Path)
	case at.value == nil && removes:
	case at.value == nil:
		s = l.addElement(at.object.SrcRange, elementRanges(at.object), objectKey(c.Path[len(c.Path)-1])+" = "+text)
	case removes:
		s = l.remove(at.item)
	default:
		s = l.overwrite(at, c.Value, text)
	}
	if c.IsKey && s != (splice{}) {
		start, end := attribute.SrcRange.Start.Byte, attribute.SrcRange.End.Byte
		s = splice{start, end, realign(f.text[start:end], f.text[start:s.start]+s.text+f.text[s.end:end])}
	}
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
