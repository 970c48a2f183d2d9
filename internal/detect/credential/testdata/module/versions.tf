terraform {
  required_providers {
    grafana = { source = "grafana/grafana" }
    vault   = { source = "hashicorp/vault" }
  }
}

variable "grafana_url" {
  type = string
}
