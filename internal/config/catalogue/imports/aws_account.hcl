# AWS: organisations, sharing, audit and budgets.

import_id "aws_accessanalyzer_analyzer" {
  ids      = ["${analyzer_name}"]
  verified = "docs"
}

import_id "aws_budgets_budget" {
  ids      = ["${provider.account_id}:${name}"]
  verified = "docs"
}

import_id "aws_cloudtrail" {
  ids           = ["arn:${provider.partition}:cloudtrail:${provider.region}:${provider.account_id}:trail/${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_config_aggregate_authorization" {
  ids      = ["${account_id}:${coalesce(authorized_aws_region, region)}"]
  verified = "ran"
}

import_id "aws_config_config_rule" {
  also = [
    "aws_config_configuration_aggregator",
    "aws_config_configuration_recorder",
    "aws_config_delivery_channel",
  ]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_config_configuration_recorder_status" {
  ids              = ["${name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_config_conformance_pack" {
  also          = ["aws_config_organization_managed_rule"]
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_config_remediation_configuration" {
  ids           = ["${config_rule_name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_config_retention_configuration" {
  ids           = ["default"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_guardduty_member" {
  ids      = ["${detector_id}:${account_id}"]
  verified = "docs"
}

import_id "aws_guardduty_organization_admin_account" {
  ids      = ["${admin_account_id}"]
  verified = "ran"
}

import_id "aws_guardduty_organization_configuration" {
  ids              = ["${detector_id}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_organizations_delegated_administrator" {
  ids           = ["${account_id}/${service_principal}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_organizations_organizational_unit" {
  look_up       = { name = name, parent_id = parent_id }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_organizations_policy_attachment" {
  ids           = ["${target_id}:${policy_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_ram_principal_association" {
  ids      = ["${resource_share_arn},${principal}"]
  verified = "docs"
}

import_id "aws_ram_resource_association" {
  ids      = ["${resource_share_arn},${resource_arn}"]
  verified = "docs"
}

import_id "aws_ram_resource_share" {
  look_up       = { name = name, resource_owner = "SELF", resource_share_status = "ACTIVE" }
  verified      = "docs"
  second_create = "duplicates"
}

import_id "aws_ram_sharing_with_organization" {
  ids      = ["${provider.account_id}"]
  verified = "docs"
}

import_id "aws_resourcegroups_group" {
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_securityhub_account" {
  ids           = ["${provider.account_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_ssoadmin_account_assignment" {
  ids = [
    join(",", [principal_id, principal_type, target_id, target_type, permission_set_arn, instance_arn]),
  ]
  verified = "ran"
}

import_id "aws_ssoadmin_managed_policy_attachment" {
  ids      = ["${managed_policy_arn},${permission_set_arn},${instance_arn}"]
  verified = "docs"
}

import_id "aws_ssoadmin_permission_set_inline_policy" {
  ids      = ["${permission_set_arn},${instance_arn}"]
  verified = "docs"
}
