terraform {
  required_providers {
    grafana = { source = "grafana/grafana" }
  }
}

variable "grafana_url" {
  type = string
}
