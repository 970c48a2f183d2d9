
provider "random" { alias = "other" }
resource "time_rotating" "due" {
  rfc3339       = "2001-01-01T00:00:00Z"
  rotation_days = 1
}

resource "random_id" "twin_c" { byte_length = 8 }
resource "random_id" "twin_d" { byte_length = 8 }
resource "random_pet" "hired" { prefix = "hired" }
resource "null_resource" "of_hired" { triggers = { parent = random_pet.hired.id } }
resource "random_pet" "there" {
  provider = random.other
  prefix   = "emigrant"
}
resource "vault_policy" "new" {
  name   = "kept"
  policy = "# after"
}
resource "random_string" "new" {
  length  = 5
  keepers = { since = timestamp() }
  lifecycle { ignore_changes = [keepers] }
}