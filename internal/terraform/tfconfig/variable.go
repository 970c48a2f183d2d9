package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfrepair/internal/attr"
)

// A Variable is an input variable.
type Variable struct {
	Name        string
	Description string
	Sensitive   bool // or ephemeral
	Ephemeral   bool
	Const       bool // a module's source or version may use it
	Body        *Body
}

// Convert gives a value the variable's type, or returns it unchanged if it does not fit.
func (v *Variable) Convert(value cty.Value) cty.Value {
	declared := v.Body.Arguments["type"]
	if declared == nil {
		return value
	}
	wanted, defaults, diags := typeexpr.TypeConstraintWithDefaults(declared.Expr)
	if diags.HasErrors() {
		return value
	}
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	if converted, err := convert.Convert(value, wanted); err == nil {
		return converted
	}
	return value
}

// TakesText reports whether a value on the command line is plain text for this
// variable. For other types it is an expression.
func (v *Variable) TakesText() bool {
	declared := v.Body.Arguments["type"]
	return declared == nil || slices.Contains([]string{"string", "number", "bool"}, hcl.ExprAsKeyword(declared.Expr))
}

// Parse parses a value from the command line or the environment. It returns an unknown value if the text is not valid
// for the variable.
func (v *Variable) Parse(text string) attr.Value {
	if v.TakesText() {
		return attr.String(text)
	}
	if expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() {
		if value, diags := expr.Value(nil); !diags.HasErrors() {
			return attr.FromCty(value)
		}
	}
	return attr.Unknown()
}

// ParseAssignments parses a .tfvars or .tfvars.json file. It skips malformed parts, because the plan reports them.
func ParseAssignments(source []byte, name string) map[string]*Argument {
	return newBody(ParseFile(source, name), hcl.Range{}, source).Arguments
}
