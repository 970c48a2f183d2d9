package tfconfig

import (
	"strconv"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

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

// Constant is like Literal, for the places where a JSON string is not a template.
func (a *Argument) Constant() (attr.Value, bool) {
	if a == nil {
		return attr.Value{}, false
	}
	value, diags := a.Expr.Value(nil)
	return attr.FromCty(value), !diags.HasErrors()
}

// Text returns a literal string, number or boolean, and "" for anything else.
func (a *Argument) Text() string {
	value, _ := a.Literal()
	return value.Text()
}

// Source returns the expression's source text, which may contain a secret.
func (a *Argument) Source() string { return string(a.Expr.Range().SliceBytes(a.source)) }

// Part returns an Argument for an expression inside this argument's expression.
func (a *Argument) Part(expr hcl.Expression) *Argument {
	return &Argument{Location: locationOf(expr.Range()), Expr: expr, source: a.source}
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

func (a *Argument) isAll() bool { return a != nil && hcl.ExprAsKeyword(a.Expr) == "all" }

// references reads a module call's providers argument.
func (a *Argument) references() map[providerRef]providerRef {
	pairs, _ := hcl.ExprMap(a.Expr)
	refs := make(map[providerRef]providerRef, len(pairs))
	for _, pair := range pairs {
		refs[refOf(a.Part(pair.Key))] = refOf(a.Part(pair.Value))
	}
	return refs
}
