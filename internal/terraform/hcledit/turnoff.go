package hcledit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// TurnOff comments out a top-level block. The author can still read its text, and every other line keeps its number.
type TurnOff struct {
	Type   string
	Labels []string
	// From and To are the source text of the from and to arguments. They identify a block that has no labels.
	From, To string
	// Keep is the number of matching blocks, counted from the top of the file, that are not commented out.
	Keep int
}

func (c TurnOff) String() string {
	text := "comment out the " + c.Type + " block"
	if c.Keep > 0 {
		text = "comment out the repeated " + c.Type + " block"
	}
	if len(c.Labels) > 0 {
		text += " " + strings.Join(c.Labels, ".")
	}
	if c.From != "" {
		text += " from " + c.From
	}
	if c.To != "" {
		text += " to " + c.To
	}
	return text
}

// Apply implements Change.
func (c TurnOff) Apply(src []byte) ([]byte, error) {
	f, err := parse(src)
	if err != nil {
		return nil, err
	}
	blocks := slices.DeleteFunc(slices.Clone(f.body.Blocks), func(b *hclsyntax.Block) bool { return !c.fits(f, b) })
	blocks = blocks[min(c.Keep, len(blocks)):]
	text := f.text
	for _, block := range slices.Backward(blocks) {
		start, end := block.Range().Start.Byte, block.Range().End.Byte
		text = text[:start] + commented(text[start:end]) + text[end:]
	}
	// If a multi-line comment begins after the closing brace, its opening marker would be commented out.
	if edited, err := parse([]byte(text)); err != nil || len(edited.body.Blocks) != len(f.body.Blocks)-len(blocks) {
		return nil, ErrAmbiguous.Errorf("the block's layout is too unusual to edit safely")
	}
	return []byte(f.mark + text), nil
}

func (c TurnOff) fits(f *file, block *hclsyntax.Block) bool {
	written := func(name string) string {
		if attribute := block.Body.Attributes[name]; attribute != nil {
			return f.text[attribute.Expr.Range().Start.Byte:attribute.Expr.Range().End.Byte]
		}
		return ""
	}
	return block.Type == c.Type && slices.Equal(block.Labels, c.Labels) &&
		(len(c.Labels) > 0 || written("from") == c.From && written("to") == c.To)
}

func commented(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString("#")
		if strings.TrimSpace(line) != "" {
			out.WriteString(" ")
		}
		out.WriteString(line)
	}
	return out.String()
}
