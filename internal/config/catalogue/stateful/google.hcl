# Google Cloud resource types whose contents the next apply cannot create again.
# docs/configuration.md explains the arguments.
#
# The provider looks at deletion_policy first, so with ABANDON no other protection makes the delete fail.

# Databases

stateful "google_sql_database_instance" {
  holds    = "databases"
  unless   = instance_type == "READ_REPLICA_INSTANCE"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT"        = deletion_policy == "PREVENT"
    "deletion_protection is on"         = deletion_protection && deletion_policy != "ABANDON"
    "deletion_protection_enabled is on" = settings[0].deletion_protection_enabled && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
    "a final backup is taken"                                 = settings[0].final_backup_config[0].enabled
    "its backups are kept"                                    = settings[0].retain_backups_on_delete
  }
}

stateful "google_sql_database" {
  holds    = "rows"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_alloydb_cluster" {
  holds    = "databases"
  unless   = cluster_type == "SECONDARY"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_spanner_instance" {
  holds    = "databases"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_spanner_database" {
  holds    = "rows"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT"   = deletion_policy == "PREVENT"
    "deletion_protection is on"    = deletion_protection && deletion_policy != "ABANDON"
    "enable_drop_protection is on" = enable_drop_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_bigtable_instance" {
  holds    = "tables"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_bigtable_table" {
  holds    = "rows"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT"       = deletion_policy == "PREVENT"
    "deletion_protection is PROTECTED" = deletion_protection == "PROTECTED" && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_bigquery_dataset" {
  holds    = "tables"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"

    "delete_contents_on_destroy is off, so only an empty dataset can be deleted" = (
      !is_set(delete_contents_on_destroy) && deletion_policy != "ABANDON"
    )
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_bigquery_table" {
  holds    = "rows"
  unless   = type == "VIEW" || type == "MATERIALIZED_VIEW" || type == "EXTERNAL"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_firestore_database" {
  holds    = "documents"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"

    "delete_protection_state is on" = (
      delete_protection_state == "DELETE_PROTECTION_ENABLED" && deletion_policy != "ABANDON"
    )
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_oracle_database_autonomous_database" {
  holds    = "rows"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_redis_instance" {
  holds    = "keys and values"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_redis_cluster" {
  holds    = "keys and values"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT"        = deletion_policy == "PREVENT"
    "deletion_protection_enabled is on" = deletion_protection_enabled && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_memorystore_instance" {
  holds    = "keys and values"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT"        = deletion_policy == "PREVENT"
    "deletion_protection_enabled is on" = deletion_protection_enabled && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_dataproc_metastore_service" {
  holds    = "table definitions"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_healthcare_dataset" {
  holds    = "health records"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_healthcare_fhir_store" {
  holds    = "health records"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_healthcare_dicom_store" {
  holds    = "images"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_healthcare_hl7_v2_store" {
  holds    = "messages"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

# Storage and backups

stateful "google_storage_bucket" {
  holds    = "objects"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"

    "force_destroy is off, so only an empty bucket can be deleted" = (
      !is_set(force_destroy) && deletion_policy != "ABANDON"
    )
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"

    "soft delete keeps it for at least 7 days" = soft_delete_policy[0].retention_duration_seconds >= 604800
  }
}

stateful "google_compute_disk" {
  holds    = "files"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
    "a final snapshot is taken"                               = create_snapshot_before_destroy
  }
}

stateful "google_compute_region_disk" {
  holds    = "files"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
    "a final snapshot is taken"                               = create_snapshot_before_destroy
  }
}

stateful "google_filestore_instance" {
  holds    = "files"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT"        = deletion_policy == "PREVENT"
    "deletion_protection_enabled is on" = deletion_protection_enabled && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_netapp_volume" {
  holds    = "files"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_lustre_instance" {
  holds    = "files"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_compute_snapshot" {
  holds    = "backup"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_filestore_backup" {
  holds    = "backup"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_alloydb_backup" {
  holds    = "backup"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_backup_dr_backup_vault" {
  holds    = "backups"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

# Queues, logs and repositories

stateful "google_pubsub_subscription" {
  holds    = "messages"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_managed_kafka_cluster" {
  holds    = "messages"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_managed_kafka_topic" {
  holds    = "messages"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_cloud_tasks_queue" {
  holds    = "tasks"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_artifact_registry_repository" {
  holds    = "images and packages"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_sourcerepo_repository" {
  holds    = "commits"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_secure_source_manager_repository" {
  holds    = "commits"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

# Every project has these two buckets. A destroy only removes them from the state.
stateful "google_logging_project_bucket_config" {
  holds    = "logs"
  unless   = bucket_id == "_Default" || bucket_id == "_Required"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

# Keys, secrets and users

stateful "google_kms_crypto_key" {
  holds    = "key material"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state"                      = deletion_policy == "ABANDON"
    "the delete can be undone until the key's destroy_scheduled_duration ends" = true
  }
}

stateful "google_kms_crypto_key_version" {
  holds    = "key material"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state"                      = deletion_policy == "ABANDON"
    "the delete can be undone until the key's destroy_scheduled_duration ends" = true
  }
}

stateful "google_privateca_certificate_authority" {
  holds    = "private key"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
    "the delete can be undone for 30 days"                = !is_set(skip_grace_period)
  }
}

stateful "google_secret_manager_secret" {
  holds    = "secret versions"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_secret_manager_regional_secret" {
  holds    = "secret versions"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_active_directory_domain" {
  holds    = "users"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_identity_platform_tenant" {
  holds    = "users"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

# Projects, clusters and machines

stateful "google_project" {
  holds    = "resources"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

stateful "google_container_cluster" {
  holds    = "Kubernetes objects"
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

# Machines are replaced every day. A machine counts as holding data only if its owner protects it.
stateful "google_compute_instance" {
  holds    = "local disks"
  unless   = !is_set(deletion_protection)
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
  softened_if = {
    "deletion_policy is ABANDON, so it only leaves the state" = deletion_policy == "ABANDON"
  }
}

# These hold nothing, although deletion_protection is on by default.

stateful "google_cloud_run_v2_job" {
  unless   = true
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
}

stateful "google_cloud_run_v2_service" {
  unless   = true
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
}

stateful "google_cloud_run_v2_worker_pool" {
  unless   = true
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
}

stateful "google_workflows_workflow" {
  unless   = true
  verified = "schema"
  protected_if = {
    "deletion_policy is PREVENT" = deletion_policy == "PREVENT"
    "deletion_protection is on"  = deletion_protection && deletion_policy != "ABANDON"
  }
}
