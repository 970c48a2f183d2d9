# Each object exists under a name that only its import_id block leads to, or with another period.

resource "vault_quota_rate_limit" "api" {
  name = "NEW-API"
  rate = 1000
  lifecycle { ignore_changes = [name] }
}

resource "vault_identity_oidc_key" "signer" {
  name            = "signer"
  rotation_period = 7200
}

resource "vault_identity_group" "team" {
  name = "team"
  lifecycle { ignore_changes = [name] }
}
