package terraform

import (
	"maps"
	"slices"

	"tfrepair/internal/secret"
)

// Secrets returns the unmasked sensitive values of the variables, the backend, the providers and their mirrors,
// the state and the plan.
func (s *Snapshot) Secrets() []string {
	secrets := append(s.Backend.Settings.Secrets(), s.DeclaredBackend().Settings.Secrets()...)
	for name, variable := range s.Config.Root.Variables {
		if variable.Sensitive {
			secrets = append(secrets, s.Variable(name).AsSensitive().Secrets()...)
		}
	}
	for _, provider := range s.Providers() {
		secrets = append(secrets, s.Provider(provider).Settings.Secrets()...)
	}
	methods, _ := s.CLIConfig().Methods() // a file that cannot be read is not quoted either
	for _, method := range methods {
		if password := method.Password(); password != "" {
			secrets = append(secrets, password)
		}
	}
	for _, object := range s.State.Objects {
		secrets = append(secrets, object.Secrets()...)
	}
	if s.Remote != nil {
		secrets = slices.Concat(secrets, s.hiddenVariables(), s.Remote.Env.Secrets())
	}
	return append(secrets, s.Plan.Secrets()...)
}

// Public returns the names that reports and commands must be able to show unmasked.
func (s *Snapshot) Public() secret.Public {
	types, names := map[string]bool{}, map[string]bool{s.Dir: true, s.Workspace: true}
	for _, object := range s.State.Objects {
		types[object.Address.Type] = true
	}
	for _, change := range s.Plan.Changes {
		types[change.Address.Type] = true
	}
	for _, module := range s.Config.Modules {
		for addr, resource := range module.Resources {
			types[addr.Type], names[resource.Location.File] = true, true
		}
	}
	return secret.Public{ResourceTypes: slices.Collect(maps.Keys(types)), Names: slices.Collect(maps.Keys(names))}
}
