package report

import (
	"io"
	"path/filepath"
	"strings"

	"tfrepair/internal/discover/roots"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
)

// Every entry has every key, since a CI matrix cannot test whether a key is present.
type rootJSON struct {
	Name          string   `json:"name"`
	Dir           string   `json:"dir"`
	Workspace     string   `json:"workspace"`
	VarFiles      []string `json:"var_files"`
	BackendConfig []string `json:"backend_config"`
	Terragrunt    bool     `json:"terragrunt"`
	Args          []string `json:"args"`
}

// WriteRoots lists roots as Text or JSON.
func WriteRoots(w io.Writer, found []roots.Root, format Format, style Style) error {
	if format == JSON {
		return writeJSON(w, lists.Map(found, func(r roots.Root) rootJSON {
			return rootJSON{
				r.Label(), filepath.ToSlash(r.Dir), r.Workspace, list(r.VarFiles),
				list(r.BackendConfig), r.Terragrunt, r.Args(),
			}
		}))
	}
	p := &page{Style: style}
	for _, r := range found {
		line := Root{Name: r.Name, Dir: filepath.ToSlash(r.Dir), Workspace: r.Workspace}.heading()
		if r.Terragrunt {
			line += " (Terragrunt)"
		}
		p.verbatim("", strings.ReplaceAll(secret.Clean(line), "\n", " "))
	}
	return writeString(w, p.String())
}
