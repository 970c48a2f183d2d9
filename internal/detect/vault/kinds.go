package vault

import (
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/vaultapi"
)

// A kind is a resource type that creates a mount.
type kind struct {
	table vaultapi.Table
	// types are the Vault types that the resource manages. The first is also its default
	// path. If the list is empty, the resource's type argument decides both.
	types []string
	// pathIn names the argument that holds the path, if that is not "path".
	pathIn string

	// config is the endpoint to which the provider writes the mount's settings. That
	// is a second call, and its failure leaves the mount incomplete.
	config string
	// alsoWrites is a second endpoint that must be written, even with no data.
	alsoWrites string
	// needsConfig is set if the provider cannot import a mount that has no config. The provider
	// then reports the mount as missing, fails, panics or plans to replace it.
	needsConfig bool
	// writeOnly is set if Vault never shows the config.
	writeOnly bool
	// requires names an argument that must be set. Without it, writing the config has effects outside Vault.
	requires string
	// encode turns planned values into what the config endpoint takes.
	encode func(attr.Value) attr.Value

	// forceNew are the arguments that force a replacement in early providers.
	forceNew []forceNewArgument
}

// A forceNewArgument is an argument that cannot change in place before some provider version.
type forceNewArgument struct {
	argument string
	before   string
	// unread is set if an import leaves the argument out of the state, so that any configured value differs.
	unread bool
}

var fixedDescription = []forceNewArgument{{argument: "description", before: "3.8.0"}}

var kinds = map[string]kind{
	"vault_auth_backend": {
		table: vaultapi.Auth, forceNew: []forceNewArgument{{argument: "description", before: "3.6.0"}},
	},
	"vault_gcp_auth_backend":    {table: vaultapi.Auth, types: []string{"gcp"}, config: "config", encode: encodeGCP},
	"vault_github_auth_backend": {table: vaultapi.Auth, types: []string{"github"}, config: "config", needsConfig: true},
	"vault_jwt_auth_backend": {
		table: vaultapi.Auth, types: []string{"jwt", "oidc"}, config: "config", needsConfig: true, encode: encodeJWT,
		forceNew: []forceNewArgument{{"description", "3.8.0", true}},
	},
	"vault_ldap_auth_backend": {table: vaultapi.Auth, types: []string{"ldap"}, config: "config"},
	"vault_oci_auth_backend":  {table: vaultapi.Auth, types: []string{"oci"}, config: "config", needsConfig: true},
	"vault_okta_auth_backend": {
		table: vaultapi.Auth, types: []string{"okta"}, config: "config", needsConfig: true, forceNew: fixedDescription,
	},
	"vault_saml_auth_backend": {table: vaultapi.Auth, types: []string{"saml"}},

	"vault_mount": {table: vaultapi.Engines},
	"vault_ad_secret_backend": {
		table: vaultapi.Engines, types: []string{"ad"}, pathIn: "backend", config: "config", needsConfig: true,
	},
	"vault_aws_secret_backend": {
		table: vaultapi.Engines, types: []string{"aws"}, config: "config/root", forceNew: fixedDescription,
	},
	"vault_azure_secret_backend": {
		table: vaultapi.Engines, types: []string{"azure"}, config: "config", needsConfig: true,
	},
	"vault_consul_secret_backend": {
		// Given no token, Vault bootstraps the ACL system of the Consul cluster.
		table: vaultapi.Engines, types: []string{"consul"}, config: "config/access",
		needsConfig: true, requires: "token", forceNew: fixedDescription,
	},
	"vault_database_secrets_mount": {table: vaultapi.Engines, types: []string{"database"}},
	"vault_gcp_secret_backend": {
		table: vaultapi.Engines, types: []string{"gcp"}, config: "config",
		needsConfig: true, forceNew: fixedDescription,
	},
	"vault_gcpkms_secret_backend": {table: vaultapi.Engines, types: []string{"gcpkms"}},
	"vault_kmip_secret_backend":   {table: vaultapi.Engines, types: []string{"kmip"}},
	"vault_kubernetes_secret_backend": {
		table: vaultapi.Engines, types: []string{"kubernetes"}, config: "config", needsConfig: true,
	},
	"vault_ldap_secret_backend": {
		table: vaultapi.Engines, types: []string{"ldap", "openldap"}, config: "config", needsConfig: true,
	},
	"vault_nomad_secret_backend": {
		table: vaultapi.Engines, types: []string{"nomad"}, pathIn: "backend",
		config: "config/access", needsConfig: true, alsoWrites: "config/lease",
	},
	"vault_rabbitmq_secret_backend": {
		table: vaultapi.Engines, types: []string{"rabbitmq"}, config: "config/connection", writeOnly: true,
		forceNew: append([]forceNewArgument{
			{"connection_uri", "3.8.0", true}, {"username", "3.8.0", true},
			{"password", "3.8.0", true}, {"verify_connection", "3.8.0", true},
		}, fixedDescription...),
	},
	"vault_terraform_cloud_secret_backend": {
		table: vaultapi.Engines, types: []string{"terraform"}, pathIn: "backend",
		config: "config", needsConfig: true, forceNew: fixedDescription,
	},

	"vault_audit": {table: vaultapi.Audit},
}

// plainKinds are the resource types that can manage any mount of their table.
var plainKinds = map[vaultapi.Table]string{
	vaultapi.Auth: "vault_auth_backend", vaultapi.Engines: "vault_mount", vaultapi.Audit: "vault_audit",
}

func (k kind) pathArgument() string {
	if k.pathIn != "" {
		return k.pathIn
	}
	return "path"
}

// importID returns a mount's path as the values spell it, with any extra slashes. The state keeps
// the ID's spelling, and another spelling would plan a move that Vault refuses.
func (k kind) importID(values attr.Value, m vaultapi.Mount) string {
	if spelled := values.Get(k.pathArgument()).Text(); vaultapi.CleanPath(spelled) == m.Path {
		return spelled
	}
	return m.Path
}

// vaultTypes returns the types of live mount that a resource with these values can
// manage, or nil if the type is known only after apply.
func (k kind) vaultTypes(values attr.Value) []string {
	switch named := values.Get("type"); {
	case named.IsUnknown():
		return nil
	case kvAliases[named.Text()] != 0:
		return []string{"kv"}
	case named.Text() != "":
		return []string{named.Text()}
	case slices.Contains(k.types, "oidc"):
		return k.types[:1] // the default of its type argument
	}
	return k.types
}

// kvAliases are the types that Vault accepts, and then reports as "kv" with a version.
var kvAliases = map[string]int{"kv-v1": 1, "kv-v2": 2}

// encodeJWT restores the types that provider_config, a map of strings, has lost.
func encodeJWT(values attr.Value) attr.Value {
	settings := values.Get("provider_config")
	if settings.IsEmpty() || settings.HasUnknown() {
		return values
	}
	for _, name := range []string{"fetch_groups", "fetch_user_info", "groups_recurse_max_depth"} {
		if typed, err := attr.Parse([]byte(settings.Get(name).Text())); err == nil {
			settings = settings.With(name, typed)
		}
	}
	return values.With("provider_config", settings)
}

// encodeGCP turns the custom_endpoint block into the map that Vault takes.
func encodeGCP(values attr.Value) attr.Value {
	return values.With("custom_endpoint", withoutEmptyFields(values.Get("custom_endpoint", "0")))
}

func withoutEmptyFields(object attr.Value) attr.Value {
	kept := map[string]attr.Value{}
	for _, name := range object.Keys() {
		if field := object.Get(name); !field.IsEmpty() {
			kept[name] = field
		}
	}
	return attr.Object(kept)
}
