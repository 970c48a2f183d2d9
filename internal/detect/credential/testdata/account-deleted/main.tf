provider "grafana" {
  alias = "admin"
  url   = var.grafana_url
  auth  = "admin:admin"
}

resource "grafana_service_account" "terraform" {
  provider = grafana.admin
  name     = "terraform"
  role     = "Admin"
}

resource "grafana_service_account_token" "terraform" {
  provider           = grafana.admin
  name               = "terraform"
  service_account_id = grafana_service_account.terraform.id
  seconds_to_live    = 3600

  lifecycle {
    
  }
}

provider "grafana" {
  alias = "stack"
  url   = var.grafana_url
  auth  = grafana_service_account_token.terraform.key
}

resource "grafana_folder" "team" {
  provider = grafana.stack
  title    = "Team"
}
