package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A FileRead is a call of a function that reads a file. The engine evaluates the call once for the plan and again
// during the apply.
type FileRead struct {
	Function string
	// Path is the value of the first argument, or its source text if the value is unknown.
	Path     string
	Location addrs.Location
}

func (r FileRead) String() string { return r.Function + "(" + r.Path + ")" }

// FileReads lists the file reads that the expressions use, through any modules and locals.
func (e *Evaluator) FileReads(expressions []Expression) []FileRead {
	e.mu.Lock()
	defer e.mu.Unlock()
	var reads []FileRead
	w := e.newNeedWalk()
	w.onCall = func(x syntaxWalk, call *hclsyntax.FunctionCallExpr) {
		if len(call.Args) == 0 || !strings.HasPrefix(call.Name, "file") && call.Name != "templatefile" {
			return
		}
		path := x.arg.Part(call.Args[0])
		read := FileRead{Function: call.Name, Path: path.Source(), Location: path.Location}
		if value := x.value(call.Args[0]); !value.HasUnknown() {
			read.Path = value.String()
		}
		if !slices.Contains(reads, read) {
			reads = append(reads, read)
		}
	}
	w.expressions(expressions, allParts)
	return reads
}

// ExpressionsOf lists the arguments of a resource's block and of the blocks in it, without the meta-arguments.
func (e *Evaluator) ExpressionsOf(addr addrs.Address) []Expression {
	resource := e.Config.Resource(addr)
	if resource == nil {
		return nil
	}
	block := addr.Block()
	var within func(*tfconfig.Body, attr.Path) []Expression
	within = func(body *tfconfig.Body, at attr.Path) (found []Expression) {
		for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
			path := slices.Concat(at, attr.Path{name})
			found = append(found, Expression{block.String(), path, block.Module, resource.Body, body.Arguments[name]})
		}
		for _, name := range slices.Sorted(maps.Keys(body.Blocks)) {
			for _, nested := range body.Blocks[name] {
				found = append(found, within(nested, slices.Concat(at, attr.Path{name}))...)
			}
		}
		return found
	}
	return lists.Where(within(resource.Body, nil), func(x Expression) bool {
		return !slices.Contains(metaArguments, x.Argument[0])
	})
}
