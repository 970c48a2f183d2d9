// Package cliconfig reads the engine's CLI configuration files: where init installs providers from, and which tokens
// the engine has.
package cliconfig

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"

	"tfrepair/internal/disk"
	"tfrepair/internal/refusal"
)

// ErrUnreadable means that the mirrors are unknown, so the caller must not assume any source.
const ErrUnreadable refusal.Reason = "the CLI configuration cannot be read"

// A Run has the settings that determine which CLI configuration the engine reads.
type Run struct {
	Dir      string // the root module, which relative paths start from
	OpenTofu bool
	Getenv   func(string) string
	// PluginDirs are init's -plugin-dir flags, which override every other method.
	PluginDirs []string
}

// Methods returns the ways to install a provider, in the order in which init tries them.
func (r Run) Methods() ([]Method, error) {
	if len(r.PluginDirs) > 0 {
		return r.directories(r.PluginDirs), nil
	}
	for _, file := range r.files() {
		methods, found, err := r.methodsIn(file)
		if found || err != nil {
			return methods, err
		}
	}
	return append(r.directories(r.impliedMirrors()), Method{Kind: Direct}), nil
}

func (r Run) directories(paths []string) []Method {
	var methods []Method
	for _, path := range paths {
		methods = append(methods, Method{Kind: FilesystemMirror, Location: disk.Resolve(r.Dir, path)})
	}
	return methods
}

// own returns the path of one of the engine's files in the user's home, such as .terraformrc or terraform.rc.
func (r Run) own(unixName, windowsName string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(r.Getenv("APPDATA"), windowsName)
	}
	return filepath.Join(r.Getenv("HOME"), unixName)
}

func (r Run) ownDir() string {
	dir := r.own(".terraform.d", "terraform.d")
	if xdg := r.Getenv("XDG_CONFIG_HOME"); r.OpenTofu && xdg != "" && !disk.Exists(dir) {
		return filepath.Join(xdg, "opentofu")
	}
	return dir
}

func (r Run) files() []string {
	if named := cmp.Or(r.Getenv("TF_CLI_CONFIG_FILE"), r.Getenv("TERRAFORM_CONFIG")); named != "" {
		return []string{disk.Resolve(r.Dir, named)}
	}
	file, dir := r.own(".terraformrc", "terraform.rc"), r.ownDir()
	if r.OpenTofu {
		xdg := r.Getenv("XDG_CONFIG_HOME")
		switch tofurc := r.own(".tofurc", "tofu.rc"); {
		case disk.Exists(tofurc):
			file = tofurc
		case xdg != "" && !disk.Exists(file):
			file = filepath.Join(xdg, "opentofu", "tofurc")
		}
	}
	files := []string{file}
	entries, _ := os.ReadDir(dir) // most people have no such directory
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// impliedMirrors lists the directories that init searches if no method is configured.
func (r Run) impliedMirrors() []string {
	dirs := []string{"terraform.d/plugins", filepath.Join(r.own(".terraform.d", "terraform.d"), "plugins")}
	switch home := r.Getenv("HOME"); runtime.GOOS {
	case "windows":
		return append(dirs, filepath.Join(r.Getenv("APPDATA"), "HashiCorp", "Terraform", "plugins"))
	case "darwin":
		const support = "/Library/Application Support/io.terraform/plugins"
		return append(dirs, home+support, support)
	default:
		data := cmp.Or(r.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
		if r.OpenTofu {
			dirs = append(dirs, filepath.Join(data, "opentofu", "plugins"))
		}
		shared := filepath.SplitList(cmp.Or(r.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))
		for _, dir := range append([]string{data}, shared...) {
			dirs = append(dirs, filepath.Join(dir, "terraform", "plugins"))
		}
		return dirs
	}
}

// methodsIn reads a file's provider_installation block. The file uses HCL version 1.
func (r Run) methodsIn(file string) (methods []Method, found bool, err error) {
	source, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	// The parser's errors are left out, since they may quote a token.
	malformed := ErrUnreadable.About(file, "%s is not a valid CLI configuration", file)
	parsed, err := hcl.ParseBytes(source)
	if err != nil {
		return nil, false, malformed
	}
	top, _ := parsed.Node.(*ast.ObjectList)
	for _, block := range top.Filter("provider_installation").Items {
		found = true
		items := []*ast.ObjectItem{block} // JSON gives each method as an item with two keys
		if body, ok := block.Val.(*ast.ObjectType); ok && len(block.Keys) == 0 {
			items = body.List.Items
		}
		for _, item := range items {
			method, ok := r.methodOf(item)
			if !ok {
				return nil, false, malformed
			}
			if method.Kind != "dev_overrides" { // init still installs a provider that has a dev override
				methods = append(methods, method)
			}
		}
	}
	return methods, found, nil
}

func (r Run) methodOf(item *ast.ObjectItem) (Method, bool) {
	var fields struct {
		Path, URL        string
		Include, Exclude []string
	}
	if len(item.Keys) == 0 || hcl.DecodeObject(&fields, item.Val) != nil {
		return Method{}, false
	}
	kind, _ := item.Keys[0].Token.Value().(string)
	method := Method{Kind: Kind(kind), Location: fields.URL, include: fields.Include, exclude: fields.Exclude}
	if method.Kind == FilesystemMirror {
		method.Location = disk.Resolve(r.Dir, fields.Path)
	}
	return method, true
}
