# AWS: builds and deployments.

import_id "aws_amplify_branch" {
  ids      = ["${app_id}/${branch_name}"]
  verified = "docs"
}

# An import by name would put the name in `id`, where a create puts the ARN.
import_id "aws_cloudformation_stack" {
  look_up       = { name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_cloudformation_stack_set" {
  ids           = [call_as == "DELEGATED_ADMIN" ? "${name},${call_as}" : name]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_codeartifact_domain" {
  ids = [
    "arn:${provider.partition}:codeartifact:${provider.region}:${provider.account_id}:domain/${domain}",
  ]
  verified = "docs"
}

# Provider 6 takes only the ARN.
import_id "aws_codebuild_project" {
  ids = [
    "arn:${provider.partition}:codebuild:${provider.region}:${provider.account_id}:project/${name}",
    "${name}",
  ]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_codebuild_webhook" {
  ids      = ["${project_name}"]
  verified = "docs"
}

import_id "aws_codecommit_repository" {
  ids      = ["${repository_name}"]
  verified = "docs"
}

import_id "aws_codedeploy_app" {
  also          = ["aws_codepipeline"]
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_codedeploy_deployment_config" {
  ids           = ["${deployment_config_name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_codedeploy_deployment_group" {
  ids      = ["${app_name}:${deployment_group_name}"]
  verified = "docs"
}

import_id "aws_elastic_beanstalk_application" {
  ids      = ["${name}"]
  verified = "docs"
}
