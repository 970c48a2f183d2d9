
terraform {
  required_providers {
    grafana = { source = "grafana/grafana" }
  }
}
variable "grafana_url" {}
data "terraform_remote_state" "login" {
  backend = "local"
  config  = { path = "login.json" }
}
provider "grafana" {
  url  = var.grafana_url
  auth = data.terraform_remote_state.login.outputs.token
}
resource "grafana_folder" "team" { title = "Team" }
