package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfrepair/internal/attr"
)

// clauses are statements about an object, in the order written. Each Key is a template for the text, and its
// Value is the condition under which the statement is true.
type clauses []hcl.KeyValuePair

// first returns the first clause that is true of the object. Each clause is evaluated separately, so an
// attribute that an older provider lacks disables only the clauses that use it.
func (c clauses) first(object attr.Value) string {
	for _, clause := range c {
		if !evaluate(clause.Value, publicScope(clause.Value, object)).True() {
			continue
		}
		if text := evaluate(clause.Key, publicScope(clause.Key, object)).Text(); text != "" {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return ""
}

// publicScope is like scope, but makes sensitive values unknown. An expression then cannot output a secret, or
// reveal one through its result.
func publicScope(expr hcl.Expression, object attr.Value) *hcl.EvalContext {
	ctx := scope(expr, object)
	for name, value := range ctx.Variables {
		// The only errors are those of the callback.
		ctx.Variables[name], _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
			if part.IsMarked() {
				return cty.DynamicVal, nil
			}
			return part, nil
		})
	}
	return ctx
}

var conditionFunctions = map[string]function.Function{
	"contains": stdlib.ContainsFunc,
	"is_set":   isSetFunc,
	"length":   stdlib.LengthFunc,
	"lower":    stdlib.LowerFunc,
	"try":      tryfunc.TryFunc,
}

// isSetFunc exists because providers store an omitted argument inconsistently: as null, "", 0, false or an
// empty collection.
var isSetFunc = function.New(&function.Spec{
	Params: []function.Parameter{{Name: "value", Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}},
	Type:   function.StaticReturnType(cty.Bool),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		return cty.BoolVal(!attr.FromCty(args[0]).IsZero()), nil
	},
})

// evaluate gives null for an expression that fails, as it does on a null attribute.
func evaluate(expr hcl.Expression, ctx *hcl.EvalContext) attr.Value {
	ctx.Functions = conditionFunctions
	value, diags := expr.Value(ctx)
	if diags.HasErrors() {
		return attr.Value{}
	}
	return attr.FromCty(value)
}

// checkExpression evaluates with every attribute unknown, so that only mistakes in the expression cause
// errors.
func checkExpression(expr hcl.Expression) (cty.Type, hcl.Diagnostics) {
	ctx := scope(expr, attr.Unknown())
	ctx.Functions = conditionFunctions
	value, diags := expr.Value(ctx)
	return value.Type(), diags
}

func checkCondition(argument string, condition hcl.Expression) hcl.Diagnostics {
	result, diags := checkExpression(condition)
	if diags.HasErrors() || result == cty.Bool || result == cty.DynamicPseudoType {
		return diags
	}
	return problem(condition.Range(), "%s needs a condition without quotes, such as !active or true", argument)
}

// clausesOf checks an optional argument that maps clauses to their conditions.
func clausesOf(argument *hcl.Attribute) (clauses, hcl.Diagnostics) {
	if argument == nil {
		return nil, nil
	}
	pairs, diags := hcl.ExprMap(argument.Expr)
	if diags.HasErrors() {
		return nil, problem(argument.Range,
			`%s must give each clause its condition, such as { "locked is on" = locked }`, argument.Name)
	}
	for _, pair := range pairs {
		_, more := checkExpression(pair.Key)
		diags = slices.Concat(diags, more, checkCondition(argument.Name, pair.Value))
	}
	return pairs, diags
}
