package tfconfig

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
)

// A Backend is a backend block, or a cloud block, whose Type is "cloud".
type Backend struct {
	Type string
	Body *Body
}

// BackendConfigFile returns the literal settings in a -backend-config file.
func BackendConfigFile(dir, name string) attr.Value {
	source, _ := os.ReadFile(disk.Resolve(dir, name)) // the engine reports a file that cannot be read
	file := ParseFile(source, name)
	settings := literalsOf(file)
	if native, ok := file.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks { // such as the remote backend's workspaces
			settings = settings.With(block.Type, literalsOf(block.Body))
		}
	}
	return settings
}

// Literals returns the arguments in a text of native syntax. An argument that is not a literal is null.
func Literals(source []byte) attr.Value { return literalsOf(ParseFile(source, "")) }

// BackendFiles lists the module's files that have a backend or cloud block.
func (m *Module) BackendFiles() []string {
	var files []string
	for _, block := range m.backends {
		files = append(files, block.Filename)
	}
	return files
}

// BackendSettings returns the literal settings of each backend or cloud block in
// a root module, and of each -backend-config file. It needs no init.
func BackendSettings(dir string, openTofu bool, configFiles []string) []attr.Value {
	var bodies []hcl.Body
	for _, name := range Files(dir, openTofu) {
		source, _ := os.ReadFile(disk.Resolve(dir, name)) // the engine reports a file that cannot be read
		content, _, _ := ParseFile(source, name).PartialContent(fileSchema)
		for _, settings := range content.Blocks.OfType("terraform") {
			inner, _, _ := settings.Body.PartialContent(settingsSchema)
			for _, block := range slices.Concat(inner.Blocks.OfType("backend"), inner.Blocks.OfType("cloud")) {
				bodies = append(bodies, block.Body)
			}
		}
	}
	given := lists.Map(configFiles, func(name string) attr.Value { return BackendConfigFile(dir, name) })
	return append(lists.Map(bodies, literalsOf), given...)
}

func literalsOf(body hcl.Body) attr.Value {
	literals := map[string]attr.Value{}
	for name, argument := range newBody(body, hcl.Range{}, nil).Arguments {
		literals[name], _ = argument.Literal()
	}
	return attr.Object(literals)
}

// WithoutBackend returns a file without its backend and cloud blocks. In native syntax, everything else keeps its line
// number.
func WithoutBackend(source []byte, name string) ([]byte, error) {
	if strings.HasSuffix(name, ".json") {
		return withoutJSONBackend(source)
	}
	module := newModule("")
	module.addFile(source, name)
	source = bytes.Clone(source)
	for _, block := range module.backends {
		for i := block.Start.Byte; i < block.End.Byte; i++ {
			if source[i] != '\n' {
				source[i] = ' '
			}
		}
	}
	return source, nil
}

func withoutJSONBackend(source []byte) (_ []byte, err error) {
	var file, settings map[string]json.RawMessage
	if err := json.Unmarshal(source, &file); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(file["terraform"], &settings); err != nil {
		return nil, err
	}
	maps.DeleteFunc(settings, func(name string, _ json.RawMessage) bool { return name == "backend" || name == "cloud" })
	file["terraform"], err = json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	return json.Marshal(file)
}
