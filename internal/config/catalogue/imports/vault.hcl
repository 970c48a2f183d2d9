# Vault

import_id "vault_approle_auth_backend_role" {
  ids           = ["auth/${backend}/role/${role_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_generic_secret" {
  ids      = ["${path}"]
  verified = "ran"
}

import_id "vault_identity_entity" {
  look_up       = { entity_name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_identity_group" {
  look_up       = { group_name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_jwt_auth_backend_role" {
  ids      = ["auth/${backend}/role/${role_name}"]
  verified = "ran"
}

import_id "vault_kubernetes_auth_backend_role" {
  ids      = ["auth/${backend}/role/${role_name}"]
  verified = "ran"
}

import_id "vault_kv_secret" {
  ids      = ["${path}"]
  verified = "ran"
}

import_id "vault_kv_secret_v2" {
  ids           = ["${mount}/data/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_pki_secret_backend_role" {
  ids      = ["${backend}/roles/${name}"]
  verified = "ran"
}

import_id "vault_policy" {
  ids              = ["${name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_token_auth_backend_role" {
  ids      = ["auth/token/roles/${role_name}"]
  verified = "ran"
}

import_id "vault_transit_secret_backend_key" {
  ids      = ["${backend}/keys/${name}"]
  verified = "ran"
}
