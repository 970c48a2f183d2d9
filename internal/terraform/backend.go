package terraform

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/secret"
)

// A Backend is where the state is kept, as init recorded it.
type Backend struct {
	Type     string
	Settings attr.Value
	// StateFile is the workspace's state on the local backend, and "" on others.
	StateFile string
	// Encrypted is set if OpenTofu is configured to encrypt.
	Encrypted bool
	// ID tells this state's place from any other's, and stays the same when
	// credentials change. It may hold a secret: hash it before use.
	ID string
}

// placeSettings are the settings, of all backends, that say where a state is.
var placeSettings = []string{
	"path", "workspace_dir", "bucket", "key", "prefix", "workspace_key_prefix", "schema_name", "table_name", "address",
	"storage_account_name", "container_name", "hostname", "organization", "workspaces", "namespace", "secret_suffix",
}

// ReadBackend returns the backend that init recorded. Encrypted is left unset.
func ReadBackend(dir, dataDir, workspace string) Backend {
	var doc struct {
		Backend struct {
			Type   string
			Config attr.Value
		}
	}
	data, _ := os.ReadFile(filepath.Join(dataDir, "terraform.tfstate"))
	_ = json.Unmarshal(data, &doc) // without the file the backend is local, or the plan says to run init
	settings := doc.Backend.Config
	backend := Backend{Type: cmp.Or(doc.Backend.Type, "local"), Settings: secret.ConcealCredentials(settings)}
	backend.ID = backend.Type
	for _, name := range placeSettings {
		if value := settings.Get(name); !value.IsEmpty() {
			backend.ID += " " + name + "=" + string(value.Reveal())
		}
	}
	if connection := settings.Get("conn_str").Text(); connection != "" {
		backend.ID += " " + connection[strings.LastIndex(connection, "@")+1:]
	}
	switch {
	case backend.Type != "local":
	case workspace == "default":
		backend.StateFile = disk.Resolve(dir, cmp.Or(settings.Get("path").Text(), "terraform.tfstate"))
	default:
		backend.StateFile = filepath.Join(disk.Resolve(dir, cmp.Or(settings.Get("workspace_dir").Text(), "terraform.tfstate.d")), workspace, "terraform.tfstate")
	}
	return backend
}
