package terraform

// Secrets returns, in clear, the sensitive values of the variables, the backend,
// the providers, the state and the plan.
func (s *Snapshot) Secrets() []string {
	secrets := s.Backend.Settings.Secrets()
	for name, variable := range s.Config.Root.Variables {
		if variable.Sensitive {
			secrets = append(secrets, s.Variable(name).AsSensitive().Secrets()...)
		}
	}
	for _, provider := range s.Providers() {
		secrets = append(secrets, s.Provider(provider).Settings.Secrets()...)
	}
	for _, object := range s.State.Objects {
		secrets = append(secrets, object.Attributes().Secrets()...)
	}
	return append(secrets, s.Plan.Secrets()...)
}
