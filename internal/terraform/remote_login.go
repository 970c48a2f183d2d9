package terraform

import (
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A login describes how a provider logs in without a file and without its machine's identity.
type login struct {
	// prefix starts the names of the provider's environment variables.
	prefix string
	// parts are all needed. Each part lists the settings and environment variables that can supply it.
	parts [][]string
}

var kubeLogin = login{"KUBE_", [][]string{
	{"host", "KUBE_HOST"}, {"token", "client_key", "KUBE_TOKEN", "KUBE_CLIENT_KEY_DATA"},
}}

var logins = map[string]login{
	"vault":      {"VAULT_", [][]string{{"address", "VAULT_ADDR"}, {"token", "VAULT_TOKEN"}}},
	"aws":        {"AWS_", [][]string{{"access_key", "AWS_ACCESS_KEY_ID"}, {"secret_key", "AWS_SECRET_ACCESS_KEY"}}},
	"kubernetes": kubeLogin, "helm": kubeLogin,
}

// ofTheMachine lists the prefixes of the settings that take a login from a file or a program.
var ofTheMachine = []string{"auth_login", "profile", "config_path", "exec", "KUBE_CONFIG_PATH"}

// LoginElsewhere returns ErrLoginElsewhere if a remote run's provider has credentials that cannot be read here.
// This machine's credentials may be for another server or account, so tfrepair never uses them instead.
func (s *Snapshot) LoginElsewhere(addr addrs.ProviderConfig) error {
	if s.Remote == nil || s.holdsLogin(addr) {
		return nil
	}
	return ErrLoginElsewhere.Errorf("the providers log in with credentials that only the runs of %s have",
		s.Remote.Name)
}

func (s *Snapshot) holdsLogin(addr addrs.ProviderConfig) bool {
	wanted, known := logins[addr.Type]
	settings := s.Provider(addr).Settings
	// An admin's saved plan gives a sensitive variable's value, but only the workspace's runs may use that
	// value.
	hidden := lists.Set(s.hiddenVariables())
	isHidden := func(value string) bool { return hidden[value] }
	if !known || settings.HasUnknown() || slices.ContainsFunc(settings.Strings(), isHidden) {
		return false
	}
	if addr.Type == "helm" {
		settings = append(settings.Get("kubernetes").Items(), settings.Get("kubernetes"))[0]
	}
	given := lists.Where(settings.Keys(), func(name string) bool { return !settings.Get(name).IsEmpty() })
	for _, entry := range s.Remote.Env {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, wanted.prefix) {
			if value == "" {
				return false // it is sensitive
			}
			given = append(given, name)
		}
	}
	isLocal := func(name string) bool {
		return slices.ContainsFunc(ofTheMachine, func(start string) bool { return strings.HasPrefix(name, start) })
	}
	lacking := func(part []string) bool {
		return !slices.ContainsFunc(part, func(name string) bool { return slices.Contains(given, name) })
	}
	return !slices.ContainsFunc(given, isLocal) && !slices.ContainsFunc(wanted.parts, lacking)
}
