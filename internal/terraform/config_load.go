package terraform

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// maxModuleDepth stops a module that calls itself.
const maxModuleDepth = 32

var (
	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "resource", LabelNames: []string{"type", "name"}},
		{Type: "data", LabelNames: []string{"type", "name"}},
		{Type: "variable", LabelNames: []string{"name"}},
		{Type: "output", LabelNames: []string{"name"}},
		{Type: "module", LabelNames: []string{"name"}},
		{Type: "provider", LabelNames: []string{"name"}},
		{Type: "locals"},
		{Type: "terraform"},
	}}
	settingsSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "backend", LabelNames: []string{"type"}},
		{Type: "cloud"},
		{Type: "encryption"},
		{Type: "required_providers"},
	}}
)

type configLoader struct {
	root      string
	openTofu  bool
	installed map[string]string // directories by the keys of modules.json
	loaded    map[string]*ModuleConfig
	config    *Config
}

// LoadConfig reads the root module in dir and the modules that it calls.
func LoadConfig(dir, dataDir string, engine Engine) *Config {
	loader := configLoader{
		root: dir, openTofu: engine.IsOpenTofu(), installed: installedModules(dataDir),
		loaded: map[string]*ModuleConfig{}, config: &Config{Modules: map[Module]*ModuleConfig{}},
	}
	loader.config.Root = loader.visit("", nil, ".")
	return loader.config
}

func installedModules(dataDir string) map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	data, _ := os.ReadFile(filepath.Join(dataDir, "modules", "modules.json"))
	_ = json.Unmarshal(data, &manifest) // without a manifest, only local modules are found
	dirs := map[string]string{}
	for _, module := range manifest.Modules {
		dirs[module.Key] = filepath.ToSlash(module.Dir)
	}
	return dirs
}

func (l *configLoader) visit(addr Module, names []string, dir string) *ModuleConfig {
	module := l.loaded[dir]
	if module == nil {
		module = l.read(dir)
		l.loaded[dir] = module
	}
	module.callers++
	l.config.Modules[addr] = module
	for name, call := range module.Calls {
		key := append(slices.Clip(names), name)
		child := l.installed[strings.Join(key, ".")]
		if source := call.Arguments["source"].text(); strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
			child = path.Join(dir, source)
		}
		if child != "" && len(key) <= maxModuleDepth {
			l.visit(addr.Child(name, ""), key, child)
		}
	}
	return module
}

func (l *configLoader) read(dir string) *ModuleConfig {
	module := newModuleConfig(dir)
	for _, name := range ConfigFiles(resolve(l.root, dir), l.openTofu) {
		name = path.Join(dir, name)
		source, _ := os.ReadFile(resolve(l.root, name))
		module.addFile(source, name)
	}
	for _, variable := range module.Variables {
		args := variable.body.Arguments
		variable.Description, variable.ephemeral = args["description"].text(), args["ephemeral"].text() == "true"
		variable.Sensitive = variable.ephemeral || args["sensitive"].text() == "true"
	}
	return module
}

func newModuleConfig(dir string) *ModuleConfig {
	return &ModuleConfig{
		Dir: dir, Resources: map[Address]*Resource{}, Variables: map[string]*Variable{},
		Outputs: map[string]*Body{}, Calls: map[string]*Body{},
		locals: map[string]*Argument{}, providers: map[providerRef]*Body{}, types: map[string]string{},
	}
}

func (m *ModuleConfig) addFile(source []byte, name string) {
	content, _, _ := parseFile(source, name).PartialContent(fileSchema)
	for _, block := range content.Blocks {
		m.add(block, source)
	}
}

func (m *ModuleConfig) add(block *hcl.Block, source []byte) {
	body := newBody(block.Body, block.DefRange, source)
	switch block.Type {
	case "resource", "data":
		addr := Address{Data: block.Type == "data", Type: block.Labels[0], Name: block.Labels[1]}
		m.Resources[addr] = &Resource{merged(cmp.Or(m.Resources[addr], &Resource{}).Body, body)}
	case "variable":
		name := block.Labels[0]
		m.Variables[name] = &Variable{Name: name, body: merged(cmp.Or(m.Variables[name], &Variable{}).body, body)}
	case "output":
		m.Outputs[block.Labels[0]] = merged(m.Outputs[block.Labels[0]], body)
	case "module":
		m.Calls[block.Labels[0]] = merged(m.Calls[block.Labels[0]], body)
	case "provider":
		ref := providerRef{block.Labels[0], body.Arguments["alias"].text()}
		m.providers[ref] = merged(m.providers[ref], body)
	case "locals":
		maps.Copy(m.locals, body.Arguments)
	case "terraform":
		m.addSettings(block.Body, source)
	}
}

func (m *ModuleConfig) addSettings(settings hcl.Body, source []byte) {
	content, _, _ := settings.PartialContent(settingsSchema)
	for _, block := range content.Blocks {
		switch block.Type {
		case "encryption":
			m.encrypted = true
		case "required_providers":
			for name, requirement := range newBody(block.Body, block.DefRange, source).Arguments {
				if from := requirement.fields()["source"].text(); from != "" {
					m.types[name] = strings.ToLower(path.Base(from))
				}
			}
		default:
			m.backends = append(m.backends, extent(settings, block))
		}
	}
}

// extent returns the whole range of a block in native syntax, and the header's in JSON.
func extent(parent hcl.Body, block *hcl.Block) hcl.Range {
	if native, ok := parent.(*hclsyntax.Body); ok {
		for _, candidate := range native.Blocks {
			if candidate.TypeRange == block.TypeRange {
				return candidate.Range()
			}
		}
	}
	return block.DefRange
}

func merged(base, override *Body) *Body {
	if base == nil {
		return override
	}
	base.override(override)
	return base
}

// ConfigFiles lists the configuration files in a directory in the order in
// which the engine merges them: by name, override files last.
func ConfigFiles(dir string, openTofu bool) []string {
	entries, _ := os.ReadDir(dir)
	var primary, overrides []string
	for _, entry := range entries {
		name := entry.Name()
		plain := strings.TrimSuffix(name, ".json")
		ext := path.Ext(plain)
		stem := strings.TrimSuffix(plain, ext)
		switch {
		case entry.IsDir(), strings.HasPrefix(name, "."), ext != ".tf" && (ext != ".tofu" || !openTofu):
		case openTofu && ext == ".tf" && exists(filepath.Join(dir, stem+".tofu"+name[len(plain):])):
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

// parseFile returns as much of a file as can be read.
func parseFile(source []byte, name string) hcl.Body {
	if strings.HasSuffix(name, ".json") {
		file, _ := hcljson.Parse(source, name)
		return file.Body
	}
	file, _ := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	return file.Body
}

// resolve returns a path that may be relative to dir as a full one.
func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
