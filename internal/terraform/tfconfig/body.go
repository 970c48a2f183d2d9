package tfconfig

import (
	"cmp"
	"maps"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A Body is the content of a block, with override files merged in. In a JSON file, blocks cannot be distinguished from
// arguments without a schema, so everything is an argument.
type Body struct {
	Location  addrs.Location
	Arguments map[string]*Argument
	Blocks    map[string][]*Body

	// Iterator is set on the body of a dynamic block. Such a body is stored under the type of the blocks that it
	// generates.
	Iterator string

	label string // of a nested block that has one, such as a provisioner
}

// Argument follows a path from attr.Diff through nested blocks and object constructors. It returns nil if the
// configuration does not set the path. If the path continues inside an expression of another kind, Argument returns
// that whole expression, which is not a literal.
func (b *Body) Argument(path ...string) *Argument {
	if len(path) == 0 {
		return nil
	}
	if blocks := b.Blocks[path[0]]; len(blocks) == 1 && len(path) > 2 && path[1] == "0" {
		return blocks[0].Argument(path[2:]...)
	}
	arg := b.Arguments[path[0]]
	for _, key := range path[1:] {
		if arg == nil {
			return nil
		}
		if _, diags := hcl.ExprMap(arg.Expr); diags.HasErrors() {
			return arg
		}
		arg = arg.fields()[key]
	}
	return arg
}

// children returns the nested blocks of one type. In JSON they are an object, or
// a list of objects.
func (b *Body) children(name string) []*Body {
	arg := b.Arguments[name]
	if blocks := b.Blocks[name]; len(blocks) > 0 || arg == nil {
		return blocks
	}
	objects := arg.items()
	if _, diags := hcl.ExprList(arg.Expr); diags.HasErrors() {
		objects = []*Argument{arg}
	}
	return lists.Map(objects, func(object *Argument) *Body {
		return &Body{Location: object.Location, Arguments: object.fields()}
	})
}

// lifecycleArguments returns the arguments of the lifecycle block, in either syntax.
func (b *Body) lifecycleArguments() map[string]*Argument {
	if blocks := b.children("lifecycle"); len(blocks) > 0 {
		return blocks[0].Arguments
	}
	return nil
}

func newBody(body hcl.Body, at hcl.Range, source []byte) *Body {
	b := &Body{Location: locationOf(at), Arguments: map[string]*Argument{}}
	attributes, _ := body.JustAttributes() // it reports nested blocks as errors; they are read below
	for name, attribute := range attributes {
		b.Arguments[name] = &Argument{Location: locationOf(attribute.Range), Expr: attribute.Expr, source: source}
	}
	native, ok := body.(*hclsyntax.Body)
	if !ok || len(native.Blocks) == 0 {
		return b
	}
	b.Blocks = map[string][]*Body{}
	for _, block := range native.Blocks {
		name, child := block.Type, newBody(block.Body, block.DefRange(), source)
		if len(block.Labels) == 1 {
			child.label = block.Labels[0]
		}
		if name == "dynamic" && len(block.Labels) == 1 {
			name, child.Iterator = block.Labels[0], block.Labels[0]
			if iterator := child.Arguments["iterator"]; iterator != nil {
				child.Iterator = hcl.ExprAsKeyword(iterator.Expr)
			}
		}
		b.Blocks[name] = append(b.Blocks[name], child)
	}
	return b
}

// override merges a block of an override file by Terraform's rules: arguments
// and nested blocks are replaced by name, but lifecycle is merged.
func (b *Body) override(with *Body) {
	lifecycle, triggers := maps.Clone(b.lifecycleArguments()), with.triggerBlocks()
	if len(triggers) == 0 {
		triggers = b.triggerBlocks()
	}
	if b.Blocks == nil {
		b.Blocks = map[string][]*Body{}
	}
	maps.Copy(b.Arguments, with.Arguments)
	maps.Copy(b.Blocks, with.Blocks)
	if lifecycle != nil {
		ignored := lifecycle["ignore_changes"]
		maps.Copy(lifecycle, with.lifecycleArguments())
		// An empty list does not override anything, and a list never overrides "all".
		if next := lifecycle["ignore_changes"]; ignored.isAll() || len(next.items()) == 0 && !next.isAll() {
			lifecycle["ignore_changes"] = cmp.Or(ignored, next)
		}
		maps.DeleteFunc(lifecycle, func(_ string, arg *Argument) bool { return arg == nil })
		inside := map[string][]*Body{"action_trigger": triggers}
		b.Blocks["lifecycle"] = []*Body{{Arguments: lifecycle, Blocks: inside}}
	}
}

func locationOf(r hcl.Range) addrs.Location {
	return addrs.Location{File: filepath.ToSlash(r.Filename), Line: r.Start.Line}
}

// hasLine reports whether the block, or an argument or a block in it, starts there.
func (b *Body) hasLine(at addrs.Location) bool {
	for _, arg := range b.Arguments {
		if arg.Location == at {
			return true
		}
	}
	for _, blocks := range b.Blocks {
		for _, block := range blocks {
			if block.hasLine(at) {
				return true
			}
		}
	}
	return !at.IsZero() && b.Location == at
}
