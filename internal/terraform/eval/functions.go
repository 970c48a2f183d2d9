package eval

import (
	"maps"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfrepair/internal/disk"
)

// sharedFunctions are the functions that Terraform takes unchanged from go-cty. The functions that Terraform implements
// differently (coalesce, lookup, replace, length) are left to `terraform console`.
var sharedFunctions = map[string]function.Function{
	"chomp":      stdlib.ChompFunc,
	"compact":    stdlib.CompactFunc,
	"concat":     stdlib.ConcatFunc,
	"contains":   stdlib.ContainsFunc,
	"distinct":   stdlib.DistinctFunc,
	"element":    stdlib.ElementFunc,
	"flatten":    stdlib.FlattenFunc,
	"format":     stdlib.FormatFunc,
	"join":       stdlib.JoinFunc,
	"jsondecode": stdlib.JSONDecodeFunc,
	"jsonencode": stdlib.JSONEncodeFunc,
	"keys":       stdlib.KeysFunc,
	"lower":      stdlib.LowerFunc,
	"merge":      stdlib.MergeFunc,
	"range":      stdlib.RangeFunc,
	"split":      stdlib.SplitFunc,
	"substr":     stdlib.SubstrFunc,
	"tobool":     stdlib.MakeToFunc(cty.Bool),
	"tolist":     stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":      stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"tonumber":   stdlib.MakeToFunc(cty.Number),
	"toset":      stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring":   stdlib.MakeToFunc(cty.String),
	"trim":       stdlib.TrimFunc,
	"trimprefix": stdlib.TrimPrefixFunc,
	"trimspace":  stdlib.TrimSpaceFunc,
	"trimsuffix": stdlib.TrimSuffixFunc,
	"upper":      stdlib.UpperFunc,
	"values":     stdlib.ValuesFunc,
	"zipmap":     stdlib.ZipmapFunc,
}

// functionsFor returns the functions for an expression, and whether they include every function that it calls. This
// must be known before the evaluation: try would treat a missing function as an error in the data, and silently return
// its fallback.
func (e *Evaluator) functionsFor(expr hcl.Expression) (functions map[string]function.Function, complete bool) {
	native, ok := expr.(hclsyntax.Expression)
	if !ok {
		return sharedFunctions, true // without try, a missing function is an error
	}
	complete = true
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			if functions == nil {
				functions = e.functions()
			}
			_, have := functions[call.Name]
			complete = complete && have
		}
		return nil
	})
	return functions, complete
}

func (e *Evaluator) functions() map[string]function.Function {
	functions := maps.Clone(sharedFunctions)
	functions["try"], functions["can"] = tryfunc.TryFunc, tryfunc.CanFunc
	// In `terraform console`, these two functions would use paths in the temporary mirror of the root module.
	functions["abspath"] = pathFunction(func(name string) (string, error) {
		return filepath.ToSlash(disk.Resolve(e.Dir, name)), nil
	})
	functions["file"] = pathFunction(func(name string) (string, error) {
		if home, err := os.UserHomeDir(); err == nil && len(name) > 1 && name[:2] == "~/" {
			name = filepath.Join(home, name[2:])
		}
		data, err := os.ReadFile(disk.Resolve(e.Dir, name))
		return string(data), err
	})
	if e.Approximate {
		maps.Copy(functions, approximateFunctions)
		functions["templatefile"] = templateFile(maps.Clone(functions))
	}
	return functions
}

func pathFunction(call func(string) (string, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "path", Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			text, err := call(args[0].AsString())
			return cty.StringVal(text), err
		},
	})
}
