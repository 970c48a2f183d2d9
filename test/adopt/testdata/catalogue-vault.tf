# One object of each Vault type in the catalogue. The test makes the mounts.

resource "vault_approle_auth_backend_role" "app" {
  backend   = "approle"
  role_name = "app"
  token_ttl = 600
}
resource "vault_generic_secret" "app" {
  path      = "kv1/generic"
  data_json = jsonencode({ token = "generic-secret" })
}
resource "vault_identity_entity" "app" {
  name = "app"
}
resource "vault_identity_group" "ops" {
  name = "ops"
}
resource "vault_jwt_auth_backend_role" "app" {
  backend         = "jwt"
  role_name       = "app"
  role_type       = "jwt"
  user_claim      = "sub"
  bound_audiences = ["vault"]
}
resource "vault_kubernetes_auth_backend_role" "app" {
  backend                          = "kubernetes"
  role_name                        = "app"
  bound_service_account_names      = ["app"]
  bound_service_account_namespaces = ["shop"]
}
resource "vault_kv_secret" "app" {
  path      = "kv1/app"
  data_json = jsonencode({ token = "first-secret" })
}
resource "vault_kv_secret_v2" "app" {
  mount     = "secret"
  name      = "shop/app"
  data_json = jsonencode({ token = "second-secret" })
}
resource "vault_pki_secret_backend_role" "app" {
  backend = "pki"
  name    = "app"
}
resource "vault_policy" "app" {
  name   = "app"
  policy = "path \"secret/*\" { capabilities = [\"read\"] }"
}
resource "vault_token_auth_backend_role" "app" {
  role_name = "app"
}
resource "vault_transit_secret_backend_key" "app" {
  backend = "transit"
  name    = "app"
}
