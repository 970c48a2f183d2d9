resource "vault_mount" "pki" {
  for_each              = toset(["pki", "issuing"])
  path                  = each.key
  type                  = "pki"
  max_lease_ttl_seconds = 86400
}

resource "vault_pki_secret_backend_root_cert" "root" {
  backend               = vault_mount.pki["pki"].path
  type                  = "internal"
  common_name           = "example.test"
  organization          = "Example, Inc."
  alt_names             = ["ca.example.test"]
  ip_sans               = ["127.0.0.1"]
  permitted_dns_domains = ["example.test"]
  max_path_length       = 2
  key_type              = "ec"
  key_bits              = 256
  issuer_name           = "first-name"
  ttl                   = "20h"
}

resource "vault_pki_secret_backend_issuer" "root" {
  backend     = vault_pki_secret_backend_root_cert.root.backend
  issuer_ref  = vault_pki_secret_backend_root_cert.root.issuer_id
  issuer_name = "root"
}

resource "vault_pki_secret_backend_crl_config" "root" {
  backend = vault_mount.pki["pki"].path
  expiry  = "10h"
}

locals {
  formats = { web = "pem", mail = "pem_bundle" }
}

resource "vault_pki_secret_backend_intermediate_cert_request" "ca" {
  for_each    = local.formats
  backend     = vault_mount.pki["issuing"].path
  type        = "internal"
  common_name = "requested-${each.key}.example.test"
  key_type    = "ec"
  key_bits    = 256
}

resource "vault_pki_secret_backend_root_sign_intermediate" "ca" {
  for_each       = local.formats
  backend        = vault_mount.pki["pki"].path
  issuer_ref     = vault_pki_secret_backend_root_cert.root.issuer_id
  csr            = vault_pki_secret_backend_intermediate_cert_request.ca[each.key].csr
  common_name    = "${each.key}.example.test"
  use_csr_values = each.key == "mail"
  format         = each.value
  ttl            = "10h"
}

resource "vault_pki_secret_backend_intermediate_set_signed" "ca" {
  for_each    = local.formats
  backend     = vault_mount.pki["issuing"].path
  certificate = vault_pki_secret_backend_root_sign_intermediate.ca[each.key].certificate
}

resource "vault_pki_secret_backend_issuer" "web" {
  backend    = vault_mount.pki["issuing"].path
  issuer_ref = vault_pki_secret_backend_intermediate_set_signed.ca["web"].imported_issuers[0]
}

resource "vault_pki_secret_backend_config_issuers" "issuing" {
  backend = vault_mount.pki["issuing"].path
  default = vault_pki_secret_backend_issuer.web.issuer_id
}
