package hcledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
)

// SetValue replaces a literal that is not in a resource block: a local, a variable's
// default, an argument of a module call, an output, or a value in a variable file.
type SetValue struct {
	// Block is the block's type and its labels, and is empty in a variable file.
	Block []string
	// Path names an attribute, followed by keys of map constructors.
	Path  attr.Path
	Value attr.Value
	// IsKey is set if Path ends in a map key that may be added or removed. A missing key is added, and a null Value
	// removes the key.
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
	s, err := c.splice(f)
	if err != nil {
		return nil, err
	}
	return []byte(f.mark + spliced(f.text, 0, []splice{s})), nil
}

// splice returns a splice that covers all the text that its result depends on, including text that does not change.
// Splices that do not overlap can therefore be computed from a single parse.
func (c SetValue) splice(f *file) (splice, error) {
	text, err := literal(c.Value)
	if err != nil {
		return splice{}, err
	}
	attribute := c.attributeIn(f)
	if attribute == nil {
		return splice{}, ErrNoSuchPlace.Errorf("%s is not set", c.Path)
	}
	holder, expr, item, rest := f.descend(attribute, c.Path[1:])
	at, err := findInValue(expr, item, rest)
	l, removes := layout{f, standardIndent}, c.IsKey && c.Value.IsNull()
	var s splice
	switch {
	case err != nil:
		return splice{}, err
	case at.value == nil && !c.IsKey:
		return splice{}, ErrNoSuchPlace.Errorf("%s is not set", c.Path)
	case !c.IsKey:
		return f.widened(l.overwrite(at, c.Value, text), at.value.Range()), nil
	case at.value == nil && removes:
	case at.value == nil:
		s = l.addElement(at.object.SrcRange, elementRanges(at.object), objectKey(c.Path[len(c.Path)-1])+" = "+text)
	case removes:
		s = l.remove(at.item)
	default:
		s = l.overwrite(at, c.Value, text)
	}
	if len(rest) > 0 {
		holder = expr.Range()
	}
	// A one-line map has no alignment inside it, but it may affect the alignment of the lines around it.
	if holder.Start.Line == holder.End.Line && (strings.Contains(s.text, "\n") || f.hasCommentAfter(holder.End.Byte)) {
		holder = attribute.SrcRange
	}
	whole := f.widened(s, holder)
	if s != (splice{}) {
		whole.text = realign(f.text[whole.start:whole.end], whole.text)
	}
	return whole, nil
}

// descend follows the keys of map constructors as far as it can, and also returns the last map that it went through. It
// indexes each map once, because a map may have thousands of keys that are each looked up.
func (f *file) descend(
	attribute *hclsyntax.Attribute, path attr.Path,
) (holder hcl.Range, expr hclsyntax.Expression, item hcl.Range, rest attr.Path) {
	holder, expr, item = attribute.SrcRange, attribute.Expr, attribute.SrcRange
	for ; len(path) > 0; path = path[1:] {
		object, ok := expr.(*hclsyntax.ObjectConsExpr)
		if !ok {
			break
		}
		next, ok := f.itemsOf(object)[path[0]]
		if !ok {
			break
		}
		holder, expr = object.SrcRange, next.ValueExpr
		item = hcl.RangeBetween(next.KeyExpr.Range(), expr.Range())
	}
	return holder, expr, item, path
}

// itemsOf returns a map's items by key. It leaves out each item that a later key overrides or may override.
func (f *file) itemsOf(object *hclsyntax.ObjectConsExpr) map[string]hclsyntax.ObjectConsItem {
	if f.items[object] == nil {
		items := map[string]hclsyntax.ObjectConsItem{}
		for _, item := range object.Items {
			if key, diags := item.KeyExpr.Value(nil); diags.HasErrors() {
				clear(items)
			} else {
				items[attr.FromCty(key).Text()] = item
			}
		}
		f.items[object] = items
	}
	return f.items[object]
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
