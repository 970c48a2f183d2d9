resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name   = "settings"
    labels = { app = "web" }
  }
  data = { mode = "live" }
}

resource "kubernetes_labels" "team" {
  api_version = "v1"
  kind        = "ConfigMap"
  metadata { name = kubernetes_config_map_v1.settings.metadata[0].name }
  labels        = { team = "core" }
  field_manager = "labels"
}

resource "kubernetes_config_map_v1_data" "extra" {
  metadata { name = kubernetes_config_map_v1.settings.metadata[0].name }
  data          = { extra = "1" }
  field_manager = "data"
}
