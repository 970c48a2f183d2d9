package hcledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
)

// A Nested is a nested block that can be written out.
type Nested struct {
	Type      string
	Arguments attr.Value // an object
	Blocks    []Nested
}

func (b Nested) text() (string, error) {
	var w blockWriter
	w.identifier(b.Type)
	w.values(b.Arguments)
	for _, inner := range b.Blocks {
		text, err := inner.text()
		if err != nil {
			return "", err
		}
		w.body.WriteString(text)
	}
	return w.finish(b.Type)
}

// A Siblings names the nested blocks of one type, at any depth in a resource block.
type Siblings struct {
	Type, Name string
	// Path ends in the type of the blocks. Path and Positions have the same meaning as in SetAttribute.
	Path      attr.Path
	Positions []int
	// Count is the number of these blocks in the file before the change.
	Count int
}

func (s Siblings) section() string { return resourceSection(s.Type, s.Name) }

// edit applies a splice to the siblings, unless their number has already changed by delta.
func (s Siblings) edit(
	src []byte, delta int, plan func(l layout, parent *hclsyntax.Block, siblings []*hclsyntax.Block) splice,
) ([]byte, error) {
	return editResource(src, s.Type, s.Name, func(f *file, resource *hclsyntax.Block) (splice, error) {
		parent, path, positions := resource, s.Path, s.Positions
		for len(path) > 2 {
			var err error
			parent, positions, err = oneBlock(parent, path[0], positions)
			if err != nil {
				return splice{}, err
			}
			path = path[2:]
		}
		if len(path) != 1 {
			return splice{}, ErrInvalid.Errorf("%s does not name nested blocks", s.Path)
		}
		siblings, err := blocksIn(parent, path[0])
		switch {
		case err != nil || len(siblings) == s.Count+delta:
			return splice{}, err
		case len(siblings) != s.Count:
			return splice{}, ErrAmbiguous.Errorf("there are %d %s blocks", len(siblings), path[0])
		}
		return plan(f.layoutOf(resource), parent, siblings), nil
	})
}

// AddBlock adds a nested block before the sibling at a position, or after the last.
type AddBlock struct {
	Siblings
	Position int
	Block    Nested
}

func (c AddBlock) String() string {
	return fmt.Sprintf("add a block to %s in %s.%s", c.Path, c.Type, c.Name)
}

// Apply implements Change.
func (c AddBlock) Apply(src []byte) ([]byte, error) {
	text, err := c.Block.text()
	if err != nil {
		return nil, err
	}
	text = strings.TrimSuffix(text, "\n")
	return c.edit(src, 1, func(l layout, parent *hclsyntax.Block, siblings []*hclsyntax.Block) splice {
		if len(siblings) == 0 {
			return l.addBlock(parent, text)
		}
		lines := l.line(l.indentAt(siblings[0].TypeRange.Start.Byte), text)
		if c.Position <= 0 {
			return insertAt(l.aboveComments(siblings[0].TypeRange.Start.Byte), lines)
		}
		next, _ := l.nextLine(siblings[min(c.Position, len(siblings))-1].Range().End.Byte)
		return insertAt(next, lines)
	})
}

// aboveComments returns the start of the comment lines directly above the line that contains offset.
func (f *file) aboveComments(offset int) int {
	start := f.lineStart(offset)
	for start > 0 {
		above := strings.TrimSpace(f.text[f.lineStart(start-1):start])
		if !strings.HasPrefix(above, "#") && !strings.HasPrefix(above, "//") {
			break
		}
		start = f.lineStart(start - 1)
	}
	return start
}

// RemoveBlock removes the nested block at a position among its siblings.
type RemoveBlock struct {
	Siblings
	Position int
}

func (c RemoveBlock) String() string {
	return fmt.Sprintf("remove block %d of %s from %s.%s", c.Position+1, c.Path, c.Type, c.Name)
}

// Apply implements Change.
func (c RemoveBlock) Apply(src []byte) ([]byte, error) {
	if c.Position < 0 || c.Position >= c.Count {
		return nil, ErrInvalid.Errorf("there is no such block")
	}
	return c.edit(src, -1, func(l layout, _ *hclsyntax.Block, siblings []*hclsyntax.Block) splice {
		return l.remove(siblings[c.Position].Range())
	})
}

// blocksIn lists the nested blocks of one type, in the file's order.
func blocksIn(parent *hclsyntax.Block, name string) ([]*hclsyntax.Block, error) {
	var nested []*hclsyntax.Block
	for _, child := range parent.Body.Blocks {
		if child.Type == "dynamic" && slices.Equal(child.Labels, []string{name}) {
			return nil, ErrNotLiteral
		}
		if child.Type == name {
			nested = append(nested, child)
		}
	}
	return nested, nil
}

// oneBlock selects a nested block by the first of the positions, and returns the remaining positions.
func oneBlock(parent *hclsyntax.Block, name string, positions []int) (*hclsyntax.Block, []int, error) {
	nested, err := blocksIn(parent, name)
	switch {
	case err != nil:
		return nil, nil, err
	case len(positions) > 0 && positions[0] < len(nested):
		return nested[positions[0]], positions[1:], nil
	case len(nested) > 1:
		// A plan may list a set of blocks in a different order than the file, so the plan's index is not usable.
		return nil, nil, ErrAmbiguous.Errorf("there are %d %s blocks", len(nested), name)
	case len(nested) == 0 || len(positions) > 0:
		return nil, nil, ErrNoSuchPlace.Errorf("%s is not set", name)
	}
	return nested[0], nil, nil
}
