variable "team" { default = "core" }

resource "vault_policy" "reader" {
  name   = "reader"
  policy = <<-EOT
    path "secret/*" {
      capabilities = ["read"]
    }
  EOT
}

resource "vault_identity_entity" "literal" {
  name = "literal" # a comment that must survive
  metadata = {
    owner = "ann"
    team  = var.team
    old   = "yes"
  }
}

resource "vault_identity_entity" "expression" {
  name     = "expression"
  metadata = { team = var.team }
}

resource "vault_identity_entity" "shared" {
  for_each = toset(["a", "b"])
  name     = "shared-${each.key}"
  disabled = false
}

resource "vault_identity_entity" "ignored" {
  name     = "ignored"
  metadata = { seen = "never" }

  lifecycle {
    ignore_changes = [metadata["seen"]]
  }
}

resource "vault_identity_entity" "edited" {
  name     = "edited"
  policies = ["after"]
}

resource "vault_auth_backend" "people" {
  count = 1

  type = "userpass"
}

resource "vault_generic_secret" "password" {
  path      = "secret/password"
  data_json = "{\"value\":\"configured-marker\"}"
}

resource "vault_generic_secret" "reordered" {
  path      = "secret/reordered"
  data_json = "{\"b\": \"2\", \"a\": \"1\"}"
}

resource "local_file" "note" {
  filename = "note.txt"
  content  = "hello"
}
