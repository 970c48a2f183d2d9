# AWS: containers, functions and scaling.

import_id "aws_autoscaling_group" {
  also          = ["aws_ecr_repository", "aws_eks_cluster", "aws_launch_configuration"]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_codebuild_project" {
  # Provider 6 takes only the ARN.
  ids = [
    "arn:${provider.partition}:codebuild:${provider.region}:${provider.account_id}:project/${name}",
    "${name}",
  ]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_autoscaling_policy" {
  ids           = ["${autoscaling_group_name}/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_ecr_lifecycle_policy" {
  also          = ["aws_ecr_repository_policy"]
  ids           = ["${repository}"]
  verified      = "ran"
  second_create = "overwrites"
}

# Every registry has these settings, with default values at first.
import_id "aws_ecr_registry_scanning_configuration" {
  also             = ["aws_ecr_replication_configuration"]
  ids              = ["${provider.account_id}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_ecs_cluster" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_ecs_cluster_capacity_providers" {
  ids              = ["${cluster_name}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_ecs_service" {
  ids           = ["${basename(coalesce(cluster, "default"))}/${name}"]
  verified      = "docs"
  second_create = "fails"
}

# This finds the latest revision. A second create adds one.
import_id "aws_ecs_task_definition" {
  look_up       = { task_definition = family }
  verified      = "ran"
  second_create = "duplicates"
}

import_id "aws_eks_access_entry" {
  ids           = ["${cluster_name}:${principal_arn}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_eks_addon" {
  ids           = ["${cluster_name}:${addon_name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_eks_node_group" {
  ids           = ["${cluster_name}:${node_group_name}"]
  verified      = "ran"
  second_create = "fails"
}

# An import does not read the public key, so the block must ignore changes to it.
import_id "aws_key_pair" {
  ids           = ["${key_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_launch_template" {
  look_up       = { name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_lambda_function" {
  ids           = ["${function_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_lambda_alias" {
  ids           = ["${function_name}/${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_lambda_function_event_invoke_config" {
  ids           = [join(":", compact([function_name, qualifier]))]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_lambda_function_url" {
  ids           = [join("/", compact([function_name, qualifier]))]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_lambda_permission" {
  ids           = ["${join(":", compact([function_name, qualifier]))}/${statement_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_sfn_state_machine" {
  ids = [
    "arn:${provider.partition}:states:${provider.region}:${provider.account_id}:stateMachine:${name}",
  ]
  verified = "docs"
}

import_id "aws_volume_attachment" {
  ids           = ["${device_name}:${volume_id}:${instance_id}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_appautoscaling_target" {
  ids      = ["${service_namespace}/${resource_id}/${scalable_dimension}"]
  verified = "docs"
}

import_id "aws_appautoscaling_policy" {
  ids      = ["${service_namespace}/${resource_id}/${scalable_dimension}/${name}"]
  verified = "docs"
}

import_id "aws_autoscaling_schedule" {
  ids      = ["${autoscaling_group_name}/${scheduled_action_name}"]
  verified = "docs"
}

import_id "aws_autoscaling_lifecycle_hook" {
  ids      = ["${autoscaling_group_name}/${name}"]
  verified = "docs"
}

import_id "aws_codedeploy_deployment_group" {
  ids      = ["${app_name}:${deployment_group_name}"]
  verified = "docs"
}

import_id "aws_codebuild_webhook" {
  ids      = ["${project_name}"]
  verified = "docs"
}

import_id "aws_codecommit_repository" {
  ids      = ["${repository_name}"]
  verified = "docs"
}

import_id "aws_ec2_tag" {
  ids      = ["${resource_id},${key}"]
  verified = "docs"
}

import_id "aws_ecr_pull_through_cache_rule" {
  ids      = ["${ecr_repository_prefix}"]
  verified = "docs"
}

import_id "aws_ecr_registry_policy" {
  ids      = ["${provider.account_id}"]
  verified = "docs"
}

import_id "aws_ecs_capacity_provider" {
  also     = ["aws_cloudformation_stack", "aws_elastic_beanstalk_application"]
  ids      = ["${name}"]
  verified = "docs"
}

import_id "aws_eks_access_policy_association" {
  ids      = ["${cluster_name}#${principal_arn}#${policy_arn}"]
  verified = "docs"
}

# AWS assigns the ID

# `terraform query` lists these types.
import_id "aws_ebs_volume" {
  also          = ["aws_instance"]
  second_create = "duplicates"
}

# No importer

import_id "aws_autoscaling_attachment" {
  no_importer   = true
  second_create = "takes_over"
}
