# Kubernetes and Helm. test/kube imports each type that is marked "ran" from a real API server,
# and checks that every type of the provider is here.

# An object is imported by its namespace and name.
import_id "kubernetes_config_map" {
  also = [
    "kubernetes_config_map_v1", "kubernetes_deployment", "kubernetes_deployment_v1", "kubernetes_endpoints",
    "kubernetes_endpoints_v1", "kubernetes_horizontal_pod_autoscaler", "kubernetes_horizontal_pod_autoscaler_v1",
    "kubernetes_job", "kubernetes_job_v1", "kubernetes_limit_range", "kubernetes_limit_range_v1",
    "kubernetes_network_policy", "kubernetes_network_policy_v1", "kubernetes_persistent_volume_claim",
    "kubernetes_persistent_volume_claim_v1", "kubernetes_pod", "kubernetes_pod_v1",
    "kubernetes_replication_controller", "kubernetes_replication_controller_v1", "kubernetes_resource_quota",
    "kubernetes_resource_quota_v1", "kubernetes_role", "kubernetes_role_v1", "kubernetes_role_binding",
    "kubernetes_role_binding_v1", "kubernetes_secret", "kubernetes_secret_v1", "kubernetes_service",
    "kubernetes_service_v1", "kubernetes_service_account", "kubernetes_service_account_v1",
    "kubernetes_stateful_set", "kubernetes_stateful_set_v1", "kubernetes_cron_job_v1", "kubernetes_daemonset",
    "kubernetes_daemon_set_v1", "kubernetes_horizontal_pod_autoscaler_v2", "kubernetes_ingress_v1",
    "kubernetes_pod_disruption_budget_v1",
  ]
  ids           = ["${metadata[0].namespace}/${metadata[0].name}"]
  verified      = "ran"
  second_create = "fails"
}

# A cluster-wide object is imported by its name.
import_id "kubernetes_namespace" {
  also = [
    "kubernetes_namespace_v1", "kubernetes_api_service", "kubernetes_api_service_v1", "kubernetes_cluster_role",
    "kubernetes_cluster_role_v1", "kubernetes_cluster_role_binding", "kubernetes_cluster_role_binding_v1",
    "kubernetes_ingress_class", "kubernetes_ingress_class_v1", "kubernetes_mutating_webhook_configuration",
    "kubernetes_mutating_webhook_configuration_v1", "kubernetes_persistent_volume",
    "kubernetes_persistent_volume_v1", "kubernetes_priority_class", "kubernetes_priority_class_v1",
    "kubernetes_storage_class", "kubernetes_storage_class_v1", "kubernetes_validating_webhook_configuration",
    "kubernetes_validating_webhook_configuration_v1", "kubernetes_csi_driver_v1", "kubernetes_runtime_class_v1",
  ]
  ids           = ["${metadata[0].name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "kubernetes_validating_admission_policy_v1" {
  ids           = ["${metadata.name}"]
  verified      = "ran"
  second_create = "fails"
}

# These write beta versions of the API, which today's clusters no longer serve.
import_id "kubernetes_cron_job" {
  also = [
    "kubernetes_horizontal_pod_autoscaler_v2beta2", "kubernetes_ingress", "kubernetes_pod_disruption_budget",
  ]
  ids           = ["${metadata[0].namespace}/${metadata[0].name}"]
  verified      = "schema"
  second_create = "fails"
}

import_id "kubernetes_csi_driver" {
  ids           = ["${metadata[0].name}"]
  verified      = "schema"
  second_create = "fails"
}

# The cluster makes this account with each namespace.
import_id "kubernetes_default_service_account" {
  also = [
    "kubernetes_default_service_account_v1",
  ]
  ids           = ["${metadata[0].namespace}/${metadata[0].name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "kubernetes_manifest" {
  ids = [try(
    "apiVersion=${manifest.apiVersion},kind=${manifest.kind},namespace=${manifest.metadata.namespace},name=${manifest.metadata.name}",
    "apiVersion=${manifest.apiVersion},kind=${manifest.kind},name=${manifest.metadata.name}",
  )]
  verified      = "ran"
  second_create = "fails"
}

import_id "helm_release" {
  ids           = ["${namespace}/${name}"]
  verified      = "ran"
  second_create = "fails"
}

# These types write fields of an object that they do not manage. kubernetes_env has an importer, but its ID
# cannot name the container.
import_id "kubernetes_annotations" {
  also = [
    "kubernetes_config_map_v1_data", "kubernetes_env", "kubernetes_labels", "kubernetes_node_taint",
    "kubernetes_secret_v1_data",
  ]
  no_importer   = true
  second_create = "overwrites"
}

import_id "kubernetes_endpoint_slice_v1" {
  no_importer   = true
  second_create = "fails"
}

import_id "kubernetes_token_request_v1" {
  no_importer   = true
  second_create = "duplicates"
}

# The importer of these types accepts any name and reads nothing, not even the certificate.
import_id "kubernetes_certificate_signing_request" {
  also = [
    "kubernetes_certificate_signing_request_v1",
  ]
  no_importer = true
}
