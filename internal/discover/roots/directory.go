package roots

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/tfconfig"
)

// A directory is what one directory's files say about its role in a project. A file with errors is read as far
// as possible: a broken root is still a root.
type directory struct {
	files    []string // the paths of its Terraform files
	stateful bool     // it has a local state, or says where its state is
	inert    bool     // its files give a plan nothing to do, and Terraform has not run on them
	calls    []string // the local modules that it calls
	unit     *unit    // nil if it has no terragrunt.hcl
}

func (d directory) isModule() bool { return len(d.files) > 0 }

func read(dir string) directory {
	var d directory
	for _, name := range tfconfig.Files(dir, true) {
		path := filepath.Join(dir, name)
		d.files = append(d.files, path)
		d.addModuleFile(dir, parse(path))
	}
	has := func(name string) bool { return disk.Exists(filepath.Join(dir, name)) }
	idle := []string{"moved"}
	for _, name := range []string{"terragrunt.hcl.json", "terragrunt.hcl"} {
		if has(name) {
			// Units often take their variables from a file beside the one that they include.
			d.unit, idle = readUnit(filepath.Join(dir, name)), []string{"moved", "variable", "locals"}
		}
	}
	if d.isModule() {
		d.stateful = d.stateful || has("terraform.tfstate") || has("terraform.tfstate.d")
		// A root whose resources were all deleted must stay a root, since its plan destroys them.
		used := d.stateful || slices.ContainsFunc([]string{".terraform", ".terragrunt-cache", tfconfig.LockFile}, has)
		d.inert = !used && !slices.ContainsFunc(d.files, func(path string) bool { return !holdsOnly(path, idle) })
	}
	return d
}

// holdsOnly reports whether a file has blocks of these types and no others. It is false for an empty or broken
// file, which may once have had any block.
func holdsOnly(path string, blockTypes []string) bool {
	source, _ := os.ReadFile(path)
	file, diags := hclsyntax.ParseConfig(disk.TrimBOM(source), path, hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	isOther := func(block *hclsyntax.Block) bool { return !slices.Contains(blockTypes, block.Type) }
	return ok && !diags.HasErrors() && len(body.Blocks) > 0 && !slices.ContainsFunc(body.Blocks, isOther)
}

func (d *directory) addModuleFile(dir string, body hcl.Body) {
	for _, call := range blocks(body, "module", "name") {
		if source := stringOf(argument(call.Body, "source"), nil); tfconfig.IsLocalSource(source) {
			d.calls = append(d.calls, filepath.Join(dir, source))
		}
	}
	for _, settings := range blocks(body, "terraform") {
		d.stateful = d.stateful || len(blocks(settings.Body, "cloud")) > 0
		for _, backend := range blocks(settings.Body, "backend", "type") {
			// An empty block proves nothing: a child module may have one for Terragrunt to fill in.
			arguments, _ := backend.Body.JustAttributes()
			d.stateful = d.stateful || len(arguments) > 0
		}
	}
}

func parse(path string) hcl.Body {
	source, _ := os.ReadFile(path)
	return tfconfig.ParseFile(disk.TrimBOM(source), path)
}

func blocks(body hcl.Body, blockType string, labels ...string) hcl.Blocks {
	header := hcl.BlockHeaderSchema{Type: blockType, LabelNames: labels}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	return content.Blocks
}

// argument returns nil if the body does not set it.
func argument(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if attribute := content.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// stringOf returns an expression's value, or "" if it cannot be evaluated.
func stringOf(expr hcl.Expression, scope *hcl.EvalContext) string {
	if expr == nil {
		return ""
	}
	value, diags := expr.Value(scope)
	if diags.HasErrors() || value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return ""
	}
	return value.AsString()
}
