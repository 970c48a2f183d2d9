# AWS: containers and their registries.

import_id "aws_batch_compute_environment" {
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_batch_job_queue" {
  ids      = ["arn:${provider.partition}:batch:${provider.region}:${provider.account_id}:job-queue/${name}"]
  verified = "ran"
}

import_id "aws_ecr_lifecycle_policy" {
  also          = ["aws_ecr_repository_policy"]
  ids           = ["${repository}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_ecr_pull_through_cache_rule" {
  ids      = ["${ecr_repository_prefix}"]
  verified = "docs"
}

import_id "aws_ecr_registry_policy" {
  ids      = ["${provider.account_id}"]
  verified = "ran"
}

# Every registry has these settings, with default values at first.
import_id "aws_ecr_registry_scanning_configuration" {
  also             = ["aws_ecr_replication_configuration"]
  ids              = ["${provider.account_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_ecr_repository" {
  also          = ["aws_eks_cluster"]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_ecr_repository_creation_template" {
  ids           = ["${prefix}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_ecrpublic_repository" {
  ids           = ["${repository_name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_ecrpublic_repository_policy" {
  ids           = ["${repository_name}"]
  verified      = "docs"
  second_create = "overwrites"
}

# Provider 6 takes only the ARN.
import_id "aws_ecs_capacity_provider" {
  ids = [
    "arn:${provider.partition}:ecs:${provider.region}:${provider.account_id}:capacity-provider/${name}",
    "${name}",
  ]
  verified = "ran"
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
  verified      = "ran"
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

import_id "aws_eks_access_policy_association" {
  ids      = ["${cluster_name}#${principal_arn}#${policy_arn}"]
  verified = "docs"
}

import_id "aws_eks_addon" {
  ids           = ["${cluster_name}:${addon_name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_eks_fargate_profile" {
  ids           = ["${cluster_name}:${fargate_profile_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_eks_node_group" {
  ids           = ["${cluster_name}:${node_group_name}"]
  verified      = "ran"
  second_create = "fails"
}
