format_version = 1

ignore {
  rule       = "drift"
  address    = "vault_identity_entity.drifted"
  attributes = ["metadata.scan*"]
  reason     = "The scanner writes this"
}

ignore {
  rule    = "resource-taint*"
  address = "terraform_data.tainted[\"excused\"]"
  reason  = "Until a day that is yet to come"
  until   = "2200-01-01"
}

ignore {
  rule    = "resource-tainted"
  address = "terraform_data.tainted[\"lapsed\"]"
  reason  = "Until a day that has passed"
  until   = "2020-01-01"
}

ignore {
  address = "terraform_data.tainted[\"any-*\"]"
  reason  = "By address alone"
}

ignore {
  rule   = "vault-mount-unmanaged"
  reason = "By rule alone"
}

root "here" {}

root "staging" {
  dir            = "stacks/app"
  workspace      = "staging"
  var_files      = ["stacks/app/common.tfvars", "staging.tfvars"]
  backend_config = ["backends/staging.tfbackend", "key=app/staging"]
}

root "production" {
  dir            = "stacks/app"
  backend_config = { key = "app/production", bucket = "states" }
}

token "terraform_data" {
  secrets     = ["id"]
  expires_at  = "output.until"
  time_format = "date"
  dead_if     = output.status == "revoked"
  verified    = "ran"
}

token "null_resource" {
  secrets       = ["id"]
  issued_at     = "triggers.issued"
  time_format   = "unix"
  lifetime      = "triggers.life"
  lifetime_unit = "days"
}

token "random_pet" {
  secrets       = ["id"]
  expires_at    = "keepers.until"
  never_replace = "it stands for a whole account"
}

token "time_static" {
  secrets    = ["id"]
  fixed_date = "rfc3339"
  verified   = "docs"
}

import_id "vault_quota_rate_limit" {
  ids           = ["${role}", "absent", "${trimprefix(lower(name), "new-")}"]
  second_create = "fails"
  verified      = "ran"
}

import_id "vault_identity_oidc_key" {
  ids              = ["${name}"]
  imports_any_name = true
  second_create    = "fails"
  verified         = "schema"
}

import_id "vault_identity_group" {
  look_up       = { group_name = join("-", [name, "twin"]) }
  second_create = "takes_over"
}
