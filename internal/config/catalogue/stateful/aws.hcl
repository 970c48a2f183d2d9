# AWS resource types whose contents the next apply cannot create again.
# docs/configuration.md explains the arguments.

# Databases

stateful "aws_db_instance" {
  holds    = "rows"
  unless   = is_set(replicate_source_db)
  verified = "schema"
  protected_if = {
    "deletion_protection is on" = deletion_protection

    "skip_final_snapshot is off and final_snapshot_identifier is not set" = (
      !skip_final_snapshot && !is_set(final_snapshot_identifier)
    )
  }
  softened_if = {
    "a final snapshot named ${final_snapshot_identifier} is taken" = (
      !skip_final_snapshot && is_set(final_snapshot_identifier)
    )
  }
}

stateful "aws_rds_cluster" {
  holds    = "rows"
  unless   = is_set(replication_source_identifier)
  verified = "schema"
  protected_if = {
    "deletion_protection is on" = deletion_protection

    "skip_final_snapshot is off and final_snapshot_identifier is not set" = (
      !skip_final_snapshot && !is_set(final_snapshot_identifier)
    )
  }
  softened_if = {
    "a final snapshot named ${final_snapshot_identifier} is taken" = (
      !skip_final_snapshot && is_set(final_snapshot_identifier)
    )
  }
}

stateful "aws_docdb_cluster" {
  holds    = "documents"
  verified = "schema"
  protected_if = {
    "deletion_protection is on" = deletion_protection

    "skip_final_snapshot is off and final_snapshot_identifier is not set" = (
      !skip_final_snapshot && !is_set(final_snapshot_identifier)
    )
  }
  softened_if = {
    "a final snapshot named ${final_snapshot_identifier} is taken" = (
      !skip_final_snapshot && is_set(final_snapshot_identifier)
    )
  }
}

stateful "aws_neptune_cluster" {
  holds    = "graph"
  unless   = is_set(replication_source_identifier)
  verified = "schema"
  protected_if = {
    "deletion_protection is on" = deletion_protection

    "skip_final_snapshot is off and final_snapshot_identifier is not set" = (
      !skip_final_snapshot && !is_set(final_snapshot_identifier)
    )
  }
  softened_if = {
    "a final snapshot named ${final_snapshot_identifier} is taken" = (
      !skip_final_snapshot && is_set(final_snapshot_identifier)
    )
  }
}

stateful "aws_neptunegraph_graph" {
  holds    = "graph"
  verified = "schema"
  protected_if = {
    "deletion_protection is on" = deletion_protection
  }
}

stateful "aws_redshift_cluster" {
  holds    = "rows"
  verified = "schema"
  protected_if = {
    "skip_final_snapshot is off and final_snapshot_identifier is not set" = (
      !skip_final_snapshot && !is_set(final_snapshot_identifier)
    )
  }
  softened_if = {
    "a final snapshot named ${final_snapshot_identifier} is taken" = (
      !skip_final_snapshot && is_set(final_snapshot_identifier)
    )
  }
}

stateful "aws_lightsail_database" {
  holds    = "rows"
  verified = "schema"
  protected_if = {
    "skip_final_snapshot is off and final_snapshot_name is not set" = (
      !skip_final_snapshot && !is_set(final_snapshot_name)
    )
  }
  softened_if = {
    "a final snapshot named ${final_snapshot_name} is taken" = !skip_final_snapshot && is_set(final_snapshot_name)
  }
}

stateful "aws_dsql_cluster" {
  holds    = "rows"
  verified = "schema"
  protected_if = {
    "deletion_protection_enabled is on" = deletion_protection_enabled && !is_set(force_destroy)
  }
}

stateful "aws_dynamodb_table" {
  holds    = "items"
  verified = "ran"
  protected_if = {
    "deletion_protection_enabled is on" = deletion_protection_enabled
  }
}

stateful "aws_elasticache_cluster" {
  holds    = "keys and values"
  unless   = engine == "memcached" || is_set(replication_group_id)
  verified = "schema"
  softened_if = {
    "a final snapshot named ${final_snapshot_identifier} is taken" = is_set(final_snapshot_identifier)
  }
}

stateful "aws_elasticache_replication_group" {
  holds    = "keys and values"
  verified = "schema"
  softened_if = {
    "a final snapshot named ${final_snapshot_identifier} is taken" = is_set(final_snapshot_identifier)
  }
}

stateful "aws_memorydb_cluster" {
  holds    = "keys and values"
  verified = "schema"
  softened_if = {
    "a final snapshot named ${final_snapshot_name} is taken" = is_set(final_snapshot_name)
  }
}

stateful "aws_elasticache_serverless_cache" {
  holds    = "keys and values"
  verified = "schema"
}

stateful "aws_redshiftserverless_namespace" {
  holds    = "rows"
  verified = "schema"
}

stateful "aws_keyspaces_table" {
  holds    = "rows"
  verified = "schema"
}

