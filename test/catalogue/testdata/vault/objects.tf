# One object of each type that a Vault without a licence can hold, and for which it calls no cloud. An argument
# that names the mount is left out wherever the provider has a default.

# Auth methods

resource "vault_alicloud_auth_backend_role" "it" {
  role = "app"
  arn  = "acs:ram::123456:role/app"
}
resource "vault_approle_auth_backend_role" "it" {
  role_name = "app"
  token_ttl = 600
}
resource "vault_approle_auth_backend_role_secret_id" "it" {
  role_name = vault_approle_auth_backend_role.it.role_name
}
resource "vault_approle_auth_backend_login" "it" {
  role_id   = vault_approle_auth_backend_role.it.role_id
  secret_id = vault_approle_auth_backend_role_secret_id.it.secret_id
}
# The provider reads the certificate back without base64's padding, so its length must need none.
resource "vault_aws_auth_backend_cert" "it" {
  cert_name       = "app"
  aws_public_cert = base64encode("${substr("\n\n", 0, (3 - length(tls_self_signed_cert.ca.cert_pem) % 3) % 3)}${tls_self_signed_cert.ca.cert_pem}")
}
resource "vault_aws_auth_backend_client" "it" {
  sts_region   = "eu-west-1"
  sts_endpoint = "http://127.0.0.1:1"
}
resource "vault_aws_auth_backend_config_identity" "it" {
  iam_alias = "full_arn"
}
resource "vault_aws_auth_backend_identity_whitelist" "it" {
  safety_buffer = 600
}
resource "vault_aws_auth_backend_role" "it" {
  role              = "app"
  auth_type         = "ec2"
  bound_account_ids = ["123456789012"]
  role_tag          = "VaultRole"
}
resource "vault_aws_auth_backend_role_tag" "it" {
  role = vault_aws_auth_backend_role.it.role
}
resource "vault_aws_auth_backend_roletag_blacklist" "it" {
  backend       = "aws"
  safety_buffer = 600
}
resource "vault_aws_auth_backend_sts_role" "it" {
  account_id = "123456789012"
  sts_role   = "arn:aws:iam::123456789012:role/vault"
}
resource "vault_azure_auth_backend_config" "it" {
  tenant_id = "tenant"
  resource  = "https://vault.example.test"
}
resource "vault_azure_auth_backend_role" "it" {
  role                   = "app"
  bound_subscription_ids = ["subscription"]
}
resource "vault_cert_auth_backend_role" "it" {
  name        = "app"
  certificate = tls_self_signed_cert.ca.cert_pem
}
resource "vault_cf_auth_backend_role" "it" {
  mount           = "cf"
  name            = "app"
  bound_space_ids = ["space"]
}
resource "vault_gcp_auth_backend_role" "it" {
  role                   = "app"
  type                   = "iam"
  bound_service_accounts = ["app@example.test"]
}
resource "vault_github_team" "it" {
  team     = "ops"
  policies = ["app"]
}
resource "vault_github_user" "it" {
  user     = "deploy"
  policies = ["app"]
}
resource "vault_jwt_auth_backend_role" "it" {
  role_name       = "app"
  role_type       = "jwt"
  user_claim      = "sub"
  bound_audiences = ["vault"]
}
resource "vault_kubernetes_auth_backend_config" "it" {
  kubernetes_host      = "https://127.0.0.1:1"
  disable_local_ca_jwt = true
  kubernetes_ca_cert   = tls_self_signed_cert.ca.cert_pem
}
resource "vault_kubernetes_auth_backend_role" "it" {
  role_name                        = "app"
  bound_service_account_names      = ["app"]
  bound_service_account_namespaces = ["shop"]
}
resource "vault_ldap_auth_backend_group" "it" {
  groupname = "ops"
  policies  = ["app"]
}
resource "vault_ldap_auth_backend_user" "it" {
  username = "deploy"
  policies = ["app"]
}
resource "vault_oci_auth_backend_role" "it" {
  name      = "app"
  ocid_list = ["ocid1.group.oc1..app"]
}
resource "vault_okta_auth_backend_group" "it" {
  path       = "okta"
  group_name = "ops"
  policies   = ["app"]
}
resource "vault_okta_auth_backend_user" "it" {
  path     = "okta"
  username = "deploy"
  policies = ["app"]
}
resource "vault_token" "it" {
  policies  = ["app"]
  no_parent = true
}
resource "vault_token_auth_backend_role" "it" {
  role_name = "app"
  orphan    = true
}

# Secrets engines

