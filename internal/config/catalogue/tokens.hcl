# Resource types that hold an expiring credential. Only these are ever rotated.
# docs/configuration.md explains the arguments.

# Grafana

token "grafana_service_account_token" {
  secrets    = ["key"]
  expires_at = "expiration"
  lifetime   = "seconds_to_live"
  dead_if    = has_expired
  verified   = "ran"
}

token "grafana_service_account_rotating_token" {
  secrets    = ["key"]
  expires_at = "expiration"
  lifetime   = "seconds_to_live"
  dead_if    = has_expired
  verified   = "ran"
}

token "grafana_cloud_stack_service_account_token" {
  secrets     = ["key"]
  expires_at  = "expiration"
  time_format = "go"
  lifetime    = "seconds_to_live"
  dead_if     = has_expired
  verified    = "ran"
}

token "grafana_cloud_stack_service_account_rotating_token" {
  secrets     = ["key"]
  expires_at  = "expiration"
  time_format = "go"
  lifetime    = "seconds_to_live"
  dead_if     = has_expired
  verified    = "schema"
}

token "grafana_cloud_access_policy_token" {
  secrets    = ["token"]
  fixed_date = "expires_at"
  issued_at  = "created_at"
  verified   = "schema"
}

token "grafana_cloud_access_policy_rotating_token" {
  secrets    = ["token"]
  expires_at = "expires_at"
  lifetime   = "expire_after"
  verified   = "schema"
}

token "grafana_cloud_private_data_source_connect_network_token" {
  secrets    = ["token"]
  fixed_date = "expires_at"
  issued_at  = "created_at"
  verified   = "schema"
}

# Vault

token "vault_token" {
  secrets   = ["client_token"]
  issued_at = "lease_started"
  lifetime  = "lease_duration"
  verified  = "ran"
}

token "vault_approle_auth_backend_login" {
  secrets   = ["client_token"]
  issued_at = "lease_started"
  lifetime  = "lease_duration"
  verified  = "ran"
}

token "vault_approle_auth_backend_role_secret_id" {
  secrets  = ["secret_id"]
  lifetime = "ttl"
  verified = "ran"
}

token "vault_aws_auth_backend_login" {
  secrets   = ["client_token"]
  issued_at = "lease_start_time"
  lifetime  = "lease_duration"
  verified  = "schema"
}

# Certificates

token "vault_pki_secret_backend_cert" {
  secrets     = ["private_key", "certificate"]
  expires_at  = "expiration"
  fixed_date  = "not_after"
  time_format = "unix"
  lifetime    = "ttl"
  verified    = "ran"
}

token "vault_pki_secret_backend_sign" {
  secrets     = ["certificate"]
  expires_at  = "expiration"
  fixed_date  = "not_after"
  time_format = "unix"
  lifetime    = "ttl"
  verified    = "schema"
}

token "tls_self_signed_cert" {
  secrets    = ["cert_pem"]
  expires_at = "validity_end_time"
  issued_at  = "validity_start_time"
  verified   = "ran"
}

token "tls_locally_signed_cert" {
  secrets    = ["cert_pem"]
  expires_at = "validity_end_time"
  issued_at  = "validity_start_time"
  verified   = "schema"
}

token "acme_certificate" {
  secrets    = ["private_key_pem", "certificate_pem", "certificate_p12"]
  expires_at = "certificate_not_after"
  verified   = "docs"
}

# AWS

token "aws_grafana_workspace_service_account_token" {
  secrets    = ["key"]
  expires_at = "expires_at"
  lifetime   = "seconds_to_live"
  verified   = "schema"
}

token "aws_grafana_workspace_api_key" {
  secrets  = ["key"]
  lifetime = "seconds_to_live"
  verified = "schema"
}

token "aws_iam_service_specific_credential" {
  secrets       = ["service_credential_secret", "service_password"]
  expires_at    = "expiration_date"
  lifetime      = "credential_age_days"
  lifetime_unit = "days"
  verified      = "schema"
}

token "aws_appsync_api_key" {
  secrets          = ["key"]
  fixed_date       = "expires"
  extends_in_place = true
  verified         = "schema"
}

# Azure and Google

token "azuread_application_password" {
  secrets    = ["value"]
  fixed_date = "end_date"
  issued_at  = "start_date"
  verified   = "schema"
}

token "azuread_service_principal_password" {
  secrets    = ["value"]
  fixed_date = "end_date"
  issued_at  = "start_date"
  verified   = "schema"
}

token "google_service_account_key" {
  secrets    = ["private_key"]
  expires_at = "valid_before"
  issued_at  = "valid_after"
  verified   = "docs"
}

# GitLab

token "gitlab_personal_access_token" {
  secrets     = ["token"]
  fixed_date  = "expires_at"
  time_format = "date"
  dead_if     = active == false
  verified    = "schema"
}

token "gitlab_project_access_token" {
  secrets     = ["token"]
  fixed_date  = "expires_at"
  time_format = "date"
  dead_if     = active == false
  verified    = "schema"
}

