package terraform

import (
	"regexp"
	"strings"

	"tfrepair/internal/attr"
)

// unmarkedSecrets lists attributes that people keep secrets in, although the
// provider does not call them sensitive.
var unmarkedSecrets = map[string]attr.Path{
	"aws_cloudfrontkeyvaluestore_key":            {"value"},
	"aws_cloudfrontkeyvaluestore_keys_exclusive": {"resource_key_value_pair", "*", "value"},
}

func conceal(resourceType string, value attr.Value) attr.Value {
	if path, ok := unmarkedSecrets[resourceType]; ok {
		return value.WithSensitivePath(path...)
	}
	return value
}

// credentialName matches the provider arguments, backend settings and
// environment variables that hold credentials. Their schemas would say, but
// loading one costs more than the rest of a scan.
var credentialName = regexp.MustCompile(
	`(?i)(^|_)(token|secret|secret_id|password|passphrase|auth|jwt|credentials|conn_str|(secret|access|api|private|client|customer)_?key)$|^PGPASSWORD$`)

// concealCredentials marks the parts of a value that are named like credentials.
func concealCredentials(value attr.Value) attr.Value {
	for _, name := range value.Keys() {
		if part := value.Get(name); credentialName.MatchString(name) {
			value = value.With(name, part.AsSensitive())
		} else {
			value = value.With(name, concealCredentials(part))
		}
	}
	if value.Kind() != attr.KindList {
		return value
	}
	items := value.Items()
	for i, item := range items {
		items[i] = concealCredentials(item)
	}
	return attr.List(items...)
}

// Secrets returns, in clear, the credentials in the environment and in the
// backend settings that the user gave.
func (r *Root) Secrets() []string {
	var secrets []string
	for _, entry := range r.Env.with(r.BackendConfig...) {
		if name, value, _ := strings.Cut(entry, "="); credentialName.MatchString(name) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// Secrets returns, in clear, the sensitive values of the variables, the backend,
// the providers, the state and the plan.
func (s *Snapshot) Secrets() []string {
	secrets := s.Backend.Settings.Secrets()
	for name, variable := range s.Config.Root.Variables {
		if variable.Sensitive {
			secrets = append(secrets, s.variable(name).AsSensitive().Secrets()...)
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

// Secrets returns the plan's sensitive values, in clear.
func (p *Plan) Secrets() []string {
	var secrets []string
	for _, changes := range [][]*Change{p.Changes, p.Drift} {
		for _, change := range changes {
			secrets = append(secrets, change.Before().Secrets()...)
			if change.Action != NoOp {
				secrets = append(secrets, change.After().Secrets()...)
			}
		}
	}
	for addr, value := range p.refreshed {
		if p.changes[addr] == nil {
			secrets = append(secrets, value().Secrets()...)
		}
	}
	return secrets
}
