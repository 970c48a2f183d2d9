package terraform

import (
	"slices"
	"strings"

	"tfrepair/internal/secret"
)

// An Env is an environment as NAME=value entries, where the last entry for a name wins.
type Env []string

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Lookup also reports whether the variable is set.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// Secrets returns the values of the variables that are named like a credential.
func (e Env) Secrets() []string {
	var secrets []string
	for _, entry := range e {
		if name, value, _ := strings.Cut(entry, "="); secret.IsCredentialName(name) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// With returns a copy that also has the entries.
func (e Env) With(entries ...string) Env { return slices.Concat(e, entries) }

// Without returns a copy that lacks the entries with any of the prefixes.
func (e Env) Without(prefixes ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}