token "gitlab_group_access_token" {
  secrets     = ["token"]
  fixed_date  = "expires_at"
  time_format = "date"
  dead_if     = active == false
  verified    = "schema"
}

token "gitlab_group_service_account_access_token" {
  secrets     = ["token"]
  fixed_date  = "expires_at"
  time_format = "date"
  dead_if     = active == false
  verified    = "docs"
}

token "gitlab_user_impersonation_token" {
  secrets     = ["token"]
  fixed_date  = "expires_at"
  time_format = "date"
  dead_if     = active == false
  verified    = "docs"
}

token "gitlab_project_deploy_token" {
  secrets    = ["token"]
  fixed_date = "expires_at"
  dead_if    = expired == true || revoked == true
  verified   = "docs"
}

token "gitlab_group_deploy_token" {
  secrets    = ["token"]
  fixed_date = "expires_at"
  dead_if    = expired == true || revoked == true
  verified   = "docs"
}

token "gitlab_deploy_token" {
  secrets    = ["token"]
  fixed_date = "expires_at"
  verified   = "schema"
}

# HCP Terraform, Consul and Nomad

token "tfe_team_token" {
  secrets    = ["token"]
  fixed_date = "expired_at"
  verified   = "docs"
}

token "tfe_organization_token" {
  secrets    = ["token"]
  fixed_date = "expired_at"
  verified   = "docs"
}

token "tfe_audit_trail_token" {
  secrets    = ["token"]
  fixed_date = "expired_at"
  verified   = "docs"
}

token "consul_acl_token" {
  secrets    = ["accessor_id", "id"]
  fixed_date = "expiration_time"
  verified   = "schema"
}

token "nomad_acl_token" {
  secrets    = ["secret_id"]
  expires_at = "expiration_time"
  lifetime   = "expiration_ttl"
  verified   = "docs"
}

# Other services

token "argocd_account_token" {
  secrets     = ["jwt"]
  expires_at  = "expires_at"
  issued_at   = "issued_at"
  time_format = "unix"
  verified    = "docs"
}

token "argocd_project_token" {
  secrets     = ["jwt"]
  expires_at  = "expires_at"
  issued_at   = "issued_at"
  time_format = "unix"
  verified    = "docs"
}

token "artifactory_scoped_token" {
  secrets     = ["access_token"]
  expires_at  = "expiry"
  time_format = "unix"
  lifetime    = "expires_in"
  verified    = "docs"
}

token "cloudflare_api_token" {
  secrets          = ["value"]
  fixed_date       = "expires_on"
  extends_in_place = true
  issued_at        = "issued_on"
  dead_if          = status == "expired"
  verified         = "docs"
}

token "cloudflare_zero_trust_access_service_token" {
  secrets    = ["client_secret"]
  expires_at = "expires_at"
  lifetime   = "duration"
  verified   = "docs"
}

token "databricks_token" {
  secrets     = ["token_value"]
  expires_at  = "expiry_time"
  issued_at   = "creation_time"
  time_format = "unix_ms"
  lifetime    = "lifetime_seconds"
  verified    = "docs"
}

token "databricks_obo_token" {
  secrets  = ["token_value"]
  lifetime = "lifetime_seconds"
  verified = "docs"
}

token "digitalocean_container_registry_docker_credentials" {
  secrets    = ["docker_credentials"]
  expires_at = "credential_expiration_time"
  lifetime   = "expiry_seconds"
  verified   = "docs"
}

token "rancher2_token" {
  secrets  = ["token", "secret_key"]
  lifetime = "ttl"
  dead_if  = expired
  verified = "schema"
}

token "rancher2_custom_user_token" {
  secrets  = ["token", "secret_key"]
  lifetime = "ttl"
  dead_if  = expired
  verified = "schema"
}

token "sonarqube_user_token" {
  secrets     = ["token"]
  fixed_date  = "expiration_date"
  time_format = "date"
  verified    = "docs"
}

# A single-use key becomes invalid when it is used. A new key would replace the resources that used the old
# key.
token "tailscale_tailnet_key" {
  secrets    = ["key"]
  expires_at = "expires_at"
  lifetime   = "expiry"
  dead_if    = invalid == true && reusable == true
  spent_if   = invalid == true && reusable != true
  verified   = "docs"
}

# Resources that have a token, but must not be replaced to renew it

token "databricks_mws_workspaces" {
  secrets       = ["token.0.token_value"]
  never_replace = "it is the whole workspace"
  verified      = "docs"
}

token "digitalocean_kubernetes_cluster" {
  secrets       = ["kube_config.0.token"]
  expires_at    = "kube_config.0.expires_at"
  never_replace = "it is the whole cluster"
  verified      = "docs"
}

token "rancher2_bootstrap" {
  secrets       = ["token"]
  lifetime      = "token_ttl"
  never_replace = "it sets up the Rancher server; set token_update to renew its token"
  verified      = "schema"
}
