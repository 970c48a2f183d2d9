# AWS: instances, functions and scaling.

import_id "aws_appautoscaling_policy" {
  ids      = ["${service_namespace}/${resource_id}/${scalable_dimension}/${name}"]
  verified = "ran"
}

import_id "aws_appautoscaling_target" {
  ids      = ["${service_namespace}/${resource_id}/${scalable_dimension}"]
  verified = "docs"
}

import_id "aws_autoscaling_group" {
  also          = ["aws_launch_configuration"]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_autoscaling_group_tag" {
  ids           = ["${autoscaling_group_name},${tag[0].key}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_autoscaling_lifecycle_hook" {
  ids      = ["${autoscaling_group_name}/${name}"]
  verified = "ran"
}

import_id "aws_autoscaling_policy" {
  ids           = ["${autoscaling_group_name}/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_autoscaling_schedule" {
  ids      = ["${autoscaling_group_name}/${scheduled_action_name}"]
  verified = "ran"
}

import_id "aws_ebs_default_kms_key" {
  ids              = ["${key_arn}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_ebs_encryption_by_default" {
  ids              = ["default"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_ec2_instance_state" {
  ids              = ["${instance_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_ec2_tag" {
  ids      = ["${resource_id},${key}"]
  verified = "ran"
}

# An import does not read the public key, so the block must ignore changes to it.
import_id "aws_key_pair" {
  ids           = ["${key_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_lambda_alias" {
  ids           = ["${function_name}/${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_lambda_function" {
  ids           = ["${function_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_lambda_function_event_invoke_config" {
  ids           = [join(":", compact([function_name, qualifier]))]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_lambda_function_recursion_config" {
  ids              = ["${function_name}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_lambda_function_url" {
  ids           = [join("/", compact([function_name, qualifier]))]
  verified      = "ran"
  second_create = "fails"
}

# An import does not read `skip_destroy`, so the block must ignore changes to it.
import_id "aws_lambda_layer_version_permission" {
  ids      = ["${layer_name},${version_number}"]
  verified = "ran"
}

import_id "aws_lambda_permission" {
  ids           = ["${join(":", compact([function_name, qualifier]))}/${statement_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_lambda_provisioned_concurrency_config" {
  ids           = ["${function_name},${qualifier}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_lambda_runtime_management_config" {
  ids              = ["${function_name},${qualifier}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_launch_template" {
  look_up       = { name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_placement_group" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_sagemaker_endpoint" {
  also     = ["aws_sagemaker_endpoint_configuration", "aws_sagemaker_model"]
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_sfn_activity" {
  ids      = ["arn:${provider.partition}:states:${provider.region}:${provider.account_id}:activity:${name}"]
  verified = "ran"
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
