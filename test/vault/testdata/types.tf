# One of each resource type that makes a mount on Community Vault. No address in
# here is ever dialled but the test server's own.

variable "here" { type = string }

resource "vault_auth_backend" "m" { type = "userpass" }

resource "vault_jwt_auth_backend" "m" {
  description = "d"
  jwks_url    = "${var.here}/v1/identity/oidc/.well-known/keys"
  tune { max_lease_ttl = "2h" }
}

resource "vault_ldap_auth_backend" "m" {
  url         = "ldap://127.0.0.1:9"
  userdn      = "ou=people"
  description = "d"
}

resource "vault_github_auth_backend" "m" {
  organization    = "example"
  organization_id = 1
  base_url        = "${var.here}/"
  description     = "d"
}

resource "vault_okta_auth_backend" "m" {
  organization = "example"
  description  = "d"
}

resource "vault_gcp_auth_backend" "m" { description = "d" }

resource "vault_oci_auth_backend" "m" { home_tenancy_id = "ocid1.tenancy.oc1..example" }

resource "vault_mount" "m" {
  path = "plain"
  type = "transit"
}

resource "vault_aws_secret_backend" "m" {
  access_key   = "AKIAEXAMPLE"
  secret_key   = "example"
  iam_endpoint = var.here
  sts_endpoint = var.here
}

resource "vault_azure_secret_backend" "m" {
  subscription_id = "11111111-2222-3333-4444-111111111111"
  tenant_id       = "11111111-2222-3333-4444-222222222222"
  client_id       = "11111111-2222-3333-4444-333333333333"
  client_secret   = "example"
}

resource "vault_gcp_secret_backend" "m" { credentials = "{}" }

resource "vault_consul_secret_backend" "m" {
  address = "127.0.0.1:9"
  token   = "example"
}

resource "vault_nomad_secret_backend" "m" {
  address = var.here
  token   = "example"
}

resource "vault_rabbitmq_secret_backend" "m" {
  connection_uri    = var.here
  username          = "u"
  password          = "p"
  verify_connection = false
}

resource "vault_terraform_cloud_secret_backend" "m" {
  address = var.here
  token   = "example"
}

resource "vault_ad_secret_backend" "m" {
  binddn   = "cn=a"
  bindpass = "p"
  url      = "ldap://127.0.0.1:9"
  userdn   = "ou=people"
}

resource "vault_ldap_secret_backend" "m" {
  binddn   = "cn=a"
  bindpass = "p"
  url      = "ldap://127.0.0.1:9"
}

resource "vault_kubernetes_secret_backend" "m" {
  path                 = "kube"
  kubernetes_host      = var.here
  disable_local_ca_jwt = true
}

resource "vault_database_secrets_mount" "m" {
  path = "db"
  postgresql {
    name              = "pg"
    connection_url    = "postgres://u:p@127.0.0.1:9/db"
    verify_connection = false
  }
}

resource "vault_audit" "m" {
  type    = "file"
  options = { file_path = "discard" }
}
