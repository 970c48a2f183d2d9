package terraform

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"tfrepair/internal/attr"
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

// Backend returns where the root's state is kept. Encrypted is left unset.
func (r *Root) Backend() Backend { return readBackend(r.Dir, r.dataDir, r.Workspace) }

func readBackend(dir, dataDir, workspace string) Backend {
	var doc struct {
		Backend struct {
			Type   string
			Config attr.Value
		}
	}
	data, _ := os.ReadFile(filepath.Join(dataDir, "terraform.tfstate"))
	_ = json.Unmarshal(data, &doc) // without the file the backend is local, or the plan says to run init
	settings := doc.Backend.Config
	backend := Backend{Type: cmp.Or(doc.Backend.Type, "local"), Settings: concealCredentials(settings)}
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
		backend.StateFile = resolve(dir, cmp.Or(settings.Get("path").Text(), "terraform.tfstate"))
	default:
		backend.StateFile = filepath.Join(resolve(dir, cmp.Or(settings.Get("workspace_dir").Text(), "terraform.tfstate.d")), workspace, "terraform.tfstate")
	}
	return backend
}

// ErrRemoteRuns means that plans run on HCP Terraform or the like.
var ErrRemoteRuns = errors.New("this workspace runs its plans remotely, where tfrepair can neither save one nor see the providers' credentials. " +
	"What works: `tfrepair check --plan FILE` on the run's JSON plan, with --log for its output, and everything, repairs included, " +
	"once the workspace's execution mode is local")

// ranRemotely recognises a backend that refused to save the plan, or that
// saved only a bookmark.
func ranRemotely(backend Backend, plan *Plan) bool {
	if backend.Type != "cloud" && backend.Type != "remote" {
		return false
	}
	data, _ := os.ReadFile(plan.File)
	return isRemotePlan(data) || len(plan.Diagnostics.Errors().Mentioning("currently not supported")) > 0
}
