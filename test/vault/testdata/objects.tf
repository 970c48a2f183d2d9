# Objects of many kinds, inside the mounts of types.tf and a few plain ones.

resource "vault_policy" "k" {
  name   = "p1"
  policy = "path \"a\" { capabilities=[\"read\"] }"
}

resource "vault_password_policy" "k" {
  name   = "pp"
  policy = "length=20\nrule \"charset\" { charset = \"abc\" }"
}

resource "vault_token_auth_backend_role" "k" {
  role_name = "r"
}

resource "vault_approle_auth_backend_role" "k" {
  backend        = "approle"
  role_name      = "r"
  token_policies = ["b", "a"]
  token_ttl      = 60
}

resource "vault_jwt_auth_backend_role" "k" {
  role_name     = "r"
  user_claim    = "sub"
  role_type     = "jwt"
  bound_subject = "s"
}

resource "vault_kubernetes_auth_backend_config" "k" {
  backend              = "kubernetes"
  kubernetes_host      = "http://127.0.0.1:9"
  disable_local_ca_jwt = true
}

resource "vault_kubernetes_auth_backend_role" "k" {
  backend                          = "kubernetes"
  role_name                        = "r"
  bound_service_account_names      = ["a"]
  bound_service_account_namespaces = ["a"]
}

resource "vault_aws_auth_backend_role" "k" {
  backend           = "aws"
  role              = "r"
  auth_type         = "ec2"
  bound_account_ids = ["123456789012"]
}

resource "vault_aws_auth_backend_client" "k" {
  backend      = "aws"
  sts_endpoint = "http://127.0.0.1:9"
  sts_region   = "eu-west-1"
}

resource "vault_gcp_auth_backend_role" "k" {
  role                   = "r"
  type                   = "iam"
  bound_service_accounts = ["*"]
}

resource "vault_github_team" "k" {
  team     = "t"
  policies = ["a"]
}

resource "vault_ldap_auth_backend_group" "k" {
  groupname = "Ops"
  policies  = ["a"]
}

resource "vault_okta_auth_backend_group" "k" {
  path       = "okta"
  group_name = "g"
  policies   = ["a"]
}

resource "vault_oci_auth_backend_role" "k" {
  name      = "r"
  ocid_list = ["a"]
}

resource "vault_aws_secret_backend_role" "k" {
  backend         = "aws"
  name            = "r"
  credential_type = "iam_user"
  policy_arns     = ["arn:aws:iam::aws:policy/A"]
}

resource "vault_consul_secret_backend_role" "k" {
  backend         = "consul"
  name            = "r"
  consul_policies = ["a"]
}

resource "vault_nomad_secret_role" "k" {
  backend  = "nomad"
  role     = "r"
  policies = ["a"]
}

resource "vault_rabbitmq_secret_backend_role" "k" {
  backend = "rabbitmq"
  name    = "r"
  tags    = "a"
}

resource "vault_database_secret_backend_role" "k" {
  backend             = "db"
  name                = "r"
  db_name             = "pg"
  creation_statements = ["x"]
}

resource "vault_kubernetes_secret_backend_role" "k" {
  backend                       = "kube"
  name                          = "r"
  allowed_kubernetes_namespaces = ["a"]
  service_account_name          = "s"
}

resource "vault_pki_secret_backend_role" "k" {
  backend = "pki"
  name    = "r"
  ttl     = 3600
}

resource "vault_pki_secret_backend_config_urls" "k" {
  backend              = "pki"
  issuing_certificates = ["http://127.0.0.1:9/ca"]
}

resource "vault_ssh_secret_backend_ca" "k" {
  backend              = "ssh"
  generate_signing_key = true
  key_type             = "ed25519"
}

resource "vault_ssh_secret_backend_role" "k" {
  backend                 = "ssh"
  name                    = "r"
  key_type                = "ca"
  allow_user_certificates = true
}

resource "vault_transit_secret_backend_key" "k" {
  backend = "plain"
  name    = "k"
}

resource "vault_kv_secret" "k" {
  path      = "kv/a/b"
  data_json = jsonencode({ a = "1" })
}

resource "vault_generic_secret" "k" {
  path      = "kv2/g"
  data_json = jsonencode({ a = "1" })
}

resource "vault_kv_secret_v2" "k" {
  mount     = "kv2"
  name      = "a/b"
  data_json = jsonencode({ a = "1" })
}

resource "vault_kv_secret_backend_v2" "k" {
  mount        = "kv2"
  max_versions = 4
}

resource "vault_identity_entity" "k" {
  name     = "ann"
  policies = ["p1"]
}

resource "vault_identity_group" "k" {
  name     = "ops"
  policies = ["p1"]
}
