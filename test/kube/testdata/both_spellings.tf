# The test also applies a copy of this file in the legacy spelling, with "old" for "new".

resource "kubernetes_config_map_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  data = { a = "1" }
}

resource "kubernetes_secret_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  data = { a = "made-up" }
}

resource "kubernetes_daemon_set_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  wait_for_rollout = false
  spec {
    selector { match_labels = { app = "x" } }
    template {
      metadata { labels = { app = "x" } }
      spec {
        container {
          name  = "c"
          image = "none.invalid/none"
        }
      }
    }
  }
}

resource "kubernetes_deployment_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  wait_for_rollout = false
  spec {
    selector { match_labels = { app = "x" } }
    template {
      metadata { labels = { app = "x" } }
      spec {
        container {
          name  = "c"
          image = "none.invalid/none"
        }
      }
    }
  }
}

resource "kubernetes_stateful_set_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  wait_for_rollout = false
  spec {
    service_name = "x"
    selector { match_labels = { app = "x" } }
    template {
      metadata { labels = { app = "x" } }
      spec {
        container {
          name  = "c"
          image = "none.invalid/none"
        }
      }
    }
  }
}

resource "kubernetes_replication_controller_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  spec {
    replicas = 0
    selector = { app = "x" }
    template {
      metadata { labels = { app = "x" } }
      spec {
        container {
          name  = "c"
          image = "none.invalid/none"
        }
      }
    }
  }
}

resource "kubernetes_job_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  wait_for_completion = false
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

resource "kubernetes_pod_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  target_state = ["Pending"]
  spec {
    automount_service_account_token = false
    container {
      name  = "c"
      image = "none.invalid/none"
    }
  }
}

resource "kubernetes_endpoints_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v1" "x" {
  metadata {
    name      = "new"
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

resource "kubernetes_limit_range_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
}

resource "kubernetes_resource_quota_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
}

resource "kubernetes_network_policy_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
  }
}

resource "kubernetes_persistent_volume_claim_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  wait_until_bound = false
  spec {
    access_modes = ["ReadWriteOnce"]
    resources { requests = { storage = "1Gi" } }
  }
}

resource "kubernetes_role_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get"]
  }
}

resource "kubernetes_role_binding_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = "view"
  }
  subject {
    kind = "User"
    name = "ann"
  }
}

resource "kubernetes_service_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
  spec {
    port { port = 80 }
  }
}

resource "kubernetes_service_account_v1" "x" {
  metadata {
    name      = "new"
    namespace = "types"
  }
}

resource "kubernetes_default_service_account_v1" "x" {
  metadata {
    name      = "default"
    namespace = "types"
  }
}

resource "kubernetes_namespace_v1" "x" {
  metadata { name = "new-namespace" }
}

resource "kubernetes_api_service_v1" "x" {
  metadata { name = "v1.new.example.com" }
  spec {
    group                  = "new.example.com"
    version                = "v1"
    group_priority_minimum = 1
    version_priority       = 1
  }
}

resource "kubernetes_cluster_role_v1" "x" {
  metadata { name = "new" }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get"]
  }
}

resource "kubernetes_cluster_role_binding_v1" "x" {
  metadata { name = "new" }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }
  subject {
    kind = "User"
    name = "ann"
  }
}

resource "kubernetes_ingress_class_v1" "x" {
  metadata { name = "new" }
  spec { controller = "example.com/none" }
}

resource "kubernetes_mutating_webhook_configuration_v1" "x" {
  metadata { name = "new" }
  webhook {
    name                      = "none.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    client_config { url = "https://127.0.0.1:1/never-called" }
  }
}

resource "kubernetes_validating_webhook_configuration_v1" "x" {
  metadata { name = "new" }
  webhook {
    name                      = "none.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    client_config { url = "https://127.0.0.1:1/never-called" }
  }
}

resource "kubernetes_persistent_volume_v1" "x" {
  metadata { name = "new" }
  spec {
    access_modes = ["ReadWriteOnce"]
    capacity     = { storage = "1Gi" }
    persistent_volume_source {
      host_path { path = "/none" }
    }
  }
}

resource "kubernetes_priority_class_v1" "x" {
  metadata { name = "new" }
  value = 1
}

resource "kubernetes_storage_class_v1" "x" {
  metadata { name = "new" }
  storage_provisioner = "example.com/none"
}
