package tfconfig

import (
	"cmp"
	"maps"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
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

// An Argument is one `name = expression`.
type Argument struct {
	Location addrs.Location
	Expr     hcl.Expression
	source   []byte // the whole file

	// These are caches: a map in a variable file may have thousands of keys that are each looked up.
	literal  atomic.Pointer[literal]
	children atomic.Pointer[map[string]*Argument]
}

type literal struct {
	value attr.Value
	ok    bool
}

// Literal returns the value, if the expression needs no variable and no function.
func (a *Argument) Literal() (attr.Value, bool) {
	if a == nil {
		return attr.Value{}, false
	}
	if known := a.literal.Load(); known != nil {
		return known.value, known.ok
	}
	var found literal
	// A context, even an empty one, makes JSON strings count as templates.
	if value, diags := a.Expr.Value(&hcl.EvalContext{}); !diags.HasErrors() {
		found = literal{attr.FromCty(value), true}
	}
	a.literal.Store(&found)
	return found.value, found.ok
}

// Text returns a literal string, number or boolean, and "" for anything else.
func (a *Argument) Text() string {
	value, _ := a.Literal()
	return value.Text()
}

// Part returns an Argument for an expression inside this argument's expression.
func (a *Argument) Part(expr hcl.Expression) *Argument {
	return &Argument{Location: locationOf(expr.Range()), Expr: expr, source: a.source}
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

// fields returns the items of an object expression whose keys are constant.
func (a *Argument) fields() map[string]*Argument {
	if a == nil {
		return nil
	}
	pairs, _ := hcl.ExprMap(a.Expr)
	fields := make(map[string]*Argument, len(pairs))
	for _, pair := range pairs {
		if key, ok := a.Part(pair.Key).Literal(); ok {
			fields[key.Text()] = a.Part(pair.Value)
		}
	}
	return fields
}

// Child returns an item of an object or list constructor, or nil.
func (a *Argument) Child(key string) *Argument {
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(a.items()) {
		return a.items()[i]
	}
	if a == nil {
		return nil
	}
	if a.children.Load() == nil {
		a.children.Store(new(a.fields()))
	}
	return (*a.children.Load())[key]
}

// Children returns the items of a list constructor, or the values of an object constructor.
func (a *Argument) Children() []*Argument {
	pairs, _ := hcl.ExprMap(a.Expr)
	return append(a.items(), lists.Map(pairs, func(pair hcl.KeyValuePair) *Argument { return a.Part(pair.Value) })...)
}

// items returns the elements of a list expression, and none for any other.
func (a *Argument) items() []*Argument {
	if a == nil {
		return nil
	}
	exprs, _ := hcl.ExprList(a.Expr)
	return lists.Map(exprs, a.Part)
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

func (a *Argument) isAll() bool { return a != nil && hcl.ExprAsKeyword(a.Expr) == "all" }

func locationOf(r hcl.Range) addrs.Location {
	return addrs.Location{File: filepath.ToSlash(r.Filename), Line: r.Start.Line}
}

// references reads a module call's providers argument.
func (a *Argument) references() map[providerRef]providerRef {
	pairs, _ := hcl.ExprMap(a.Expr)
	refs := make(map[providerRef]providerRef, len(pairs))
	for _, pair := range pairs {
		refs[refOf(a.Part(pair.Key))] = refOf(a.Part(pair.Value))
	}
	return refs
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

// Constant is like Literal, for the places where a JSON string is not a template.
func (a *Argument) Constant() (attr.Value, bool) {
	if a == nil {
		return attr.Value{}, false
	}
	value, diags := a.Expr.Value(nil)
	return attr.FromCty(value), !diags.HasErrors()
}

// Source returns the expression's source text, which may contain a secret.
func (a *Argument) Source() string { return string(a.Expr.Range().SliceBytes(a.source)) }
