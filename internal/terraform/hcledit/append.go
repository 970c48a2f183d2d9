package hcledit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
)

// Append adds blocks at the end of a file, which may be empty. It skips a block that the file already has, in any
// layout. It refuses a block that would contradict a block in the file.
type Append struct{ Blocks []Block }

func (c Append) String() string {
	switch len(c.Blocks) {
	case 1:
		return "add " + c.Blocks[0].String()
	case 2:
		return "add " + c.Blocks[0].String() + " and " + c.Blocks[1].String()
	}
	return fmt.Sprintf("add %d blocks", len(c.Blocks))
}

// Apply implements Change.
func (c Append) Apply(src []byte) ([]byte, error) {
	f, err := parse(src)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c, err)
	}
	present := map[string]string{}
	for _, block := range f.body.Blocks {
		present[f.identity(block)] = f.meaning(block)
	}
	var added []string
	for _, block := range c.Blocks {
		text, err := block.Text()
		if err != nil {
			return nil, fmt.Errorf("add %s: %w", block, err)
		}
		own, err := parse([]byte(text))
		if err != nil {
			return nil, fmt.Errorf("add %s: %w", block, err)
		}
		identity, meaning := own.identity(own.body.Blocks[0]), own.meaning(own.body.Blocks[0])
		switch existing, ok := present[identity]; {
		case !ok:
			present[identity] = meaning
			added = append(added, text)
		case existing != meaning:
			return nil, ErrConflict.Errorf("add %s: the file already has a different %s", block, identity)
		}
	}
	if len(added) == 0 {
		return src, nil
	}
	return []byte(f.mark + f.text + strings.ReplaceAll(f.separator()+strings.Join(added, "\n"), "\n", f.newline)), nil
}

// separator returns the line ends that leave one blank line after the file's text.
func (f *file) separator() string {
	switch {
	case f.text == "" || strings.HasSuffix(f.text, "\n"+f.newline):
		return ""
	case strings.HasSuffix(f.text, "\n"):
		return "\n"
	}
	return "\n\n"
}

// uniqueBy names, for each block type, the attribute whose value must be unique among those blocks.
var uniqueBy = map[string]string{"moved": "from", "removed": "from", "import": "to"}

// identity is equal for two blocks that cannot both be in one file.
func (f *file) identity(block *hclsyntax.Block) string {
	if key, ok := block.Body.Attributes[uniqueBy[block.Type]]; ok {
		return block.Type + " block for " + f.canonical(key.Expr)
	}
	if len(block.Labels) > 0 {
		return block.Type + " block for " + strings.Join(block.Labels, ".")
	}
	return f.meaning(block)
}

// meaning is the same for two blocks that differ only in layout, order and comments.
func (f *file) meaning(block *hclsyntax.Block) string {
	parts := append([]string{block.Type}, block.Labels...)
	for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
		parts = append(parts, name+"="+f.canonical(block.Body.Attributes[name].Expr))
	}
	for _, nested := range block.Body.Blocks {
		parts = append(parts, "{"+f.meaning(nested)+"}")
	}
	return strings.Join(parts, "\n")
}

func (f *file) canonical(expr hclsyntax.Expression) string {
	if value, diags := expr.Value(nil); !diags.HasErrors() {
		return expression(attr.FromCty(value))
	}
	if steps, diags := hcl.AbsTraversalForExpr(expr); !diags.HasErrors() {
		return spell(steps)
	}
	return f.text[expr.Range().Start.Byte:expr.Range().End.Byte]
}
