variable "encoding" { type = string }

resource "postgresql_database" "orders" {
  name       = "orders"
  encoding   = var.encoding
  lc_collate = "C"
  lc_ctype   = "C"
}

resource "random_password" "app" {
  length = 24
}

resource "postgresql_role" "app" {
  name     = "app"
  login    = true
  password = random_password.app.result
}