resource "vault_alicloud_secret_backend" "it" {
  mount                 = "alicloud"
  access_key            = "access"
  secret_key_wo         = "placeholder"
  secret_key_wo_version = 1
}
resource "vault_alicloud_secret_backend_role" "it" {
  mount    = "alicloud"
  name     = "app"
  role_arn = "acs:ram::123456:role/app"
}
resource "vault_aws_secret_backend_role" "it" {
  backend         = "aws"
  name            = "app"
  credential_type = "assumed_role"
  role_arns       = ["arn:aws:iam::123456789012:role/app"]
}
resource "vault_consul_secret_backend_role" "it" {
  backend         = "consul"
  name            = "app"
  consul_policies = ["app"]
}
resource "vault_database_secret_backend_connection" "it" {
  backend       = "database"
  name          = "shop"
  allowed_roles = ["*"]
  postgresql {
    connection_url = var.postgres_url
  }
}
resource "vault_database_secret_backend_role" "it" {
  backend             = "database"
  name                = "app"
  db_name             = vault_database_secret_backend_connection.it.name
  creation_statements = ["CREATE ROLE \"{{name}}\""]
}
resource "vault_database_secret_backend_static_role" "it" {
  backend         = "database"
  name            = "reports"
  db_name         = vault_database_secret_backend_connection.it.name
  username        = "reports"
  rotation_period = 86400
}
resource "vault_generic_endpoint" "it" {
  path                 = "auth/userpass/users/deploy"
  ignore_absent_fields = true
  data_json            = jsonencode({ password = "placeholder", token_policies = ["app"] })
  lifecycle { ignore_changes = [data_json] }
}
resource "vault_generic_secret" "it" {
  path      = "kv/generic"
  data_json = jsonencode({ token = "placeholder" })
}
resource "vault_kubernetes_secret_backend_role" "it" {
  backend                       = "kubernetes"
  name                          = "app"
  allowed_kubernetes_namespaces = ["shop"]
  service_account_name          = "app"
}
resource "vault_kv_secret" "it" {
  path      = "kv/app"
  data_json = jsonencode({ token = "placeholder" })
}
resource "vault_kv_secret_backend_v2" "it" {
  mount        = "secret"
  max_versions = 5
}
resource "vault_kv_secret_v2" "it" {
  mount     = "secret"
  name      = "shop/app"
  data_json = jsonencode({ token = "placeholder" })
}
resource "vault_ldap_secret_backend_dynamic_role" "it" {
  role_name     = "app"
  creation_ldif = "dn: cn={{.Username}},dc=test\nobjectClass: person\n"
  deletion_ldif = "dn: cn={{.Username}},dc=test\nchangetype: delete\n"
}
resource "vault_mongodbatlas_secret_backend" "it" {
  mount       = "mongodbatlas"
  public_key  = "public"
  private_key = "placeholder"
}
resource "vault_mongodbatlas_secret_role" "it" {
  mount           = "mongodbatlas"
  name            = "app"
  organization_id = "shop"
  roles           = ["ORG_READ_ONLY"]
}
resource "vault_nomad_secret_role" "it" {
  backend  = "nomad"
  role     = "app"
  type     = "client"
  policies = ["app"]
}
resource "vault_rabbitmq_secret_backend_role" "it" {
  backend = "rabbitmq"
  name    = "app"
  tags    = "management"
}
resource "vault_ssh_secret_backend_ca" "it" {
  generate_signing_key = true
  key_type             = "ed25519"
  lifecycle { ignore_changes = [generate_signing_key, key_type] }
}
resource "vault_ssh_secret_backend_role" "it" {
  backend                 = "ssh"
  name                    = "app"
  key_type                = "ca"
  allow_user_certificates = true
}
resource "vault_terraform_cloud_secret_role" "it" {
  backend         = "terraform"
  name            = "app"
  user_id         = "user-app"
  credential_type = "user"
}
resource "vault_transit_secret_backend_key" "it" {
  backend = "transit"
  name    = "app"
}
resource "vault_transit_secret_cache_config" "it" {
  backend = "transit"
  size    = 500
}

# PKI

