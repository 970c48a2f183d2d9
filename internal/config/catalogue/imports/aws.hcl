# AWS

import_id "aws_cloudwatch_event_bus" {
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_cloudwatch_event_rule" {
  ids           = [trimprefix("${event_bus_name}/${name}", "default/")]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_cloudwatch_event_target" {
  ids           = ["${event_bus_name}/${rule}/${target_id}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_cloudwatch_log_group" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_dynamodb_table" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_ecr_repository" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_ecr_repository_policy" {
  ids      = ["${repository}"]
  verified = "ran"
}

import_id "aws_iam_access_key" {
  second_create = "duplicates"
}

import_id "aws_iam_group" {
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_iam_group_policy" {
  ids      = ["${group}:${name}"]
  verified = "ran"
}

import_id "aws_iam_group_policy_attachment" {
  ids      = ["${group}/${policy_arn}"]
  verified = "ran"
}

import_id "aws_iam_instance_profile" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_policy" {
  ids           = ["arn:${provider.partition}:iam::${provider.account_id}:policy${path}${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_role" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_role_policy" {
  ids           = ["${role}:${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_iam_role_policy_attachment" {
  ids           = ["${role}/${policy_arn}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_iam_user" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_user_policy" {
  ids      = ["${user}:${name}"]
  verified = "ran"
}

import_id "aws_iam_user_policy_attachment" {
  ids      = ["${user}/${policy_arn}"]
  verified = "ran"
}

import_id "aws_kms_alias" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_kms_key" {
  second_create = "duplicates"
}

import_id "aws_route53_record" {
  ids           = [join("_", compact(["${zone_id}_${name}_${type}", set_identifier]))]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_route53_zone" {
  look_up       = { name = name, private_zone = length(vpc) > 0 }
  verified      = "ran"
  second_create = "duplicates"
}

import_id "aws_s3_bucket" {
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_s3_bucket_acl" {
  ids              = [join(",", compact([bucket, acl]))]
  verified         = "ran"
  imports_any_name = true
}

import_id "aws_s3_bucket_cors_configuration" {
  ids      = ["${bucket}"]
  verified = "ran"
}

import_id "aws_s3_bucket_notification" {
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
}

import_id "aws_s3_bucket_ownership_controls" {
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
}

import_id "aws_s3_bucket_policy" {
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_s3_bucket_public_access_block" {
  ids           = ["${bucket}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_s3_bucket_server_side_encryption_configuration" {
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
}

import_id "aws_s3_bucket_versioning" {
  ids              = ["${bucket}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "takes_over"
}

import_id "aws_secretsmanager_secret" {
  look_up       = { name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_secretsmanager_secret_version" {
  second_create = "overwrites"
}

import_id "aws_security_group" {
  look_up       = { name = name, vpc_id = vpc_id }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_security_group_rule" {
  ids = [
    join("_", concat([security_group_id, type, protocol, from_port, to_port], coalesce(cidr_blocks, [source_security_group_id]))),
  ]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_sns_topic" {
  ids           = ["arn:${provider.partition}:sns:${provider.region}:${provider.account_id}:${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_sns_topic_policy" {
  ids              = ["${arn}"]
  verified         = "ran"
  imports_any_name = true
}

import_id "aws_sns_topic_subscription" {
  second_create = "takes_over"
}

import_id "aws_sqs_queue" {
  ids           = ["https://sqs.${provider.region}.${provider.dns_suffix}/${provider.account_id}/${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_ssm_parameter" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_subnet" {
  look_up       = { vpc_id = vpc_id, cidr_block = cidr_block }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_vpc" {
  look_up       = { cidr_block = cidr_block, tags = merge(tags, {}) }
  verified      = "ran"
  second_create = "duplicates"
}

import_id "aws_vpc_security_group_ingress_rule" {
  second_create = "fails"
}
