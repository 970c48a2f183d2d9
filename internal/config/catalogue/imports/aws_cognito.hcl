# AWS: Cognito.

import_id "aws_cognito_identity_pool" {
  look_up       = { identity_pool_name = identity_pool_name }
  verified      = "ran"
  second_create = "duplicates"
}

import_id "aws_cognito_identity_pool_roles_attachment" {
  ids              = ["${identity_pool_id}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_cognito_identity_provider" {
  ids           = ["${user_pool_id}:${provider_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_cognito_resource_server" {
  ids      = ["${user_pool_id}|${identifier}"]
  verified = "ran"
}

import_id "aws_cognito_user" {
  ids           = ["${user_pool_id}/${username}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_cognito_user_group" {
  ids           = ["${user_pool_id}/${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_cognito_user_in_group" {
  ids           = ["${user_pool_id},${group_name},${username}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_cognito_user_pool_domain" {
  ids           = ["${domain}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_cognito_user_pool_ui_customization" {
  ids              = ["${user_pool_id},${coalesce(client_id, "ALL")}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}
