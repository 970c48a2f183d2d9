package tfconfig

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// A Manifest is init's record of the modules that it installed.
type Manifest struct {
	Modules []InstalledModule
}

// An InstalledModule says where the engine reads one module call from.
type InstalledModule struct {
	Key     string // the names of the calls from the root, joined by dots
	Source  string
	Version string `json:",omitempty"`
	Dir     string // relative to the root module, or absolute
}

// ManifestFile returns where a data directory keeps its manifest.
func ManifestFile(dataDir string) string { return filepath.Join(dataDir, "modules", "modules.json") }

// ReadManifest returns an empty manifest if there is none that can be read.
func ReadManifest(dataDir string) Manifest {
	var manifest Manifest
	data, _ := os.ReadFile(ManifestFile(dataDir))
	_ = json.Unmarshal(data, &manifest) // the engine then asks for init
	return manifest
}

// JSON returns the manifest as the engine reads it.
func (m Manifest) JSON() []byte {
	data, _ := json.Marshal(m) // it holds only strings
	return data
}
