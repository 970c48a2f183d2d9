# What objects.tf needs, and no template finds. It stays in the state.

variable "postgres_url" { type = string }

resource "vault_auth_backend" "all" {
  for_each = toset([
    "alicloud", "approle", "aws", "azure", "cert", "cf", "gcp", "github", "jwt", "kubernetes", "ldap", "oci", "okta", "userpass",
  ])
  type = each.key
}

resource "vault_mount" "all" {
  for_each = toset([
    "alicloud", "aws", "consul", "database", "kubernetes", "kv", "ldap", "mongodbatlas", "nomad", "pki", "rabbitmq", "ssh",
    "terraform", "transit",
  ])
  type = each.key
  path = each.key
}

resource "vault_mount" "intermediate" {
  type = "pki"
  path = "intermediate"
}

resource "tls_private_key" "ca" { algorithm = "ECDSA" }
resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  is_ca_certificate     = true
  validity_period_hours = 24
  allowed_uses          = ["cert_signing", "crl_signing"]
  subject { common_name = "example.test" }
}
resource "vault_pki_secret_backend_root_cert" "it" {
  backend     = vault_mount.all["pki"].path
  type        = "internal"
  common_name = "example.test"
  key_type    = "ec"
  key_bits    = 256
  ttl         = 86400
}
resource "vault_identity_mfa_totp" "it" {
  issuer = "shop"
}
