package fix

import (
	"cmp"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A Vault is the server that a provider configuration connects to.
type Vault struct {
	Provider  addrs.ProviderConfig
	Namespace string // the resource's namespace, relative to the provider's
	// FullNamespace includes the provider's namespace, which the vault command needs. It is set only in a step.
	FullNamespace string
}

// Command returns a line that runs the vault command against the server.
func (v Vault) Command(verb string, args ...string) string {
	words := strings.Fields("vault " + verb)
	if namespace := cmp.Or(v.FullNamespace, v.Namespace); namespace != "" {
		words = append(words, "-namespace="+namespace)
	}
	return Shell(append(words, args...)...)
}

// SplitMountPath splits a full mount path into its table and the path within it.
func SplitMountPath(path string) (vaultapi.Table, string) {
	if rest, ok := strings.CutPrefix(path, "auth/"); ok {
		return vaultapi.Auth, rest
	}
	return vaultapi.Engines, path
}

func cliNoun(table vaultapi.Table) string {
	if table == vaultapi.Auth {
		return "auth"
	}
	return "secrets"
}

// VaultWrite writes the config of a mount. Vault cannot delete a config, so this step cannot be undone. A later Import
// can be planned only after this step has run.
type VaultWrite struct {
	Root
	Vault
	Path string
	Data attr.Value // an object, with its secrets marked
}

// Commands implements Step.
func (s VaultWrite) Commands(terraform.Engine) []string {
	args := []string{s.Path}
	for _, name := range s.Data.Keys() {
		value := s.Data.Get(name)
		if value.Kind() == attr.KindString && !value.IsSensitive() {
			args = append(args, name+"="+value.Text())
		} else {
			args = append(args, name+"="+value.String())
		}
	}
	return []string{s.Command("write", args...)}
}

// VaultMove moves a mount with its data and its accessor. Vault revokes the mount's leases.
type VaultMove struct {
	Root
	Vault
	From, To string // full paths: the path of an auth mount begins with "auth/"
	Accessor string
}

// Commands implements Step.
func (s VaultMove) Commands(terraform.Engine) []string {
	table, _ := SplitMountPath(s.From)
	return []string{s.Command(cliNoun(table)+" move", s.From, s.To)}
}

// VaultDisable deletes a mount, provided that it is empty.
type VaultDisable struct {
	Root
	Vault
	Path     string // a full path: the path of an auth mount begins with "auth/"
	Accessor string
}

// Commands implements Step.
func (s VaultDisable) Commands(terraform.Engine) []string {
	table, path := SplitMountPath(s.Path)
	return []string{s.Command(cliNoun(table)+" disable", path)}
}
