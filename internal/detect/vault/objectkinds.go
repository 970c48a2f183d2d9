package vault

import (
	"strings"

	"tfrepair/internal/service/vaultapi"
)

// An objectKind is a resource type whose create is a plain write: if the object
// is there already, it is overwritten or the apply fails.
type objectKind struct {
	noun  string
	table vaultapi.Table
	// mountIn is the argument that names the mount. mount is the path that the provider uses without it.
	mount, mountIn string
	// folder is the path that lists the objects, and nameIn is the argument that names one. A
	// kind with no nameIn is a config endpoint, and folder is then its path.
	folder, nameIn string
	id             importID
	// unread are the arguments that force a replacement and that import leaves out.
	unread []string
	// misread reports whether a plain import from that mount gives an entry which the next apply would replace.
	// resource-orphaned then writes a correct entry.
	misread func(mount string) bool
	// refuses is set if a second create fails. adds is set if a second create adds another object.
	refuses, adds bool
}

// An importID is the form of a resource type's import ID.
type importID int

const (
	byPath         importID = iota // the object's path
	byName                         // its name
	byMount                        // the mount's path
	byMountAndName                 // MOUNT/NAME
	byLiveID                       // the ID that Vault gave it
	noImport
)

func inAuth(noun, mount, folder, nameIn string) objectKind {
	return objectKind{
		noun: noun, table: vaultapi.Auth, mount: mount, mountIn: "backend", folder: folder, nameIn: nameIn,
	}
}

func inEngine(noun, mount, folder, nameIn string) objectKind {
	return objectKind{
		noun: noun, table: vaultapi.Engines, mount: mount, mountIn: "backend", folder: folder, nameIn: nameIn,
	}
}

// under gives the argument that names the mount, where it is not "backend".
func (k objectKind) under(argument string) objectKind {
	k.mountIn = argument
	return k
}

func (k objectKind) imported(id importID, unread ...string) objectKind {
	k.id, k.unread = id, unread
	return k
}

func (k objectKind) misreadIf(misread func(mount string) bool) objectKind {
	k.misread = misread
	return k
}

func inAnyMount(string) bool { return true }

// endsLikeConfig is true for "kv-demo", which the provider imports as "kv-dem".
func endsLikeConfig(mount string) bool { return strings.TrimRight(mount, "/config") != mount }

func (k objectKind) refusing() objectKind {
	k.refuses = true
	return k
}

// isBuiltIn reports whether the kind lives in a mount that every server has.
func (k objectKind) isBuiltIn() bool { return k.mountIn == "" && k.mount != "" }

var issuer = objectKind{
	noun: "issuer", table: vaultapi.Engines, mountIn: "backend", folder: "issuers", id: noImport, adds: true,
}

