package credential

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/words"
)

// withoutLogin are the providers that have no login. Their resources call no service, or each has separate credentials.
var withoutLogin = []string{"", "terraform", "http", "external", "null", "local", "tls", "archive"}

// refusedLogin judges the login of a provider whose service tfrepair cannot ask. It relies on the
// plan's errors. Other rules report a credential that comes from a resource.
func (s *credentialIndex) refusedLogin(p *provider) loginFault {
	if !slices.ContainsFunc(p.errors, detect.RefusesLogin) || slices.Contains(withoutLogin, p.address.Type) ||
		len(s.read(p)) > 0 || len(p.credentials) > 0 || len(s.suppliedTo(p)) > 0 ||
		len(s.AwaitedSettings(p.address)) > 0 {
		return loginFault{}
	}
	fault := loginFault{
		severity: detect.Error, title: "Login refused",
		problem: fmt.Sprintf("the login of provider %s is refused", p.address),
		advice: "Log in again, or give the provider a working credential. A service also refuses a valid credential " +
			"that is meant for another service, so check the provider's address too. Leave the state as it is.",
	}
	if sources := s.loginSources(p); len(sources) > 0 {
		fault.said = "its credentials may come from " + words.And(sources)
	}
	return fault
}

// loginSources names the settings and the variables that can hold a provider's login, and never their values.
func (s *credentialIndex) loginSources(p *provider) []string {
	var sources []string
	block := s.Provider(p.address)
	for _, name := range loginSettings(block.Settings) {
		source := fmt.Sprintf("%s in the block at %s", name, block.Location)
		inputs := lists.Where(s.ProviderInputs(p.address), func(input eval.Need) bool {
			return input.Argument.Overlaps(strings.Split(name, ".")[:1])
		})
		if len(inputs) > 0 {
			source += " (which takes it from " + words.Few(lists.Map(inputs, eval.Need.Subject), 3) + ")"
		}
		sources = append(sources, source)
	}
	prefix := strings.ToUpper(strings.ReplaceAll(p.address.Type, "-", "_")) + "_"
	switch p.address.Type {
	case "kubernetes", "helm", "kubectl":
		prefix = "KUBE_"
	case "postgresql":
		prefix = "PG"
	case "azurerm", "azuread":
		prefix = "ARM_"
	}
	for _, entry := range s.Env {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, prefix) && holdsLogin(name) && s.Getenv(name) != "" {
			addOnce(&sources, "the variable "+name)
		}
	}
	slices.Sort(sources)
	return sources
}

// loginSettings names the settings that can hold a login, including the nested settings of the Helm provider.
func loginSettings(settings attr.Value) []string {
	var names []string
	for _, name := range settings.Keys() {
		switch value := settings.Get(name); {
		case value.IsEmpty():
		case holdsLogin(name):
			names = append(names, name)
		default:
			for _, nested := range append(value.Items(), value) {
				for _, inner := range nested.Keys() {
					if holdsLogin(inner) && !nested.Get(inner).IsEmpty() {
						addOnce(&names, name+"."+inner)
					}
				}
			}
		}
	}
	return names
}

// holdsLogin reports whether a setting's name suggests a credential, a kubeconfig or a login command.
func holdsLogin(name string) bool {
	return secret.IsCredentialName(name) || name == "exec" || strings.Contains(strings.ToLower(name), "config_path")
}
