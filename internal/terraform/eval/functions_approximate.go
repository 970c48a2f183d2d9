package eval

import (
	"encoding/base64"
	"errors"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// approximateFunctions agree with Terraform in common uses, but convert types differently and drop sensitivity.
var approximateFunctions = map[string]function.Function{
	"base64encode": textFunction(func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }),
	"basename":     textFunction(filepath.Base),
	"coalesce":     coalesce,
	"coalescelist": stdlib.CoalesceListFunc,
	"dirname":      textFunction(filepath.Dir),
	"formatlist":   stdlib.FormatListFunc,
	"length":       dynamicFunction(1, length),
	"lookup":       dynamicFunction(3, lookup),
	"max":          stdlib.MaxFunc,
	"min":          stdlib.MinFunc,
	"nonsensitive": identity,
	"regex":        stdlib.RegexFunc,
	"regexall":     stdlib.RegexAllFunc,
	"replace":      dynamicFunction(3, replace),
	"sensitive":    identity,
	"slice":        stdlib.SliceFunc,
	"sort":         stdlib.SortFunc,
	"urlencode":    textFunction(url.QueryEscape),
	"yamlencode":   stdlib.JSONEncodeFunc, // the same document, in another layout
}

var identity = dynamicFunction(1, func(args []cty.Value) (cty.Value, error) { return args[0], nil })

// dynamicFunction makes a function of arguments of any type. If call panics on a wrong type, go-cty returns an error.
func dynamicFunction(arity int, call func([]cty.Value) (cty.Value, error)) function.Function {
	params := make([]function.Parameter, arity)
	for i := range params {
		params[i] = function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
	}
	return function.New(&function.Spec{
		Params: params, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}

func textFunction(call func(string) string) function.Function {
	return dynamicFunction(1, func(args []cty.Value) (cty.Value, error) {
		return cty.StringVal(call(args[0].AsString())), nil
	})
}

var coalesce = function.New(&function.Spec{
	VarParam: &function.Parameter{
		Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true,
	},
	Type: function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		for _, arg := range args {
			if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
				return arg, nil
			}
		}
		return cty.NilVal, errors.New("all arguments are null or empty")
	},
})

func length(args []cty.Value) (cty.Value, error) {
	if args[0].Type() == cty.String {
		return stdlib.Strlen(args[0])
	}
	return args[0].Length(), nil
}

func lookup(args []cty.Value) (cty.Value, error) {
	if found, diags := hcl.Index(args[0], args[1], nil); !diags.HasErrors() {
		return found, nil
	}
	return args[2], nil
}

func replace(args []cty.Value) (cty.Value, error) {
	text, old, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if len(old) < 2 || !strings.HasPrefix(old, "/") || !strings.HasSuffix(old, "/") {
		return cty.StringVal(strings.ReplaceAll(text, old, replacement)), nil
	}
	pattern, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(pattern.ReplaceAllString(text, replacement)), nil
}

// templateFile returns templatefile, for templates that call the given functions.
func templateFile(functions map[string]function.Function) function.Function {
	return dynamicFunction(2, func(args []cty.Value) (cty.Value, error) {
		text, err := functions["file"].Call(args[:1])
		if err != nil {
			return cty.NilVal, err
		}
		template, diags := hclsyntax.ParseTemplate([]byte(text.AsString()), args[0].AsString(), hcl.InitialPos)
		if diags.HasErrors() {
			return cty.NilVal, diags
		}
		value, diags := template.Value(&hcl.EvalContext{Variables: args[1].AsValueMap(), Functions: functions})
		return value, errors.Join(diags.Errs()...)
	})
}