var objectKinds = map[string]objectKind{
	"vault_policy": inEngine("policy", "sys", "policies/acl", "name").under("").imported(byName),
	"vault_password_policy": inEngine("password policy", "sys", "policies/password", "name").
		under("").imported(byName),
	"vault_identity_entity": inEngine("entity", "identity", "entity/name", "name").
		under("").imported(byLiveID).refusing(),
	"vault_identity_group": inEngine("group", "identity", "group/name", "name").
		under("").imported(byLiveID).refusing(),
	"vault_token_auth_backend_role": inAuth("role", "token", "roles", "role_name").under(""),

	// These two have one path argument, which is split by the mount table.
	"vault_kv_secret":            inEngine("secret", "", "", "path").under(""),
	"vault_generic_secret":       inEngine("secret", "", "", "path").under("").imported(byMountAndName),
	"vault_kv_secret_v2":         inEngine("secret", "", "data", "name").under("mount"),
	"vault_kv_secret_backend_v2": inEngine("config", "", "config", "").under("mount").misreadIf(endsLikeConfig),

	"vault_alicloud_auth_backend_role":     inAuth("role", "alicloud", "role", "role"),
	"vault_approle_auth_backend_role":      inAuth("role", "approle", "role", "role_name").refusing(),
	"vault_aws_auth_backend_client":        inAuth("config", "aws", "config/client", ""),
	"vault_aws_auth_backend_role":          inAuth("role", "aws", "role", "role"),
	"vault_aws_auth_backend_sts_role":      inAuth("STS role", "aws", "config/sts", "account_id"),
	"vault_azure_auth_backend_config":      inAuth("config", "azure", "config", ""),
	"vault_azure_auth_backend_role":        inAuth("role", "azure", "role", "role"),
	"vault_cert_auth_backend_role":         inAuth("role", "cert", "certs", "name").imported(noImport),
	"vault_cf_auth_backend_config":         inAuth("config", "", "config", "").under("mount"),
	"vault_cf_auth_backend_role":           inAuth("role", "", "roles", "name").under("mount"),
	"vault_gcp_auth_backend_role":          inAuth("role", "gcp", "role", "role"),
	"vault_github_team":                    inAuth("team", "github", "map/teams", "team"),
	"vault_github_user":                    inAuth("user", "github", "map/users", "user"),
	"vault_jwt_auth_backend_role":          inAuth("role", "jwt", "role", "role_name"),
	"vault_kubernetes_auth_backend_config": inAuth("config", "kubernetes", "config", ""),
	"vault_kubernetes_auth_backend_role":   inAuth("role", "kubernetes", "role", "role_name"),
	"vault_ldap_auth_backend_group":        inAuth("group", "ldap", "groups", "groupname"),
	"vault_ldap_auth_backend_user":         inAuth("user", "ldap", "users", "username"),
	"vault_oci_auth_backend_role":          inAuth("role", "oci", "role", "name"),
	"vault_okta_auth_backend_group": inAuth("group", "", "groups", "group_name").
		under("path").imported(byMountAndName),
	"vault_okta_auth_backend_user": inAuth("user", "", "users", "username").under("path").imported(noImport),
	"vault_saml_auth_backend_role": inAuth("role", "", "role", "name").under("path"),

	"vault_ad_secret_library":                   inEngine("service account set", "", "library", "name"),
	"vault_ad_secret_role":                      inEngine("role", "", "roles", "role"),
	"vault_alicloud_secret_backend":             inEngine("config", "", "config", "").under("mount").imported(byMount),
	"vault_alicloud_secret_backend_role":        inEngine("role", "", "role", "name").under("mount"),
	"vault_aws_secret_backend_role":             inEngine("role", "", "roles", "name"),
	"vault_aws_secret_backend_static_role":      inEngine("static role", "aws", "static-roles", "name"),
	"vault_azure_secret_backend_role":           inEngine("role", "azure", "roles", "role"),
	"vault_consul_secret_backend_role":          inEngine("role", "", "roles", "name"),
	"vault_database_secret_backend_connection":  inEngine("connection", "", "config", "name"),
	"vault_database_secret_backend_role":        inEngine("role", "", "roles", "name"),
	"vault_database_secret_backend_static_role": inEngine("static role", "", "static-roles", "name"),
	"vault_gcp_secret_impersonated_account": inEngine("impersonated account", "",
		"impersonated-account", "impersonated_account"),
	"vault_gcp_secret_roleset":             inEngine("roleset", "", "roleset", "roleset"),
	"vault_gcp_secret_static_account":      inEngine("static account", "", "static-account", "static_account"),
	"vault_kubernetes_secret_backend_role": inEngine("role", "", "roles", "name"),
	"vault_ldap_secret_backend_dynamic_role": inEngine("role", "ldap", "role", "role_name").under("mount").
		misreadIf(inAnyMount),
	"vault_ldap_secret_backend_library_set": inEngine("service account set", "ldap", "library", "name").under("mount"),
	"vault_ldap_secret_backend_static_role": inEngine("static role", "ldap", "static-role", "role_name").
		under("mount"),
	"vault_mongodbatlas_secret_role":       inEngine("role", "", "roles", "name").under("mount"),
	"vault_nomad_secret_role":              inEngine("role", "", "role", "role"),
	"vault_pki_secret_backend_config_urls": inEngine("config", "", "config/urls", ""),
	"vault_pki_secret_backend_root_cert":   issuer,
	"vault_pki_secret_backend_role":        inEngine("role", "", "roles", "name"),
	"vault_rabbitmq_secret_backend_role":   inEngine("role", "", "roles", "name"),
	"vault_ssh_secret_backend_ca": inEngine("CA key", "ssh", "config/ca", "").refusing().
		imported(byMount, "generate_signing_key", "key_type", "key_bits", "private_key"),
	"vault_ssh_secret_backend_role":     inEngine("role", "", "roles", "name"),
	"vault_terraform_cloud_secret_role": inEngine("role", "", "role", "name"),
	"vault_transit_secret_backend_key":  inEngine("key", "", "keys", "name"),
}
