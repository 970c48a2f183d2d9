# AWS: buckets, databases and streams.

import_id "aws_s3_bucket" {
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_s3_bucket_policy" {
  also          = ["aws_s3_bucket_public_access_block"]
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_s3_bucket_cors_configuration" {
  also = [
    "aws_s3_bucket_logging",
    "aws_s3_bucket_replication_configuration",
    "aws_s3_bucket_website_configuration",
  ]
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_s3_bucket_lifecycle_configuration" {
  ids           = ["${bucket}"]
  verified      = "docs"
  second_create = "overwrites"
}

# Every bucket has these settings.
import_id "aws_s3_bucket_notification" {
  also             = ["aws_s3_bucket_ownership_controls", "aws_s3_bucket_server_side_encryption_configuration"]
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_s3_bucket_versioning" {
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "takes_over"
}

import_id "aws_s3_bucket_acl" {
  ids              = [join(",", compact([bucket, acl]))]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_athena_workgroup" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_db_event_subscription" {
  also = [
    "aws_db_parameter_group",
    "aws_dynamodb_table",
    "aws_elasticache_subnet_group",
    "aws_kinesis_stream",
    "aws_rds_cluster_parameter_group",
  ]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_db_subnet_group" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_db_instance" {
  ids           = ["${identifier}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_rds_cluster_instance" {
  ids           = ["${identifier}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_rds_cluster" {
  ids           = ["${cluster_identifier}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_elasticache_cluster" {
  ids           = ["${cluster_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_elasticache_parameter_group" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_elasticache_replication_group" {
  ids           = ["${replication_group_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_glue_catalog_database" {
  ids           = ["${coalesce(catalog_id, provider.account_id)}:${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_glue_catalog_table" {
  ids           = ["${coalesce(catalog_id, provider.account_id)}:${database_name}:${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_kinesis_firehose_delivery_stream" {
  ids = [
    "arn:${provider.partition}:firehose:${provider.region}:${provider.account_id}:deliverystream/${name}",
  ]
  verified      = "ran"
  second_create = "fails"
}

# A second create fails if the block has a creation_token, and makes a duplicate if not.
import_id "aws_efs_file_system" {
  look_up  = { creation_token = creation_token }
  verified = "ran"
}

import_id "aws_athena_database" {
  also = [
    "aws_backup_vault",
    "aws_docdb_cluster_parameter_group",
    "aws_docdb_subnet_group",
    "aws_elasticache_serverless_cache",
    "aws_glue_crawler",
    "aws_glue_trigger",
  ]
  ids      = ["${name}"]
  verified = "docs"
}

import_id "aws_backup_vault_lock_configuration" {
  also     = ["aws_backup_vault_notifications"]
  ids      = ["${backup_vault_name}"]
  verified = "docs"
}

import_id "aws_docdb_cluster" {
  also     = ["aws_neptune_cluster"]
  ids      = ["${cluster_identifier}"]
  verified = "docs"
}

import_id "aws_docdb_cluster_instance" {
  also     = ["aws_neptune_cluster_instance"]
  ids      = ["${identifier}"]
  verified = "docs"
}

import_id "aws_efs_file_system_policy" {
  also     = ["aws_efs_backup_policy"]
  ids      = ["${file_system_id}"]
  verified = "docs"
}

import_id "aws_opensearch_domain" {
  also     = ["aws_elasticsearch_domain"]
  ids      = ["${domain_name}"]
  verified = "docs"
}

import_id "aws_s3_bucket_metric" {
  also     = ["aws_s3_bucket_intelligent_tiering_configuration"]
  ids      = ["${bucket}:${name}"]
  verified = "docs"
}

import_id "aws_transfer_user" {
  ids      = ["${server_id}/${user_name}"]
  verified = "docs"
}

# AWS assigns the ID

# ../lookups.hcl finds this type.
import_id "aws_efs_mount_target" {
  second_create = "fails"
}
