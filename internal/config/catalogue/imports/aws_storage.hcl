# AWS: buckets, file systems and backups.

import_id "aws_backup_vault" {
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_backup_vault_lock_configuration" {
  ids              = ["${backup_vault_name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_backup_vault_notifications" {
  ids      = ["${backup_vault_name}"]
  verified = "docs"
}

import_id "aws_backup_vault_policy" {
  ids           = ["${backup_vault_name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_efs_backup_policy" {
  ids              = ["${file_system_id}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

# A second create fails if the block has a creation_token, and makes a duplicate if not.
import_id "aws_efs_file_system" {
  look_up  = { creation_token = creation_token }
  verified = "ran"
}

import_id "aws_efs_file_system_policy" {
  ids      = ["${file_system_id}"]
  verified = "ran"
}

import_id "aws_efs_replication_configuration" {
  ids      = ["${source_file_system_id}"]
  verified = "docs"
}

import_id "aws_glacier_vault" {
  ids      = ["${name}"]
  verified = "docs"
}

import_id "aws_s3_access_point" {
  ids           = ["${coalesce(account_id, provider.account_id)}:${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_s3_account_public_access_block" {
  ids           = ["${coalesce(account_id, provider.account_id)}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_s3_bucket" {
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "fails"
}

# Every bucket has these settings.
import_id "aws_s3_bucket_accelerate_configuration" {
  also = [
    "aws_s3_bucket_notification",
    "aws_s3_bucket_ownership_controls",
    "aws_s3_bucket_server_side_encryption_configuration",
  ]
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_s3_bucket_acl" {
  ids              = [join(",", compact([bucket, acl]))]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_s3_bucket_analytics_configuration" {
  ids           = ["${bucket}:${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_s3_bucket_cors_configuration" {
  also = [
    "aws_s3_bucket_lifecycle_configuration",
    "aws_s3_bucket_logging",
    "aws_s3_bucket_replication_configuration",
    "aws_s3_bucket_website_configuration",
  ]
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_s3_bucket_intelligent_tiering_configuration" {
  also     = ["aws_s3_bucket_metric"]
  ids      = ["${bucket}:${name}"]
  verified = "docs"
}

import_id "aws_s3_bucket_inventory" {
  ids           = ["${bucket}:${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_s3_bucket_object" {
  ids           = ["${bucket}/${key}"]
  verified      = "ran"
  second_create = "overwrites"
}

# A bucket that sets object_lock_enabled has this configuration, with no rule at first.
import_id "aws_s3_bucket_object_lock_configuration" {
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_s3_bucket_policy" {
  also          = ["aws_s3_bucket_public_access_block"]
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "takes_over"
}

# Every bucket has these settings.
import_id "aws_s3_bucket_request_payment_configuration" {
  ids              = ["${bucket}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_s3_bucket_versioning" {
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "takes_over"
}

import_id "aws_s3control_access_point_policy" {
  ids           = ["${access_point_arn}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_transfer_user" {
  ids      = ["${server_id}/${user_name}"]
  verified = "ran"
}

# AWS assigns the ID

# ../lookups.hcl finds this type.
import_id "aws_efs_mount_target" {
  second_create = "fails"
}