stateful "aws_keyspaces_keyspace" {
  holds    = "tables"
  verified = "schema"
}

stateful "aws_timestreamwrite_table" {
  holds    = "time series"
  verified = "schema"
}

stateful "aws_timestreaminfluxdb_db_instance" {
  holds    = "time series"
  verified = "schema"
}

stateful "aws_docdbelastic_cluster" {
  holds    = "documents"
  verified = "schema"
}

stateful "aws_opensearch_domain" {
  holds    = "documents"
  verified = "schema"
}

stateful "aws_elasticsearch_domain" {
  holds    = "documents"
  verified = "schema"
}

stateful "aws_opensearchserverless_collection" {
  holds    = "documents"
  verified = "schema"
}

# Storage and backups

stateful "aws_s3_bucket" {
  holds    = "objects"
  verified = "ran"
  protected_if = {
    "force_destroy is off, so only an empty bucket can be deleted" = !is_set(force_destroy)
  }
}

stateful "aws_s3_directory_bucket" {
  holds    = "objects"
  verified = "schema"
  protected_if = {
    "force_destroy is off, so only an empty bucket can be deleted" = !is_set(force_destroy)
  }
}

stateful "aws_s3tables_table_bucket" {
  holds    = "tables"
  verified = "schema"
  protected_if = {
    "force_destroy is off, so only an empty bucket can be deleted" = !is_set(force_destroy)
  }
}

stateful "aws_s3vectors_vector_bucket" {
  holds    = "vectors"
  verified = "schema"
  protected_if = {
    "force_destroy is off, so only an empty bucket can be deleted" = !is_set(force_destroy)
  }
}

stateful "aws_lightsail_bucket" {
  holds    = "objects"
  verified = "schema"
  protected_if = {
    "force_delete is off, so only an empty bucket can be deleted" = !is_set(force_delete)
  }
}

stateful "aws_glacier_vault" {
  holds    = "archives"
  verified = "schema"
  protected_if = {
    "only an empty vault can be deleted" = true
  }
}

stateful "aws_backup_vault" {
  holds    = "recovery points"
  verified = "schema"
  protected_if = {
    "force_destroy is off, so only an empty vault can be deleted" = !is_set(force_destroy)
  }
}

stateful "aws_ebs_volume" {
  holds    = "files"
  verified = "schema"
  softened_if = {
    "a final snapshot is taken" = final_snapshot
  }
}

stateful "aws_fsx_ontap_volume" {
  holds    = "files"
  verified = "schema"
  softened_if = {
    "a final backup is taken" = !skip_final_backup && ontap_volume_type == "RW"
  }
}

stateful "aws_fsx_openzfs_file_system" {
  holds    = "files"
  verified = "schema"
  softened_if = {
    "a final backup is taken" = !skip_final_backup
  }
}

stateful "aws_fsx_windows_file_system" {
  holds    = "files"
  verified = "schema"
  softened_if = {
    "a final backup is taken" = !skip_final_backup
  }
}

stateful "aws_fsx_lustre_file_system" {
  holds    = "files"
  verified = "schema"
}

stateful "aws_fsx_openzfs_volume" {
  holds    = "files"
  verified = "schema"
}

stateful "aws_efs_file_system" {
  holds    = "files"
  verified = "schema"
}

stateful "aws_lightsail_disk" {
  holds    = "files"
  verified = "schema"
}

stateful "aws_s3tables_table" {
  holds    = "rows"
  verified = "schema"
}

stateful "aws_ebs_snapshot" {
  holds    = "backup"
  verified = "schema"
}

stateful "aws_db_snapshot" {
  holds    = "backup"
  verified = "schema"
}

stateful "aws_db_cluster_snapshot" {
  holds    = "backup"
  verified = "schema"
}

# Queues, streams and logs

stateful "aws_cloudwatch_log_group" {
  holds    = "logs"
  verified = "schema"
  protected_if = {
    "deletion_protection_enabled is on" = deletion_protection_enabled && !is_set(skip_destroy)
  }
  softened_if = {
    "skip_destroy is on, so the log group only leaves the state" = skip_destroy
  }
}

stateful "aws_sqs_queue" {
  holds    = "messages"
  verified = "schema"
}

stateful "aws_mq_broker" {
  holds    = "messages"
  verified = "schema"
}

stateful "aws_msk_cluster" {
  holds    = "messages"
  verified = "schema"
}

stateful "aws_msk_serverless_cluster" {
  holds    = "messages"
  verified = "schema"
}

stateful "aws_kinesis_stream" {
  holds    = "records"
  verified = "schema"
}

stateful "aws_cloudtrail_event_data_store" {
  holds    = "events"
  verified = "schema"
}

stateful "aws_prometheus_workspace" {
  holds    = "metrics"
  verified = "schema"
}

stateful "aws_grafana_workspace" {
  holds    = "dashboards"
  verified = "schema"
}

# Repositories

stateful "aws_ecr_repository" {
  holds    = "images"
  verified = "schema"
  protected_if = {
    "force_delete is off, so only an empty repository can be deleted" = !is_set(force_delete)
  }
}

