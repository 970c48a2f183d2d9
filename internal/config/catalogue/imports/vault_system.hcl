# Vault: policies, identity and the rest of sys/.

import_id "vault_policy" {
  ids              = ["${name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_password_policy" {
  also          = ["vault_quota_rate_limit"]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_egp_policy" {
  also = [
    "vault_mfa_duo",
    "vault_mfa_okta",
    "vault_mfa_pingid",
    "vault_mfa_totp",
    "vault_quota_lease_count",
    "vault_raft_snapshot_agent_config",
    "vault_rgp_policy",
    "vault_rotation_policy",
  ]
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_namespace" {
  ids      = ["${path}"]
  verified = "docs"
}

import_id "vault_plugin" {
  ids           = [join("/", compact([type, try("version/${version}", ""), "name", name]))]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_plugin_pinned_version" {
  ids           = ["${type}/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_plugin_runtime" {
  ids           = ["${type}/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

# Vault assigns the message's ID.
import_id "vault_config_ui_custom_message" {
  second_create = "duplicates"
}

# Settings that exist once on each server

import_id "vault_quota_config" {
  ids              = ["sys/quotas/config"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_sys_config_cors" {
  ids              = ["sys/config/cors"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_raft_autopilot" {
  ids              = ["sys/storage/raft/autopilot/configuration"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_secrets_sync_config" {
  ids              = ["global_config"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

# The import takes every managed key of the server, whoever made it.
import_id "vault_managed_keys" {
  ids              = ["default"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "fails"
}

# Secrets sync

import_id "vault_secrets_sync_aws_destination" {
  also = [
    "vault_secrets_sync_azure_destination",
    "vault_secrets_sync_gcp_destination",
    "vault_secrets_sync_gh_destination",
    "vault_secrets_sync_github_apps",
    "vault_secrets_sync_vercel_destination",
  ]
  ids      = ["${name}"]
  verified = "docs"
}

import_id "vault_secrets_sync_association" {
  ids      = ["${type}/dest/${name}/mount/${mount}/secret/${secret_name}"]
  verified = "docs"
}

# Identity

import_id "vault_identity_entity" {
  look_up       = { entity_name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_identity_group" {
  look_up       = { group_name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_identity_mfa_login_enforcement" {
  also          = ["vault_identity_oidc_key", "vault_identity_oidc_role"]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

# Vault assigns the IDs of these two kinds. Duo, Okta and PingID methods have no look-up, because they have no name and
# Vault hides their keys, so the method of another team would look the same.
import_id "vault_identity_mfa_duo" {
  also          = ["vault_identity_mfa_okta", "vault_identity_mfa_pingid", "vault_identity_mfa_totp"]
  second_create = "duplicates"
}

import_id "vault_identity_entity_alias" {
  also          = ["vault_identity_group_alias"]
  second_create = "fails"
}

# The provider's page gives the bare name, which its importer reads as a path.
import_id "vault_identity_oidc_scope" {
  ids           = ["identity/oidc/scope/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

# No importer

import_id "vault_audit_request_header" {
  also = [
    "vault_identity_entity_policies",
    "vault_identity_group_member_entity_ids",
    "vault_identity_group_member_group_ids",
    "vault_identity_group_policies",
    "vault_identity_oidc",
    "vault_identity_oidc_assignment",
    "vault_identity_oidc_client",
    "vault_identity_oidc_provider",
  ]
  no_importer   = true
  second_create = "overwrites"
}

import_id "vault_identity_oidc_key_allowed_client_id" {
  no_importer   = true
  second_create = "takes_over"
}
