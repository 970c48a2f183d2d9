package terraform

import (
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/backend"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/tfconfig"
)

// DeclaredBackend returns the backend that init would record now: the root's block, with the settings of
// BackendConfig applied on top. A setting that cannot be evaluated is unknown.
func (s *Snapshot) DeclaredBackend() Backend {
	kind, settings := "local", s.BackendBlock().Settings
	if block := s.Config.Root.Backend; block.Type != "" {
		kind = block.Type
	}
	for _, given := range s.BackendConfig {
		var more attr.Value
		if name, value, ok := strings.Cut(given, "="); ok {
			more = attr.Object(map[string]attr.Value{name: settingOf(value)})
		} else {
			more = tfconfig.BackendConfigFile(s.Dir, given)
		}
		for _, name := range more.Keys() {
			settings = settings.With(name, more.Get(name))
		}
	}
	return s.BackendOf(kind, settings)
}

// settingOf reads a value of -backend-config, which is plain text unless it is a list or an object.
func settingOf(text string) attr.Value {
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return tfconfig.Literals([]byte("value = " + text + "\n")).Get("value")
	}
	return attr.String(text)
}

// BackendOf describes the location of the root's workspace in a backend with the given type and settings.
func (r Root) BackendOf(kind string, settings attr.Value) Backend {
	config := backend.Config{Type: kind, Settings: settings, Dir: r.Dir, Workspace: r.Workspace, Getenv: r.Env.Get}
	identity := backend.New(config).Identity()
	return Backend{
		Type: kind, Settings: secret.ConcealCredentials(settings), StateFile: identity.StateFile,
		ID: identity.ID, FormerID: identity.FormerID, FromEnv: identity.FromEnv,
	}
}
