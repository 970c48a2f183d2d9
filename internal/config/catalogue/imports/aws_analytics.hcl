# AWS: warehouses, catalogues, search and streams.

import_id "aws_athena_data_catalog" {
  also     = ["aws_athena_database"]
  ids      = ["${name}"]
  verified = "docs"
}

import_id "aws_athena_named_query" {
  look_up       = { name = name, workgroup = workgroup }
  verified      = "docs"
  second_create = "duplicates"
}

import_id "aws_athena_workgroup" {
  also          = ["aws_redshift_event_subscription", "aws_redshift_scheduled_action"]
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_elasticsearch_domain" {
  also     = ["aws_opensearch_domain"]
  ids      = ["${domain_name}"]
  verified = "docs"
}

import_id "aws_glue_catalog_database" {
  also          = ["aws_glue_connection"]
  ids           = ["${coalesce(catalog_id, provider.account_id)}:${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_glue_catalog_table" {
  ids           = ["${coalesce(catalog_id, provider.account_id)}:${database_name}:${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_glue_crawler" {
  also     = ["aws_glue_job", "aws_glue_trigger"]
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_glue_security_configuration" {
  also = [
    "aws_glue_workflow",
    "aws_kinesis_stream",
    "aws_redshift_parameter_group",
    "aws_redshift_subnet_group",
  ]
  ids           = ["${name}"]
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

import_id "aws_redshift_cluster" {
  ids           = ["${cluster_identifier}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_redshift_cluster_iam_roles" {
  also             = ["aws_redshift_logging", "aws_redshift_snapshot_copy"]
  ids              = ["${cluster_identifier}"]
  verified         = "docs"
  imports_any_name = true
}

import_id "aws_redshift_cluster_snapshot" {
  ids           = ["${snapshot_identifier}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_redshift_endpoint_access" {
  also     = ["aws_redshiftserverless_endpoint_access"]
  ids      = ["${endpoint_name}"]
  verified = "docs"
}

import_id "aws_redshift_snapshot_copy_grant" {
  ids           = ["${snapshot_copy_grant_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_redshift_snapshot_schedule" {
  ids           = ["${identifier}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_redshift_snapshot_schedule_association" {
  ids      = ["${cluster_identifier}/${schedule_identifier}"]
  verified = "docs"
}

import_id "aws_redshiftserverless_namespace" {
  ids      = ["${namespace_name}"]
  verified = "docs"
}

import_id "aws_redshiftserverless_workgroup" {
  ids      = ["${workgroup_name}"]
  verified = "docs"
}
