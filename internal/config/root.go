package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
)

// A Root is one environment of a root module. Its paths are resolved against
// the configuration file, and are not checked, because missing files in one root
// must not prevent the scan of the other roots.
type Root struct {
	Name      string
	Dir       string
	Workspace string // empty for the selected one
	VarFiles  []string
	// BackendConfig holds values for init's -backend-config: paths, and KEY=VALUE pairs.
	BackendConfig []string
}

type rootBlock struct {
	Name          string         `hcl:"name,label"`
	Dir           string         `hcl:"dir,optional"`
	Workspace     string         `hcl:"workspace,optional"`
	VarFiles      []string       `hcl:"var_files,optional"`
	BackendConfig *hcl.Attribute `hcl:"backend_config"`

	Range hcl.Range `hcl:",def_range"`
}

func (b rootBlock) convert(base string) (Root, hcl.Diagnostics) {
	root := Root{Name: b.Name, Dir: resolve(base, b.Dir), Workspace: b.Workspace}
	for _, path := range b.VarFiles {
		root.VarFiles = append(root.VarFiles, resolve(base, path))
	}
	if b.BackendConfig == nil {
		return root, nil
	}
	var diags hcl.Diagnostics
	root.BackendConfig, diags = backendConfig(base, b.BackendConfig.Expr)
	return root, diags
}

// backendConfig takes a map of settings, or a list of what -backend-config takes.
func backendConfig(base string, expr hcl.Expression) ([]string, hcl.Diagnostics) {
	var values []string
	if _, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		var settings map[string]string
		diags := gohcl.DecodeExpression(expr, nil, &settings)
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			values = append(values, key+"="+settings[key])
		}
		return values, diags
	}
	diags := gohcl.DecodeExpression(expr, nil, &values)
	for i, value := range values {
		if !strings.Contains(value, "=") { // Terraform distinguishes a path from a pair in the same way
			values[i] = resolve(base, value)
		}
	}
	return values, diags
}

// resolve accepts both separators, since one file serves a team on every platform.
func resolve(base, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
