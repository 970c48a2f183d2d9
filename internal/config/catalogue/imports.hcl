# Import IDs by resource type. A name inside ${...} is a planned attribute.

import_id "vault_approle_auth_backend_role" {
  ids           = ["auth/${backend}/role/${role_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_policy" {
  ids              = ["${name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}
