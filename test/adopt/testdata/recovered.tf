# Every value here exists only in the state, and in the Vault secret that takes it.

resource "random_pet" "a" { prefix = "app" }
resource "random_id" "a" { byte_length = 4 }
resource "random_bytes" "a" { length = 16 }
resource "random_uuid" "a" {}
resource "random_string" "a" { length = 8 }
resource "random_password" "a" { length = 24 }

resource "random_integer" "a" {
  min = 1000
  max = 9999
}

resource "tls_private_key" "ca" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P256"
}

resource "tls_private_key" "server" { algorithm = "RSA" }
resource "tls_private_key" "ssh" { algorithm = "ED25519" }

resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  is_ca_certificate     = true
  validity_period_hours = 100
  allowed_uses          = ["cert_signing"]
  subject {
    common_name = "ca"
  }
}

resource "tls_cert_request" "server" {
  private_key_pem = tls_private_key.server.private_key_pem
  dns_names       = ["app.example.test"]
  ip_addresses    = ["10.0.0.1"]
  subject {
    common_name  = "app"
    organization = "Example"
  }
}

resource "tls_locally_signed_cert" "server" {
  cert_request_pem      = tls_cert_request.server.cert_request_pem
  ca_private_key_pem    = tls_private_key.ca.private_key_pem
  ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
  validity_period_hours = 10
  allowed_uses          = ["digital_signature", "server_auth"]
}

resource "vault_generic_secret" "app" {
  path = "kv/app"
  data_json = jsonencode({
    name  = lower("${random_pet.a.id}-${random_id.a.dec}")
    salt  = random_bytes.a.base64
    uuid  = random_uuid.a.result
    ca    = tls_private_key.ca.private_key_pem_pkcs8
    key   = tls_private_key.server.private_key_pem
    ssh   = tls_private_key.ssh.private_key_openssh
    chain = "${tls_locally_signed_cert.server.cert_pem}${tls_self_signed_cert.ca.cert_pem}"
  })
}

resource "vault_mount" "versioned" {
  path    = "versioned"
  type    = "kv"
  options = { version = "2" }
}

resource "vault_kv_secret_v2" "db" {
  mount = vault_mount.versioned.path
  name  = "db"
  data_json = jsonencode({
    url = "db://${random_string.a.result}:${random_password.a.result}@host:${random_integer.a.result}"
  })
}

# Only the recovered value gives its name.
resource "vault_policy" "app" {
  name   = "reader-${random_id.a.hex}"
  policy = "path \"kv/app\" { capabilities = [\"read\"] }"
}

resource "random_password" "wrapped" {
  for_each = toset(["base64", "yaml", "replace", "template", "url"])
  length   = 12
  special  = false
  keepers  = { use = each.key }
}

resource "tls_private_key" "trimmed" { algorithm = "ED25519" }

# Each value has passed through a function.
resource "vault_generic_secret" "wrapped" {
  path = "kv/wrapped"
  data_json = jsonencode({
    base64   = base64encode("user:${random_password.wrapped["base64"].result}")
    yaml     = yamlencode({ db = { password = sensitive(random_password.wrapped["yaml"].result) } })
    replace  = replace("key=KEY", "/K.Y/", coalesce("", null, random_password.wrapped["replace"].result))
    template = templatefile("app.tftpl", { password = random_password.wrapped["template"].result })
    url      = length("ab") == 2 ? urlencode(lookup({}, "x", random_password.wrapped["url"].result)) : ""
    key      = trimspace(tls_private_key.trimmed.private_key_pem)
  })
}
