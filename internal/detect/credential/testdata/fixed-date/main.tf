
resource "vault_pki_secret_backend_cert" "web" {
  backend     = "pki"
  name        = "web"
  common_name = "web.test"
  not_after   = "2026-12-25T07:38:45Z" # agreed with the auditors
}