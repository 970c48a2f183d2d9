# Vault: the objects in an auth method. Mounts and audit devices are not in the catalogue, because other rules
# adopt them.

# Roles, users and groups

import_id "vault_approle_auth_backend_role" {
  ids           = ["auth/${backend}/role/${role_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_jwt_auth_backend_role" {
  also          = ["vault_kubernetes_auth_backend_role"]
  ids           = ["auth/${backend}/role/${role_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_alicloud_auth_backend_role" {
  also = [
    "vault_aws_auth_backend_role",
    "vault_azure_auth_backend_role",
    "vault_gcp_auth_backend_role",
  ]
  ids           = ["auth/${backend}/role/${role}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_oci_auth_backend_role" {
  ids           = ["auth/${backend}/role/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_cf_auth_backend_role" {
  ids           = ["auth/${mount}/roles/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_saml_auth_backend_role" {
  ids           = ["auth/${path}/role/${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_spiffe_auth_backend_role" {
  ids           = ["auth/${mount}/role/${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_token_auth_backend_role" {
  ids           = ["auth/token/roles/${role_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_github_team" {
  ids              = ["auth/${backend}/map/teams/${team}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_github_user" {
  ids              = ["auth/${backend}/map/users/${user}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_ldap_auth_backend_group" {
  ids           = ["auth/${backend}/groups/${groupname}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_ldap_auth_backend_user" {
  ids           = ["auth/${backend}/users/${username}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_okta_auth_backend_group" {
  ids           = ["${path}/${group_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

# Settings

import_id "vault_azure_auth_backend_config" {
  also          = ["vault_kubernetes_auth_backend_config"]
  ids           = ["auth/${backend}/config"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_cf_auth_backend_config" {
  also          = ["vault_spiffe_auth_backend_config"]
  ids           = ["auth/${mount}/config"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_aws_auth_backend_cert" {
  ids           = ["auth/${backend}/config/certificate/${cert_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_aws_auth_backend_client" {
  ids           = ["auth/${backend}/config/client"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_aws_auth_backend_config_identity" {
  ids              = ["auth/${backend}/config/identity"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_aws_auth_backend_identity_whitelist" {
  ids           = ["auth/${backend}/config/tidy/identity-whitelist"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_aws_auth_backend_roletag_blacklist" {
  ids           = ["auth/${backend}/config/tidy/roletag-blacklist"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_aws_auth_backend_sts_role" {
  ids           = ["auth/${backend}/config/sts/${account_id}"]
  verified      = "ran"
  second_create = "overwrites"
}

# An import needs the accessor, and would not bring back the token.
import_id "vault_token" {
  second_create = "duplicates"
}

# No importer

import_id "vault_cert_auth_backend_role" {
  also          = ["vault_okta_auth_backend_user", "vault_scep_auth_backend_role"]
  no_importer   = true
  second_create = "overwrites"
}

import_id "vault_approle_auth_backend_login" {
  also = [
    "vault_approle_auth_backend_role_secret_id",
    "vault_aws_auth_backend_login",
    "vault_aws_auth_backend_role_tag",
  ]
  no_importer   = true
  second_create = "duplicates"
}
