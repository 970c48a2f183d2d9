resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name      = "web"
    namespace = "drift"
    labels    = { app = "web", team = "shop" }
  }
  spec {
    replicas = 2
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "proxy"
          image = "proxy:1"
        }
        container {
          name  = "web"
          image = "web:1"
        }
      }
    }
  }
}
