resource "vault_identity_entity" "drifted" {
  for_each = toset(["covered", "beyond"])
  name     = each.key
  metadata = { team = "core" }
}

resource "terraform_data" "tainted" {
  for_each = toset(["excused", "lapsed", "any-rule", "plain"])
  input    = { until = "2200-01-01", status = "active" }
}

resource "terraform_data" "key" {
  for_each = {
    healthy = { until = "2200-01-01", status = "active" }
    overdue = { until = "2020-01-01", status = "active" }
    revoked = { until = "2200-01-01", status = "revoked" }
  }
  input = each.value
}

# Both were issued in 2020. The healthy one has ended if its life is read as seconds or hours.
resource "null_resource" "account" {
  for_each = { healthy = 36500, expired = 30 }
  triggers = { issued = 1577836800, life = each.value }
}

# It has ended too, but never_replace keeps a credential that configures no provider out of the report.
resource "random_pet" "account" {
  keepers = { until = "2020-01-01T00:00:00Z" }
}

resource "time_static" "pinned" {
  rfc3339 = "2020-01-01T00:00:00Z"
}
