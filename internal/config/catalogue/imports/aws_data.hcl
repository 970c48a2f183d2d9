# AWS: databases and caches.

import_id "aws_db_cluster_snapshot" {
  ids           = ["${db_cluster_snapshot_identifier}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_db_event_subscription" {
  also = [
    "aws_db_option_group",
    "aws_db_parameter_group",
    "aws_db_proxy",
    "aws_db_subnet_group",
    "aws_dynamodb_table",
    "aws_elasticache_subnet_group",
    "aws_memorydb_subnet_group",
    "aws_neptune_cluster_parameter_group",
    "aws_neptune_parameter_group",
    "aws_neptune_subnet_group",
    "aws_rds_cluster_parameter_group",
  ]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_db_instance" {
  also          = ["aws_rds_cluster_instance"]
  ids           = ["${identifier}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_db_instance_role_association" {
  ids           = ["${db_instance_identifier},${role_arn}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_db_proxy_default_target_group" {
  ids              = ["${db_proxy_name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_db_proxy_endpoint" {
  ids           = ["${db_proxy_name}/${db_proxy_endpoint_name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_db_proxy_target" {
  ids = [
    "${db_proxy_name}/${target_group_name}/RDS_INSTANCE/${db_instance_identifier}",
    "${db_proxy_name}/${target_group_name}/TRACKED_CLUSTER/${db_cluster_identifier}",
  ]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_db_snapshot" {
  ids           = ["${db_snapshot_identifier}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_dms_endpoint" {
  also          = ["aws_dms_s3_endpoint"]
  ids           = ["${endpoint_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_dms_replication_instance" {
  ids           = ["${replication_instance_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_dms_replication_subnet_group" {
  ids           = ["${replication_subnet_group_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_dms_replication_task" {
  ids           = ["${replication_task_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_docdb_cluster" {
  ids      = ["${cluster_identifier}"]
  verified = "docs"
}

import_id "aws_docdb_cluster_instance" {
  ids      = ["${identifier}"]
  verified = "docs"
}

import_id "aws_docdb_cluster_parameter_group" {
  also     = ["aws_docdb_subnet_group"]
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_dynamodb_global_table" {
  also          = ["aws_elasticache_parameter_group"]
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_dynamodb_kinesis_streaming_destination" {
  ids      = ["${table_name},${stream_arn}"]
  verified = "docs"
}

import_id "aws_dynamodb_resource_policy" {
  ids           = ["${resource_arn}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_elasticache_cluster" {
  ids           = ["${cluster_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_elasticache_replication_group" {
  ids           = ["${replication_group_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_elasticache_serverless_cache" {
  ids      = ["${name}"]
  verified = "docs"
}

import_id "aws_elasticache_user" {
  ids           = ["${user_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_elasticache_user_group" {
  ids           = ["${user_group_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_elasticache_user_group_association" {
  ids      = ["${user_group_id},${user_id}"]
  verified = "docs"
}

import_id "aws_neptune_cluster" {
  ids      = ["${cluster_identifier}"]
  verified = "ran"
}

import_id "aws_neptune_cluster_instance" {
  ids      = ["${identifier}"]
  verified = "ran"
}

import_id "aws_rds_cluster" {
  ids           = ["${cluster_identifier}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_rds_cluster_endpoint" {
  ids           = ["${cluster_endpoint_identifier}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_rds_cluster_role_association" {
  ids           = ["${db_cluster_identifier},${role_arn}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_rds_global_cluster" {
  ids           = ["${global_cluster_identifier}"]
  verified      = "ran"
  second_create = "fails"
}
