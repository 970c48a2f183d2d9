package tfconfig

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/addrs"
)

// maxModuleDepth stops the loader if a module calls itself.
const maxModuleDepth = 32

var (
	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "resource", LabelNames: []string{"type", "name"}},
		{Type: "data", LabelNames: []string{"type", "name"}},
		{Type: "variable", LabelNames: []string{"name"}},
		{Type: "output", LabelNames: []string{"name"}},
		{Type: "module", LabelNames: []string{"name"}},
		{Type: "provider", LabelNames: []string{"name"}},
		{Type: "ephemeral", LabelNames: []string{"type", "name"}},
		{Type: "action", LabelNames: []string{"type", "name"}},
		{Type: "moved"},
		{Type: "import"},
		{Type: "removed"},
		{Type: "locals"},
		{Type: "terraform"},
	}}
	settingsSchema = &hcl.BodySchema{
		Blocks: []hcl.BlockHeaderSchema{
			{Type: "backend", LabelNames: []string{"type"}},
			{Type: "cloud"},
			{Type: "encryption"},
			{Type: "required_providers"},
		},
	}
)

type configLoader struct {
	root      string
	openTofu  bool
	installed map[string]string // directories by the keys of modules.json
	loaded    map[string]*Module
	config    *Config
}

// Load reads the root module in dir and the modules that it calls.
func Load(dir, dataDir string, openTofu bool) *Config {
	loader := configLoader{
		root: dir, openTofu: openTofu, installed: installedModules(dataDir),
		loaded: map[string]*Module{}, config: &Config{dir: dir, Modules: map[addrs.Module]*Module{}},
	}
	loader.config.Root = loader.visit("", nil, ".")
	loader.config.used = sync.OnceValue(loader.config.usedProviders)
	return loader.config
}

func installedModules(dataDir string) map[string]string {
	dirs := map[string]string{}
	for _, module := range ReadManifest(dataDir).Modules {
		dirs[module.Key] = filepath.ToSlash(module.Dir)
	}
	return dirs
}

func (l *configLoader) visit(addr addrs.Module, names []string, dir string) *Module {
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
		if source := call.Arguments["source"].Text(); IsLocalSource(source) {
			child = l.localDir(dir, source)
		}
		if child != "" && len(key) <= maxModuleDepth {
			l.visit(addr.Child(name, ""), key, child)
		}
	}
	return module
}

// IsLocalSource reports whether a module's source is a path from its caller.
func IsLocalSource(source string) bool {
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// localDir returns the directory of a local source. The engine resolves "../" from the caller's real path, which
// differs if the caller is reached through a symbolic link.
func (l *configLoader) localDir(caller, source string) string {
	written := path.Join(caller, source)
	realPath := func(dir string) string {
		target, _ := filepath.EvalSymlinks(disk.Resolve(l.root, dir))
		return target
	}
	actual := realPath(filepath.Join(realPath(caller), source))
	if actual == "" || actual == realPath(written) {
		return written
	}
	if relative, err := filepath.Rel(realPath("."), actual); err == nil {
		actual = relative
	}
	return filepath.ToSlash(actual)
}

func (l *configLoader) read(dir string) *Module {
	module := newModule(dir)
	module.openTofu = l.openTofu
	for _, name := range Files(disk.Resolve(l.root, dir), l.openTofu) {
		name = path.Join(dir, name)
		source, _ := os.ReadFile(disk.Resolve(l.root, name))
		module.addFile(source, name)
	}
	for _, variable := range module.Variables {
		args := variable.Body.Arguments
		variable.Description, variable.Ephemeral = args["description"].Text(), args["ephemeral"].Text() == "true"
		variable.Const = args["const"].Text() == "true"
		variable.Sensitive = variable.Ephemeral || args["sensitive"].Text() == "true"
	}
	return module
}

func newModule(dir string) *Module {
	return &Module{
		Dir: dir, Resources: map[addrs.Address]*Resource{}, Variables: map[string]*Variable{},
		Outputs: map[string]*Body{}, Calls: map[string]*Body{},
		Locals: map[string]*Argument{}, providers: map[providerRef]*Body{},
		Requirements: map[string]Requirement{}, Ephemeral: map[Label]*Body{}, Actions: map[Label]*Body{},
		removedBodies: map[Endpoint]*Body{},
	}
}

func (m *Module) addFile(source []byte, name string) {
	if bytes.HasPrefix(source, []byte("\xff\xfe")) || bytes.HasPrefix(source, []byte("\xfe\xff")) {
		m.UTF16 = append(m.UTF16, name)
	}
	content, _, _ := ParseFile(source, name).PartialContent(fileSchema)
	for _, block := range content.Blocks {
		m.add(block, source)
	}
}

func (m *Module) add(block *hcl.Block, source []byte) {
	body := newBody(block.Body, block.DefRange, source)
	switch block.Type {
	case "resource", "data":
		addr := addrs.Address{Data: block.Type == "data", Type: block.Labels[0], Name: block.Labels[1]}
		m.Resources[addr] = &Resource{merged(cmp.Or(m.Resources[addr], &Resource{}).Body, body)}
	case "variable":
		name := block.Labels[0]
		m.Variables[name] = &Variable{Name: name, Body: merged(cmp.Or(m.Variables[name], &Variable{}).Body, body)}
	case "output":
		m.Outputs[block.Labels[0]] = merged(m.Outputs[block.Labels[0]], body)
	case "module":
		m.Calls[block.Labels[0]] = merged(m.Calls[block.Labels[0]], body)
	case "provider":
		ref := providerRef{block.Labels[0], body.Arguments["alias"].Text()}
		m.providers[ref] = merged(m.providers[ref], body)
	case "ephemeral":
		label := Label{block.Labels[0], block.Labels[1]}
		m.Ephemeral[label] = merged(m.Ephemeral[label], body)
	case "action":
		label := Label{block.Labels[0], block.Labels[1]}
		m.Actions[label] = merged(m.Actions[label], body)
	case "moved", "import", "removed":
		m.addRefactoring(block.Type, body)
	case "locals":
		maps.Copy(m.Locals, body.Arguments)
	case "terraform":
		m.addSettings(block.Body, source)
	}
}

func (m *Module) addSettings(settings hcl.Body, source []byte) {
	content, _, _ := settings.PartialContent(settingsSchema)
	for _, block := range content.Blocks {
		switch block.Type {
		case "encryption":
			m.Encrypted = true
		case "required_providers":
			for name, requirement := range newBody(block.Body, block.DefRange, source).Arguments {
				m.require(name, requirement)
			}
		default:
			m.backends = append(m.backends, extent(settings, block))
			// A block in an override file is read later, and replaces the whole earlier block.
			m.Backend = Backend{Type: block.Type, Body: newBody(block.Body, block.DefRange, source)}
			if len(block.Labels) > 0 {
				m.Backend.Type = block.Labels[0]
			}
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
