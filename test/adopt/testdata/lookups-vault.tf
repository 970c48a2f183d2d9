# Objects whose IDs Vault assigns.

resource "vault_auth_backend" "userpass" {
  type = "userpass"
}

resource "vault_generic_endpoint" "ann" {
  path                 = "auth/${vault_auth_backend.userpass.path}/users/ann"
  ignore_absent_fields = true
  data_json            = jsonencode({ policies = ["operators"], password = "made-up-password" })
}

resource "vault_identity_entity" "ann" {
  name = "ann"
}

resource "vault_identity_entity_alias" "ann" {
  name           = "Ann"
  mount_accessor = vault_auth_backend.userpass.accessor
  canonical_id   = vault_identity_entity.ann.id
}

resource "vault_identity_group" "crew" {
  name = "crew"
  type = "external"
}

resource "vault_identity_group_alias" "crew" {
  name           = "crew"
  mount_accessor = vault_auth_backend.userpass.accessor
  canonical_id   = vault_identity_group.crew.id
}

resource "vault_identity_mfa_totp" "codes" {
  issuer = "shop"
}

# An import omits the type and the size of a key.
resource "vault_mount" "keys" {
  path = "keys"
  type = "pki"
}

resource "vault_pki_secret_backend_key" "spare" {
  backend  = vault_mount.keys.path
  type     = "internal"
  key_name = "spare"
  key_type = "ec"
  key_bits = 256
}
