# Google Cloud. An ID omits the project only if the provider cannot misread the shorter ID.

# By name

import_id "google_compute_backend_service" {
  also = [
    "google_compute_firewall",
    "google_compute_global_address",
    "google_compute_global_forwarding_rule",
    "google_compute_health_check",
    "google_compute_instance_template",
    "google_compute_network",
    "google_compute_url_map",
    "google_dns_managed_zone",
    "google_dns_policy",
    "google_pubsub_subscription",
    "google_pubsub_topic",
    "google_sql_database_instance",
  ]
  ids           = [trimprefix("${coalesce(project, "")}/${name}", "/")]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_cloud_scheduler_job" {
  also = [
    "google_cloudfunctions_function",
    "google_compute_address",
    "google_compute_router",
    "google_compute_subnetwork",
    "google_redis_instance",
    "google_vpc_access_connector",
  ]
  ids           = ["${coalesce(project, provider.project)}/${coalesce(region, provider.region)}/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_compute_disk" {
  also          = ["google_compute_instance"]
  ids           = ["${coalesce(project, provider.project)}/${coalesce(zone, provider.zone)}/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_cloud_run_v2_job" {
  also = [
    "google_cloud_run_v2_service",
    "google_cloudfunctions2_function",
    "google_container_cluster",
    "google_kms_key_ring",
  ]
  ids           = ["${coalesce(project, provider.project)}/${location}/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_cloud_run_service" {
  ids           = ["${location}/${coalesce(project, provider.project)}/${name}"]
  verified      = "docs"
  second_create = "fails"
}

# If the ID had a project, the provider would not check which project the bucket is in.
import_id "google_storage_bucket" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_project" {
  ids           = ["${project_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_project_service" {
  ids           = ["${coalesce(project, provider.project)}/${service}"]
  verified      = "docs"
  second_create = "takes_over"
}

import_id "google_artifact_registry_repository" {
  ids           = ["${coalesce(project, provider.project)}/${location}/${repository_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_bigquery_connection" {
  ids           = ["${coalesce(project, provider.project)}/${location}/${connection_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_bigquery_dataset" {
  ids           = [join("/", compact([project, dataset_id]))]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_iam_workload_identity_pool" {
  ids           = ["${coalesce(project, provider.project)}/${workload_identity_pool_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_project_iam_custom_role" {
  ids           = ["${coalesce(project, provider.project)}/${role_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_secret_manager_secret" {
  ids           = ["${coalesce(project, provider.project)}/${secret_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_service_account" {
  ids = [
    "projects/${coalesce(project, provider.project)}/serviceAccounts/${account_id}@${coalesce(project, provider.project)}.iam.gserviceaccount.com",
  ]
  verified      = "docs"
  second_create = "fails"
}

# Inside another object

import_id "google_bigquery_table" {
  ids           = ["${coalesce(project, provider.project)}/${dataset_id}/${table_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_compute_router_nat" {
  ids = [
    "${coalesce(project, provider.project)}/${coalesce(region, provider.region)}/${basename(router)}/${name}",
  ]
  verified = "docs"
}

import_id "google_container_node_pool" {
  ids           = ["${coalesce(project, provider.project)}/${location}/${basename(cluster)}/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_dns_record_set" {
  ids      = ["${coalesce(project, provider.project)}/${basename(managed_zone)}/${name}/${type}"]
  verified = "docs"
}

import_id "google_iam_workload_identity_pool_provider" {
  ids = [
    "${coalesce(project, provider.project)}/${workload_identity_pool_id}/${workload_identity_pool_provider_id}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_kms_crypto_key" {
  ids           = ["${key_ring}/cryptoKeys/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_service_networking_connection" {
  ids      = ["${network}:${service}"]
  verified = "docs"
}

import_id "google_sql_database" {
  ids           = ["projects/${coalesce(project, provider.project)}/instances/${instance}/databases/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_sql_user" {
  ids      = ["${coalesce(project, provider.project)}/${join("/", compact([instance, host]))}/${name}"]
  verified = "docs"
}

# IAM. Without its condition's title, an ID would name the grant that has no condition.
# Every object has a policy, and a binding with no members imports too.

import_id "google_project_iam_member" {
  ids           = [trimsuffix("${project} ${role} ${member} ${try(condition[0].title, "")}", " ")]
  verified      = "docs"
  second_create = "takes_over"
}

import_id "google_project_iam_binding" {
  ids              = [trimsuffix("${project} ${role} ${try(condition[0].title, "")}", " ")]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "google_service_account_iam_member" {
  ids           = [trimsuffix("${service_account_id} ${role} ${member} ${try(condition[0].title, "")}", " ")]
  verified      = "docs"
  second_create = "takes_over"
}

import_id "google_service_account_iam_binding" {
  ids              = [trimsuffix("${service_account_id} ${role} ${try(condition[0].title, "")}", " ")]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "google_storage_bucket_iam_member" {
  ids           = [trimsuffix("b/${basename(bucket)} ${role} ${member} ${try(condition[0].title, "")}", " ")]
  verified      = "docs"
  second_create = "takes_over"
}

import_id "google_storage_bucket_iam_binding" {
  ids              = [trimsuffix("b/${basename(bucket)} ${role} ${try(condition[0].title, "")}", " ")]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "google_bigquery_dataset_iam_policy" {
  ids              = ["projects/${coalesce(project, provider.project)}/datasets/${dataset_id}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "google_cloud_run_service_iam_policy" {
  ids = [
    "projects/${coalesce(project, provider.project)}/locations/${location}/services/${basename(service)}",
  ]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

# Google assigns the ID

import_id "google_secret_manager_secret_version" {
  second_create = "overwrites"
}

# No importer

# Only the google-beta provider has this type.
import_id "google_project_service_identity" {
  no_importer   = true
  verified      = "docs"
  second_create = "takes_over"
}

import_id "google_service_account_key" {
  no_importer   = true
  verified      = "docs"
  second_create = "duplicates"
}

import_id "google_storage_bucket_object" {
  no_importer   = true
  verified      = "docs"
  second_create = "overwrites"
}

import_id "google_access_context_manager_access_level_condition" {
  also = [
    "google_access_context_manager_service_perimeter_dry_run_egress_policy",
    "google_access_context_manager_service_perimeter_dry_run_ingress_policy",
    "google_access_context_manager_service_perimeter_egress_policy",
    "google_access_context_manager_service_perimeter_ingress_policy",
    "google_backup_dr_service_config",
    "google_bigquery_dataset_access",
    "google_bigtable_gc_policy",
    "google_compute_backend_bucket_signed_url_key",
    "google_compute_backend_service_signed_url_key",
    "google_compute_instance_from_template",
    "google_container_registry",
    "google_dataproc_cluster",
    "google_dataproc_job",
    "google_dialogflow_encryption_spec",
    "google_document_ai_warehouse_location",
    "google_endpoints_service",
    "google_project_default_service_accounts",
    "google_kms_secret_ciphertext",
    "google_public_ca_external_account_key",
    "google_storage_bucket_acl",
    "google_storage_default_object_acl",
    "google_storage_object_acl",
    "google_vertex_ai_dataset",
    "google_vertex_ai_endpoint_with_model_garden_deployment",
    "google_workflows_workflow",
    "google_workload_identity_service_agent",
  ]
  no_importer = true
  verified    = "docs"
}
