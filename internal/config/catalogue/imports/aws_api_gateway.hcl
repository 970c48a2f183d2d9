# AWS: API Gateway.

import_id "aws_api_gateway_account" {
  ids              = ["${provider.account_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

# The ID of a mapping with no base path ends in a slash.
import_id "aws_api_gateway_base_path_mapping" {
  ids           = [join("/", concat([domain_name, join("", compact([base_path]))], compact([domain_name_id])))]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_api_gateway_documentation_version" {
  ids      = ["${rest_api_id}/${version}"]
  verified = "docs"
}

import_id "aws_api_gateway_domain_name" {
  ids      = ["${domain_name}"]
  verified = "ran"
}

import_id "aws_api_gateway_gateway_response" {
  ids              = ["${rest_api_id}/${response_type}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_api_gateway_integration" {
  ids              = ["${rest_api_id}/${resource_id}/${http_method}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_api_gateway_integration_response" {
  also     = ["aws_api_gateway_method_response"]
  ids      = ["${rest_api_id}/${resource_id}/${http_method}/${status_code}"]
  verified = "ran"
}

import_id "aws_api_gateway_method" {
  ids           = ["${rest_api_id}/${resource_id}/${http_method}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_api_gateway_method_settings" {
  ids      = ["${rest_api_id}/${stage_name}/${method_path}"]
  verified = "ran"
}

import_id "aws_api_gateway_model" {
  ids           = ["${rest_api_id}/${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_api_gateway_rest_api" {
  look_up       = { name = name }
  verified      = "ran"
  second_create = "duplicates"
}

import_id "aws_api_gateway_rest_api_policy" {
  ids              = ["${rest_api_id}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_api_gateway_stage" {
  ids           = ["${rest_api_id}/${stage_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_api_gateway_usage_plan_key" {
  ids           = ["${usage_plan_id}/${key_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_api_gateway_vpc_link" {
  look_up  = { name = name }
  verified = "ran"
}

import_id "aws_apigatewayv2_domain_name" {
  ids      = ["${domain_name}"]
  verified = "docs"
}

import_id "aws_apigatewayv2_stage" {
  ids      = ["${api_id}/${name}"]
  verified = "ran"
}