stateful "aws_ecrpublic_repository" {
  holds    = "images"
  verified = "schema"
  protected_if = {
    "force_destroy is off, so only an empty repository can be deleted" = !is_set(force_destroy)
  }
}

stateful "aws_codecommit_repository" {
  holds    = "commits"
  verified = "schema"
}

stateful "aws_codeartifact_repository" {
  holds    = "packages"
  verified = "schema"
}

# Keys, secrets and users

stateful "aws_kms_key" {
  holds    = "key material"
  verified = "schema"
  softened_if = {
    "the delete can be undone for ${deletion_window_in_days} days" = is_set(deletion_window_in_days)
    "the delete can be undone for 30 days"                         = !is_set(deletion_window_in_days)
  }
}

stateful "aws_kms_external_key" {
  holds    = "key material"
  verified = "schema"
  softened_if = {
    "the delete can be undone for ${deletion_window_in_days} days" = is_set(deletion_window_in_days)
    "the delete can be undone for 30 days"                         = !is_set(deletion_window_in_days)
  }
}

stateful "aws_acmpca_certificate_authority" {
  holds    = "private key"
  verified = "schema"
  softened_if = {
    "the delete can be undone for ${permanent_deletion_time_in_days} days" = is_set(permanent_deletion_time_in_days)

    "the delete can be undone for 30 days" = !is_set(permanent_deletion_time_in_days)
  }
}

stateful "aws_secretsmanager_secret" {
  holds    = "secret versions"
  verified = "schema"
  softened_if = {
    "the delete can be undone for ${recovery_window_in_days} days" = is_set(recovery_window_in_days)
  }
}

stateful "aws_cognito_user_pool" {
  holds    = "users"
  verified = "schema"
  protected_if = {
    "deletion_protection is ACTIVE" = deletion_protection == "ACTIVE"
  }
}

stateful "aws_paymentcryptography_key" {
  holds    = "key material"
  verified = "schema"
}

stateful "aws_cloudhsm_v2_cluster" {
  holds    = "keys"
  verified = "schema"
}

stateful "aws_cognito_identity_pool" {
  holds    = "identities"
  verified = "schema"
}

stateful "aws_directory_service_directory" {
  holds    = "users"
  verified = "schema"
}

stateful "aws_cloudfront_key_value_store" {
  holds    = "keys"
  verified = "schema"
}

stateful "aws_cloudfrontkeyvaluestore_keys_exclusive" {
  holds    = "keys"
  verified = "schema"
}

stateful "aws_cloudfrontkeyvaluestore_key" {
  holds    = "value"
  verified = "schema"
}

# Accounts, clusters and machines

stateful "aws_organizations_account" {
  holds    = "resources"
  verified = "schema"
  softened_if = {
    "close_on_deletion is off, so the account only leaves the organization" = !is_set(close_on_deletion)
  }
}

stateful "aws_eks_cluster" {
  holds    = "Kubernetes objects"
  verified = "schema"
  protected_if = {
    "deletion_protection is on" = deletion_protection
  }
}

# Machines are replaced every day. A machine counts as holding data only if its owner protects it.
stateful "aws_instance" {
  holds    = "local disks"
  unless   = !is_set(disable_api_termination)
  verified = "schema"
  protected_if = {
    "disable_api_termination is on" = disable_api_termination && !is_set(force_destroy)
  }
}

# These hold nothing, although they have an argument such as force_destroy or deletion_protection.

stateful "aws_athena_workgroup" {
  unless   = true
  verified = "schema"
}

stateful "aws_autoscaling_group" {
  unless   = true
  verified = "schema"
}

stateful "aws_cloudwatch_event_rule" {
  unless   = true
  verified = "schema"
}

stateful "aws_cloudwatch_event_target" {
  unless   = true
  verified = "schema"
}

stateful "aws_ecs_service" {
  unless   = true
  verified = "schema"
}

stateful "aws_ecs_task_set" {
  unless   = true
  verified = "schema"
}

stateful "aws_iam_user" {
  unless   = true
  verified = "schema"
}

stateful "aws_rds_cluster_instance" {
  unless   = true
  verified = "schema"
}

stateful "aws_s3_bucket_object" {
  unless   = true
  verified = "schema"
}

stateful "aws_s3_object" {
  unless   = true
  verified = "schema"
}

stateful "aws_s3_object_copy" {
  unless   = true
  verified = "schema"
}

stateful "aws_service_discovery_service" {
  unless   = true
  verified = "schema"
}

stateful "aws_spot_instance_request" {
  unless   = true
  verified = "schema"
}

stateful "aws_alb" {
  unless   = true
  verified = "schema"
  protected_if = {
    "enable_deletion_protection is on" = enable_deletion_protection
  }
}

stateful "aws_lb" {
  unless   = true
  verified = "schema"
  protected_if = {
    "enable_deletion_protection is on" = enable_deletion_protection
  }
}
