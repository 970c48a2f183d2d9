variable "tag" {
  default = "1"
}

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name = "orders"
  }
  spec {
    replicas = 2
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "proxy"
          image = "proxy:1"
        }
        container {
          name  = "web"
          image = "web:${var.tag}"
          env {
            name  = "MODE"
            value = "live"
          }
        }
      }
    }
  }
}
