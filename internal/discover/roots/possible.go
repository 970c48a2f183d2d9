package roots

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfrepair/internal/disk"
)

// These limits stop the evaluation of a cycle of locals, and of a template with many conditionals.
const (
	maxNesting  = 8
	maxPossible = 32
)

// possible returns the strings that an expression may give, as far as they can be evaluated. Both results of a
// conditional count, since the condition often depends on the environment.
func (f *unitFile) possible(expr hcl.Expression, nesting int) []string {
	if expr == nil || nesting == 0 {
		return nil
	}
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return []string{stringOf(expr, nil)}
	case *hclsyntax.ParenthesesExpr:
		return f.possible(expr.Expression, nesting)
	case *hclsyntax.TemplateWrapExpr:
		return f.possible(expr.Wrapped, nesting)
	case *hclsyntax.ConditionalExpr:
		return append(f.possible(expr.TrueResult, nesting), f.possible(expr.FalseResult, nesting)...)
	case *hclsyntax.TemplateExpr:
		texts := []string{""}
		for _, part := range expr.Parts {
			texts = joinEach(texts, f.possible(part, nesting))
		}
		return texts
	case *hclsyntax.ScopeTraversalExpr:
		return f.possibleLocal(expr.Traversal, nesting-1)
	}
	if text := stringOf(expr, &hcl.EvalContext{Functions: f.functions()}); text != "" {
		return []string{text}
	}
	return nil
}

func joinEach(heads, tails []string) []string {
	var joined []string
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined[:min(len(joined), maxPossible)]
}

// possibleLocal follows local.NAME, and include.LABEL.locals.NAME.
func (f *unitFile) possibleLocal(reference hcl.Traversal, nesting int) []string {
	name := func(i int) string {
		step, _ := reference[i].(hcl.TraverseAttr)
		return step.Name
	}
	var definedIn *unitFile
	switch root := reference.RootName(); {
	case root == "local" && len(reference) == 2:
		definedIn = f
	case root == "include" && len(reference) == 4 && name(2) == "locals":
		definedIn = f.included[name(1)]
	}
	if definedIn == nil {
		return nil
	}
	var texts []string
	for _, locals := range blocks(definedIn.body, "locals") {
		texts = append(texts, definedIn.possible(argument(locals.Body, name(len(reference)-1)), nesting)...)
	}
	return texts
}

// functions returns the Terragrunt functions that only compute a path.
func (f *unitFile) functions() map[string]function.Function {
	top, _ := disk.RepositoryTop(f.unitDir)
	parent := f.dir
	for _, included := range f.included {
		parent = included.dir
	}
	functions := map[string]pathFunction{
		"get_terragrunt_dir":     func(string) (string, error) { return f.unitDir, nil },
		"get_repo_root":          func(string) (string, error) { return top, nil },
		"get_path_to_repo_root":  relativePath(f.unitDir, top),
		"dirname":                func(path string) (string, error) { return filepath.Dir(path), nil },
		"basename":               func(path string) (string, error) { return filepath.Base(path), nil },
		"find_in_parent_folders": func(name string) (string, error) { return findAbove(f.unitDir, name) },
	}
	if len(f.included) < 2 { // with several includes, these functions need a label
		functions["get_parent_terragrunt_dir"] = func(string) (string, error) { return parent, nil }
		functions["path_relative_from_include"] = relativePath(f.unitDir, parent)
		functions["path_relative_to_include"] = relativePath(parent, f.unitDir)
	}
	callable := map[string]function.Function{}
	for name, compute := range functions {
		callable[name] = compute.callable()
	}
	return callable
}

// A pathFunction gets the first argument of a call, or "".
type pathFunction func(string) (string, error)

func relativePath(from, to string) pathFunction {
	return func(string) (string, error) { return filepath.Rel(from, to) }
}

func (compute pathFunction) callable() function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.String},
		Type:     function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			path, err := compute(append(args, cty.StringVal(""))[0].AsString())
			return cty.StringVal(path), err
		},
	})
}

func findAbove(dir, name string) (string, error) {
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		if path := filepath.Join(dir, cmp.Or(name, "terragrunt.hcl")); disk.Exists(path) {
			return path, nil
		}
	}
	return "", errors.New("no parent directory has the file")
}