resource "vault_pki_secret_backend_root_cert" "second" {
  backend     = "intermediate"
  type        = "internal"
  common_name = "second.test"
  key_type    = "ec"
  key_bits    = 256
}
resource "vault_pki_secret_backend_config_ca" "it" {
  backend    = "intermediate"
  pem_bundle = "${tls_private_key.ca.private_key_pem}${tls_self_signed_cert.ca.cert_pem}"
}
resource "vault_pki_secret_backend_intermediate_cert_request" "it" {
  backend     = "intermediate"
  type        = "internal"
  common_name = "shop.example.test"
  key_type    = "ec"
  key_bits    = 256
}
resource "vault_pki_secret_backend_root_sign_intermediate" "it" {
  backend     = "pki"
  issuer_ref  = vault_pki_secret_backend_root_cert.it.issuer_id
  csr         = vault_pki_secret_backend_intermediate_cert_request.it.csr
  common_name = "shop.example.test"
  ttl         = 3600
}
resource "vault_pki_secret_backend_intermediate_set_signed" "it" {
  backend     = "intermediate"
  certificate = vault_pki_secret_backend_root_sign_intermediate.it.certificate
}
resource "vault_pki_secret_backend_role" "it" {
  backend        = "pki"
  name           = "app"
  issuer_ref     = vault_pki_secret_backend_root_cert.it.issuer_id
  allow_any_name = true
  key_type       = "ec"
  key_bits       = 256
  ttl            = 600
}
resource "vault_pki_secret_backend_cert" "it" {
  backend     = "pki"
  name        = vault_pki_secret_backend_role.it.name
  common_name = "app.example.test"
}
resource "vault_pki_secret_backend_sign" "it" {
  backend     = "pki"
  name        = vault_pki_secret_backend_role.it.name
  csr         = vault_pki_secret_backend_intermediate_cert_request.it.csr
  common_name = "signed.example.test"
}
resource "vault_pki_secret_backend_config_cluster" "it" {
  backend = "pki"
  path    = "https://vault.example.test/v1/pki"
}
resource "vault_pki_secret_backend_config_acme" "it" {
  backend = vault_pki_secret_backend_config_cluster.it.backend
  enabled = true
}
resource "vault_pki_secret_backend_acme_eab" "it" {
  backend = vault_pki_secret_backend_config_acme.it.backend
  issuer  = vault_pki_secret_backend_root_cert.it.issuer_id
}
resource "vault_pki_secret_backend_config_auto_tidy" "it" {
  backend         = "pki"
  enabled         = true
  tidy_cert_store = true
}
resource "vault_pki_secret_backend_config_issuers" "it" {
  backend = "pki"
  default = vault_pki_secret_backend_root_cert.it.issuer_id
}
resource "vault_pki_secret_backend_config_urls" "it" {
  backend              = "pki"
  issuing_certificates = ["https://vault.example.test/v1/pki/ca"]
}
resource "vault_pki_secret_backend_crl_config" "it" {
  backend = "pki"
  expiry  = "48h"
}
resource "vault_pki_secret_backend_issuer" "it" {
  backend     = "pki"
  issuer_ref  = vault_pki_secret_backend_root_cert.it.issuer_id
  issuer_name = "root"
}

# Identity

resource "vault_identity_entity" "it" {
  name              = "app"
  external_policies = true
}
resource "vault_identity_entity_policies" "it" {
  entity_id = vault_identity_entity.it.id
  policies  = ["app"]
}
resource "vault_identity_group" "it" {
  name                       = "ops"
  external_policies          = true
  external_member_entity_ids = true
  external_member_group_ids  = true
}
resource "vault_identity_group" "member" {
  name = "on-call"
}
resource "vault_identity_group_member_entity_ids" "it" {
  group_id          = vault_identity_group.it.id
  member_entity_ids = [vault_identity_entity.it.id]
}
resource "vault_identity_group_member_group_ids" "it" {
  group_id         = vault_identity_group.it.id
  member_group_ids = [vault_identity_group.member.id]
}
resource "vault_identity_group_policies" "it" {
  group_id = vault_identity_group.it.id
  policies = ["app"]
}
resource "vault_identity_mfa_login_enforcement" "it" {
  name              = "ops"
  mfa_method_ids    = [vault_identity_mfa_totp.it.method_id]
  auth_method_types = ["ldap"]
}
resource "vault_identity_oidc" "it" {
  issuer = "https://vault.example.test"
}
resource "vault_identity_oidc_assignment" "it" {
  name      = "ops"
  group_ids = [vault_identity_group.it.id]
}
resource "vault_identity_oidc_client" "it" {
  name = "shop"
  key  = vault_identity_oidc_key.it.name
}
resource "vault_identity_oidc_key" "it" {
  name      = "app"
  algorithm = "ES256"
}
resource "vault_identity_oidc_key_allowed_client_id" "it" {
  key_name          = vault_identity_oidc_key.it.name
  allowed_client_id = "shop"
}
resource "vault_identity_oidc_provider" "it" {
  name        = "shop"
  issuer_host = "vault.example.test"
}
resource "vault_identity_oidc_role" "it" {
  name = "app"
  key  = vault_identity_oidc_key.it.name
}
resource "vault_identity_oidc_scope" "it" {
  name        = "groups"
  description = "The entity's groups"
}

# System

resource "vault_audit_request_header" "it" {
  name = "X-Request-Id"
}
resource "vault_password_policy" "it" {
  name   = "app"
  policy = "length = 20\nrule \"charset\" { charset = \"abcdefgh\" }"
}
resource "vault_plugin" "it" {
  type    = "secret"
  name    = "shop"
  command = "shop"
  version = "v1.0.0"
  sha256  = sha256("shop")
}
resource "vault_plugin_pinned_version" "it" {
  type    = vault_plugin.it.type
  name    = vault_plugin.it.name
  version = vault_plugin.it.version
}
resource "vault_plugin_runtime" "it" {
  type        = "container"
  name        = "shop"
  oci_runtime = "runsc"
}
resource "vault_policy" "it" {
  name   = "app"
  policy = "path \"secret/*\" { capabilities = [\"read\"] }"
}
resource "vault_quota_config" "it" {
  enable_rate_limit_response_headers = true
}
resource "vault_quota_rate_limit" "it" {
  name = "transit"
  path = "transit/"
  rate = 1000
}
resource "vault_sys_config_cors" "it" {
  allowed_origins = ["https://shop.example.test"]
}
