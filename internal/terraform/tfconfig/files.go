package tfconfig

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"tfrepair/internal/disk"
)

// Files lists the configuration files in a directory in the order in
// which the engine merges them: by name, override files last.
func Files(dir string, openTofu bool) []string {
	entries, _ := os.ReadDir(dir)
	var primary, overrides []string
	for _, entry := range entries {
		name := entry.Name()
		plain := strings.TrimSuffix(name, ".json")
		ext := path.Ext(plain)
		stem := strings.TrimSuffix(plain, ext)
		switch {
		case entry.IsDir(), strings.HasPrefix(name, "."), ext != ".tf" && (ext != ".tofu" || !openTofu):
		case openTofu && ext == ".tf" && disk.Exists(filepath.Join(dir, stem+".tofu"+name[len(plain):])):
		case isOverride(name):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

func isOverride(file string) bool {
	plain := strings.TrimSuffix(path.Base(file), ".json")
	stem := strings.TrimSuffix(plain, path.Ext(plain))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// ParseFile returns as much of a file as can be parsed. The file's name determines the syntax.
func ParseFile(source []byte, name string) hcl.Body {
	if strings.HasSuffix(name, ".json") {
		file, _ := hcljson.Parse(source, name)
		return file.Body
	}
	file, _ := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	return file.Body
}
