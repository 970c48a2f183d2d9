resource "kubernetes_cron_job_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  spec {
    schedule = "0 0 * * *"
    job_template {
      metadata {}
      spec {
        template {
          metadata { labels = { app = "x" } }
          spec {
            restart_policy = "Never"
            container {
              name  = "c"
              image = "none.invalid/none"
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "x" {
  metadata {
    name      = "v2"
    namespace = "types"
  }
  spec {
    max_replicas = 2
    scale_target_ref {
      kind        = "Deployment"
      name        = "none"
      api_version = "apps/v1"
    }
  }
}

resource "kubernetes_ingress_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  spec {
    default_backend {
      service {
        name = "new"
        port { number = 80 }
      }
    }
  }
}

resource "kubernetes_pod_disruption_budget_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  spec {
    max_unavailable = 1
    selector { match_labels = { app = "x" } }
  }
}

resource "kubernetes_csi_driver_v1" "x" {
  metadata { name = "new" }
  spec { attach_required = true }
}

resource "kubernetes_runtime_class_v1" "x" {
  metadata { name = "new" }
  handler = "none"
}

resource "kubernetes_validating_admission_policy_v1" "x" {
  metadata = { name = "new" }
  spec = {
    failure_policy    = "Ignore"
    audit_annotations = [{ key = "seen", value_expression = "'yes'" }]
    validations       = [{ expression = "true", message = "never shown" }]
    match_constraints = {
      resource_rules = [{ api_groups = ["example.com"], api_versions = ["v1"], operations = ["CREATE"], resources = ["none"] }]
    }
  }
}

resource "kubernetes_manifest" "namespaced" {
  manifest = {
    apiVersion = "v1", kind = "ConfigMap", metadata = { name = "manifest", namespace = "types" }, data = { a = "1" }
  }
}

resource "kubernetes_manifest" "unscoped" {
  manifest = { apiVersion = "scheduling.k8s.io/v1", kind = "PriorityClass", metadata = { name = "manifest" }, value = 2 }
}

# Its namespace is known only once that has been imported.
resource "kubernetes_config_map_v1" "child" {
  metadata {
    name      = "child"
    namespace = kubernetes_namespace_v1.x.id
  }
}
