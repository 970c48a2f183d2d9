# What no import brings back.

resource "vault_mount" "ca" {
  path = "ca"
  type = "pki"
}

resource "vault_pki_secret_backend_root_cert" "named" {
  backend     = vault_mount.ca.path
  type        = "internal"
  common_name = "root"
  issuer_name = "first"
  format      = "der"
  key_type    = "ec"
  key_bits    = 256
}

resource "vault_pki_secret_backend_issuer" "named" {
  backend     = vault_mount.ca.path
  issuer_ref  = vault_pki_secret_backend_root_cert.named.issuer_id
  issuer_name = "first"
}

resource "vault_pki_secret_backend_intermediate_cert_request" "named" {
  backend     = vault_mount.ca.path
  type        = "internal"
  common_name = "intermediate"
  key_name    = "second"
  key_type    = "ec"
  key_bits    = 256
}

resource "vault_token" "deploy" {
  policies = ["default"]
}

resource "random_password" "shown" {
  length = 20
}

output "password" {
  value     = random_password.shown.result
  sensitive = true
}
