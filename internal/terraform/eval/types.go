package eval

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A typeCheck finds the expressions that only the engine can evaluate because of a missing type. A plan's JSON does not
// say whether an attribute is a set or a list, nor whether it is a map or an object. Most expressions have the same
// value in both cases, but some do not.
type typeCheck struct {
	context *hcl.EvalContext
	// usesUntyped reports whether the expression refers to an attribute whose type is missing.
	usesUntyped func() bool
	caught      int // how many calls of try or can surround the node
	found       bool
}

// dependsOnTypes reports whether an expression's value may depend on the type of a resource's attribute.
func dependsOnTypes(expr hcl.Expression, context *hcl.EvalContext, referenced []cty.Value) bool {
	native, ok := expr.(hclsyntax.Expression)
	if !ok {
		native = nativeTemplate(expr)
	}
	if native == nil {
		return false
	}
	usesUntyped := sync.OnceValue(func() bool { return slices.ContainsFunc(referenced, holdsUntyped) })
	check := &typeCheck{context: context, usesUntyped: usesUntyped}
	_ = hclsyntax.Walk(native, check) // it reports nothing
	return check.found
}

// nativeTemplate parses a string of a JSON file, and returns nil for any other value.
func nativeTemplate(expr hcl.Expression) hclsyntax.Expression {
	text, diags := expr.Value(nil)
	if diags.HasErrors() || text.Type() != cty.String {
		return nil
	}
	template, _ := hclsyntax.ParseTemplate([]byte(text.AsString()), "", hcl.InitialPos)
	return template
}

// Enter implements hclsyntax.Walker.
func (c *typeCheck) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if catches(node) {
		c.caught++
	}
	c.found = c.found || c.differs(node) || c.caught > 0 && c.mayFailOnSet(node)
	return nil
}

// Exit implements hclsyntax.Walker.
func (c *typeCheck) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if catches(node) {
		c.caught--
	}
	return nil
}

func catches(node hclsyntax.Node) bool {
	call, ok := node.(*hclsyntax.FunctionCallExpr)
	return ok && (call.Name == "try" || call.Name == "can")
}

func (c *typeCheck) differs(node hclsyntax.Node) bool {
	switch node := node.(type) {
	case *hclsyntax.ForExpr: // the keys of a set are its values
		return node.KeyVar != "" && c.may(node.CollExpr, mayBeSet)
	case *hclsyntax.BinaryOpExpr: // values of different types are never equal
		compares := node.Op == hclsyntax.OpEqual || node.Op == hclsyntax.OpNotEqual
		return compares && c.clash(node.LHS, node.RHS, isCollection)
	case *hclsyntax.ConditionalExpr: // each result is converted to the other's type
		return c.clash(node.TrueResult, node.FalseResult, hasElements)
	case *hclsyntax.FunctionCallExpr:
		return node.Name == "contains" && len(node.Args) == 2 && c.clash(node.Args[0], node.Args[1], isCollection)
	}
	return false
}

// clash reports whether both operands may satisfy sort while the type of one is unknown.
func (c *typeCheck) clash(a, b hcl.Expression, sort func(cty.Value) bool) bool {
	return c.may(a, sort) && c.may(b, sort) && (c.may(a, holdsUntyped) || c.may(b, holdsUntyped))
}

// mayFailOnSet reports whether a node may fail because a value is a set. This matters only inside try or can. Anywhere
// else, the plan reports the failure.
func (c *typeCheck) mayFailOnSet(node hclsyntax.Node) bool {
	isSet := func(expr hclsyntax.Expression) bool { return c.may(expr, mayBeSet) }
	switch node := node.(type) {
	case *hclsyntax.IndexExpr:
		return isSet(node.Collection)
	case *hclsyntax.FunctionCallExpr:
		return (node.Name == "element" || node.Name == "concat") && slices.ContainsFunc(node.Args, isSet)
	case *hclsyntax.ScopeTraversalExpr:
		return indexesSet(&hclsyntax.ScopeTraversalExpr{Traversal: node.Traversal[:1]}, node.Traversal[1:], c.context)
	case *hclsyntax.RelativeTraversalExpr:
		return indexesSet(node.Source, node.Traversal, c.context)
	}
	return false
}

func indexesSet(source hcl.Expression, steps hcl.Traversal, context *hcl.EvalContext) bool {
	value, diags := source.Value(context)
	for _, step := range steps {
		if _, indexes := step.(hcl.TraverseIndex); diags.HasErrors() || indexes && mayBeSet(value) {
			return !diags.HasErrors()
		}
		value, diags = step.TraversalStep(value)
	}
	return false
}

// may reports whether an expression's value may satisfy is. It assumes so if the expression uses a symbol of an
// enclosing for expression.
func (c *typeCheck) may(expr hcl.Expression, is func(cty.Value) bool) bool {
	if !c.usesUntyped() {
		return false
	}
	for _, reference := range expr.Variables() {
		if _, known := c.context.Variables[reference.RootName()]; !known {
			return true
		}
	}
	value, diags := expr.Value(c.context)
	return !diags.HasErrors() && is(value)
}

func isCollection(v cty.Value) bool {
	v, _ = v.Unmark()
	return !v.IsNull() && v.CanIterateElements()
}

func hasElements(v cty.Value) bool {
	v, _ = v.Unmark()
	return isCollection(v) && v.IsKnown() && v.LengthInt() > 0
}

func isAttribute(marks cty.ValueMarks) bool {
	for mark := range marks {
		if _, ok := mark.(*flowMark); ok {
			return true
		}
	}
	return false
}

func mayBeSet(v cty.Value) bool { return v.Type().IsTupleType() && isAttribute(v.Marks()) }

func holdsUntyped(v cty.Value) bool {
	plain, paths := v.UnmarkDeepWithPaths()
	return slices.ContainsFunc(paths, func(at cty.PathValueMarks) bool {
		part, err := at.Path.Apply(plain)
		return err == nil && isAttribute(at.Marks) && (part.Type().IsTupleType() || part.Type().IsObjectType())
	})
}
