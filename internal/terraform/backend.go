package terraform

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"tfrepair/internal/attr"
	"tfrepair/internal/backend"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/terraform/cliconfig"
)

// A Backend is where the state is kept, as init recorded it. It is plain data: use Snapshot.OpenBackend to
// query the backend.
type Backend struct {
	Type     string
	Settings attr.Value
	// StateFile is the workspace's state on the local backend, and "" on others.
	StateFile string
	// Encrypted is set if OpenTofu is configured to encrypt.
	Encrypted bool
	// ID identifies the location of this state, and stays the same when credentials change. It may hold a
	// secret: hash it before use.
	ID string
	// FormerID is the ID that earlier releases used, if that ID could contain a password.
	FormerID string
	// FromEnv distinguishes locations that have the same ID. It may also contain a secret.
	FromEnv string
}

// ReadBackend returns the backend that init recorded. Encrypted is left unset.
func ReadBackend(dir, dataDir, workspace string, env Env) Backend {
	var doc struct {
		Backend struct {
			Type   string
			Config attr.Value
		}
	}
	data, _ := os.ReadFile(filepath.Join(dataDir, "terraform.tfstate"))
	_ = json.Unmarshal(data, &doc) // without the file the backend is local, or the plan says to run init
	root := Root{Dir: dir, Workspace: workspace, Env: env}
	return root.BackendOf(cmp.Or(doc.Backend.Type, "local"), doc.Backend.Config)
}

// Place identifies the location of the root's state. The result may contain a secret.
func (s *Snapshot) Place() string { return placeOf(s.Backend.StateFile, s.Backend.ID, s.Workspace) }

// PlaceOf is Place for a backend that the root names, as a terraform_remote_state does.
func (r Root) PlaceOf(backendType string, settings attr.Value, workspace string) string {
	r.Workspace = workspace
	identity := r.Open(Backend{Type: backendType, Settings: settings}).Identity()
	return placeOf(identity.StateFile, identity.ID, workspace)
}

func placeOf(stateFile, id, workspace string) string {
	return cmp.Or(stateFile, id+" workspace="+workspace)
}

// OpenBackend returns a client for the root's backend. It sends no request.
func (s *Snapshot) OpenBackend() backend.Backend { return s.Open(s.Backend) }

// Open returns a client for the root's workspace in a backend. It sends no request.
func (r Root) Open(b Backend) backend.Backend {
	return backend.New(backend.Config{
		Type: b.Type, Settings: b.Settings, Dir: r.Dir, Workspace: r.Workspace, Getenv: r.Env.Get, Environ: r.Env,
		Engine:      r.Engine.forS3(),
		Credentials: cliconfig.Run{Dir: r.Dir, OpenTofu: r.Engine.IsOpenTofu(), Getenv: r.Env.Get}.Credentials,
	})
}

// S3Backend returns the backend's settings as the engine's s3 backend takes them.
func (s *Snapshot) S3Backend() awsapi.Backend {
	return awsapi.NewBackend(s.Backend.Settings, s.Workspace, s.Engine.forS3(), s.Env.Get)
}

// forS3 uses the same versions for both engines, since OpenTofu began at 1.6 and changed its default at 1.7
// too.
func (e Engine) forS3() awsapi.Engine {
	return awsapi.Engine{OpenTofu: e.IsOpenTofu(), LegacyByDefault: !e.AtLeast("1.7"), OldSDK: !e.AtLeast("1.6")}
}
