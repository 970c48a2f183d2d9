# Types that exist only in the state. They are never adopted, and these have no importer either.

import_id "tls_private_key" {
  also = [
    "random_pet",
    "random_shuffle",
    "tls_cert_request",
    "tls_locally_signed_cert",
    "tls_self_signed_cert",
  ]
  no_importer   = true
  second_create = "duplicates"
}
