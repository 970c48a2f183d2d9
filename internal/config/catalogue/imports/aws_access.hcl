# AWS: identities, keys, secrets, certificates and firewalls.

import_id "aws_acm_certificate" {
  look_up       = { domain = domain_name, statuses = ["ISSUED", "PENDING_VALIDATION"], tags = merge(tags, {}) }
  verified      = "ran"
  second_create = "duplicates"
}

import_id "aws_iam_account_alias" {
  ids      = ["${account_alias}"]
  verified = "ran"
}

import_id "aws_iam_account_password_policy" {
  ids           = ["iam-account-password-policy"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_iam_group" {
  also = [
    "aws_iam_instance_profile",
    "aws_iam_role",
    "aws_iam_server_certificate",
    "aws_iam_user",
    "aws_kms_alias",
    "aws_ssm_document",
    "aws_ssm_parameter",
  ]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_group_policies_exclusive" {
  also             = ["aws_iam_group_policy_attachments_exclusive"]
  ids              = ["${group_name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_iam_group_policy" {
  ids           = ["${group}:${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_iam_group_policy_attachment" {
  ids           = ["${group}/${policy_arn}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_iam_openid_connect_provider" {
  ids = [
    "arn:${provider.partition}:iam::${provider.account_id}:oidc-provider/${trimprefix(url, "https://")}",
  ]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_policy" {
  ids           = ["arn:${provider.partition}:iam::${provider.account_id}:policy${path}${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_role_policies_exclusive" {
  also             = ["aws_iam_role_policy_attachments_exclusive"]
  ids              = ["${role_name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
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

import_id "aws_iam_saml_provider" {
  ids           = ["arn:${provider.partition}:iam::${provider.account_id}:saml-provider/${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_user_group_membership" {
  ids              = [join("/", concat([user], groups))]
  verified         = "ran"
  imports_any_name = true
  second_create    = "takes_over"
}

# An import does not read the password or its length, so the block must ignore changes to `password_length`.
import_id "aws_iam_user_login_profile" {
  ids           = ["${user}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_iam_user_policies_exclusive" {
  also             = ["aws_iam_user_policy_attachments_exclusive"]
  ids              = ["${user_name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_iam_user_policy" {
  ids           = ["${user}:${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_iam_user_policy_attachment" {
  ids           = ["${user}/${policy_arn}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_kms_key_policy" {
  ids              = ["${key_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_secretsmanager_secret" {
  look_up       = { name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_secretsmanager_secret_policy" {
  ids              = ["${secret_arn}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_secretsmanager_secret_rotation" {
  ids              = ["${secret_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_shield_protection" {
  look_up       = { resource_arn = resource_arn }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_wafv2_web_acl_association" {
  ids           = ["${web_acl_arn},${resource_arn}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_wafv2_web_acl_logging_configuration" {
  ids           = ["${resource_arn}"]
  verified      = "ran"
  second_create = "overwrites"
}

# AWS assigns the ID

# `terraform query` lists these types.
import_id "aws_iam_access_key" {
  also          = ["aws_kms_key"]
  second_create = "duplicates"
}

# ../lookups.hcl finds these types.
import_id "aws_iam_service_linked_role" {
  also          = ["aws_wafv2_ip_set", "aws_wafv2_regex_pattern_set", "aws_wafv2_web_acl"]
  second_create = "fails"
}

# `terraform query` lists this type.
import_id "aws_secretsmanager_secret_version" {
  second_create = "overwrites"
}

# No importer

import_id "aws_acm_certificate_validation" {
  also          = ["aws_iam_group_membership", "aws_iam_policy_attachment"]
  no_importer   = true
  second_create = "takes_over"
}
