# How to import each resource type. A name in an expression is a planned attribute,
# or `provider`, the provider's settings. docs/adoption.md describes the format.
#
# test/adopt imports an object of every type that is marked "ran". Vault's mounts
# and CloudFront's key value stores are absent because they have rules of their own.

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

# Grafana

import_id "grafana_dashboard" {
  ids      = [join(":", compact([org_id, jsondecode(config_json).uid]))]
  verified = "ran"
}

import_id "grafana_data_source" {
  ids           = [trimprefix("${coalesce(org_id, "")}:${uid}", ":")]
  look_up       = { name = name, org_id = coalesce(org_id, "") } # "" is the provider's organisation
  verified      = "docs"
  second_create = "fails"
}

import_id "grafana_folder" {
  ids           = [trimprefix("${coalesce(org_id, "")}:${uid}", ":")]
  verified      = "ran"
  second_create = "fails"
}

# PostgreSQL

import_id "postgresql_database" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "postgresql_extension" {
  ids      = ["${coalesce(database, provider.database)}.${name}"]
  verified = "ran"
}

import_id "postgresql_grant" {
  second_create = "takes_over"
}

import_id "postgresql_role" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "postgresql_schema" {
  ids           = ["${coalesce(database, provider.database)}.${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

# Vault

import_id "vault_approle_auth_backend_role" {
  ids           = ["auth/${backend}/role/${role_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_generic_secret" {
  ids      = ["${path}"]
  verified = "ran"
}

import_id "vault_identity_entity" {
  look_up       = { entity_name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_identity_group" {
  look_up       = { group_name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_jwt_auth_backend_role" {
  ids      = ["auth/${backend}/role/${role_name}"]
  verified = "ran"
}

import_id "vault_kubernetes_auth_backend_role" {
  ids      = ["auth/${backend}/role/${role_name}"]
  verified = "ran"
}

import_id "vault_kv_secret" {
  ids      = ["${path}"]
  verified = "ran"
}

import_id "vault_kv_secret_v2" {
  ids           = ["${mount}/data/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_pki_secret_backend_role" {
  ids      = ["${backend}/roles/${name}"]
  verified = "ran"
}

import_id "vault_policy" {
  ids              = ["${name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_token_auth_backend_role" {
  ids      = ["auth/token/roles/${role_name}"]
  verified = "ran"
}

import_id "vault_transit_secret_backend_key" {
  ids      = ["${backend}/keys/${name}"]
  verified = "ran"
}

# Azure. The others quote their ID when a create fails, which --log reads.

import_id "azurerm_key_vault_secret" {
  look_up       = { name = name, key_vault_id = key_vault_id }
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_monitor_diagnostic_setting" {
  ids           = ["${target_resource_id}|${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_resource_group" {
  ids           = ["/subscriptions/${provider.subscription_id}/resourceGroups/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_role_assignment" {
  ids           = ["${scope}/providers/Microsoft.Authorization/roleAssignments/${name}"]
  verified      = "docs"
  second_create = "fails"
}

# GitHub

import_id "github_branch_protection" {
  ids           = ["${repository_id}:${pattern}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "github_repository" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

# Google Cloud

import_id "google_bigquery_dataset" {
  ids           = [join("/", compact([project, dataset_id]))]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_compute_network" {
  ids           = [join("/", compact([project, name]))]
  verified      = "docs"
  second_create = "fails"
}

import_id "google_project" {
  ids           = ["${project_id}"]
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

# Helm and Kubernetes

import_id "helm_release" {
  ids           = ["${namespace}/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "kubernetes_config_map" {
  ids           = ["${metadata[0].namespace}/${metadata[0].name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "kubernetes_config_map_v1" {
  ids           = ["${metadata[0].namespace}/${metadata[0].name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "kubernetes_namespace" {
  ids           = ["${metadata[0].name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "kubernetes_namespace_v1" {
  ids           = ["${metadata[0].name}"]
  verified      = "docs"
  second_create = "fails"
}
