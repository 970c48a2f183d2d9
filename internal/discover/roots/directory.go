package roots

import (
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/tfconfig"
)

// A directory is what one directory's files say about its part in a project.
// Files are read as far as they can be: a broken root is still a root.
type directory struct {
	module     bool // it has Terraform files
	stateful   bool // it has a local state, or says where its state is
	terragrunt bool
	includes   bool     // its terragrunt.hcl includes another
	sources    []string // the local directories that it uses
}

func read(dir string) directory {
	var d directory
	for _, name := range tfconfig.Files(dir, true) {
		d.module = true
		d.addModuleFile(dir, parse(filepath.Join(dir, name)))
	}
	state := filepath.Join(dir, "terraform.tfstate")
	d.stateful = d.stateful || d.module && (disk.Exists(state) || disk.Exists(state+".d"))
	for _, name := range []string{"terragrunt.hcl", "terragrunt.hcl.json"} {
		if path := filepath.Join(dir, name); disk.Exists(path) {
			d.terragrunt = true
			d.addUnitFile(dir, parse(path))
		}
	}
	return d
}

func (d *directory) addModuleFile(dir string, body hcl.Body) {
	for _, call := range blocks(body, "module", "name") {
		if source := sourceOf(call.Body, nil); tfconfig.IsLocalSource(source) {
			d.sources = append(d.sources, filepath.Join(dir, source))
		}
	}
	for _, settings := range blocks(body, "terraform") {
		d.stateful = d.stateful || len(blocks(settings.Body, "cloud")) > 0
		for _, backend := range blocks(settings.Body, "backend", "type") {
			// An empty block proves nothing: modules have one for Terragrunt to fill in.
			arguments, _ := backend.Body.JustAttributes()
			d.stateful = d.stateful || len(arguments) > 0
		}
	}
}

func (d *directory) addUnitFile(dir string, body hcl.Body) {
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			d.includes = d.includes || block.Type == "include" // with a label or without
		}
	}
	functions := map[string]function.Function{
		"get_terragrunt_dir": constant(dir), "get_repo_root": constant(repositoryTop(dir)),
	}
	for _, settings := range blocks(body, "terraform") {
		switch source := sourceOf(settings.Body, &hcl.EvalContext{Functions: functions}); {
		case filepath.IsAbs(source):
			d.sources = append(d.sources, filepath.Clean(source))
		case source != "":
			d.sources = append(d.sources, filepath.Join(dir, source))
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

// sourceOf returns a block's source, or "" if that cannot be worked out.
func sourceOf(body hcl.Body, scope *hcl.EvalContext) string {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "source"}}})
	if attribute := content.Attributes["source"]; attribute != nil {
		value, diags := attribute.Expr.Value(scope)
		if !diags.HasErrors() && value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
			return value.AsString()
		}
	}
	return ""
}

func constant(text string) function.Function {
	return function.New(&function.Spec{
		Type: function.StaticReturnType(cty.String),
		Impl: func([]cty.Value, cty.Type) (cty.Value, error) { return cty.StringVal(text), nil },
	})
}

func repositoryTop(dir string) string {
	for !isRepository(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

func isRepository(dir string) bool { return disk.Exists(filepath.Join(dir, ".git")) }
