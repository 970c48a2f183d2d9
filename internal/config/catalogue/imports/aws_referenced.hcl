# AWS: types whose import ID joins the ID of a parent to an ID that AWS assigns. `id` comes from an earlier state, or
# from an existing object that refers to the object, as a stage refers to its deployment. test/adopt runs them.

import_id "aws_api_gateway_deployment" {
  also          = ["aws_api_gateway_authorizer", "aws_api_gateway_request_validator"]
  ids           = ["${rest_api_id}/${id}"]
  verified      = "ran"
  second_create = "duplicates"
}

import_id "aws_apigatewayv2_integration" {
  also          = ["aws_apigatewayv2_authorizer"]
  ids           = ["${api_id}/${id}"]
  verified      = "ran"
  second_create = "duplicates"
}
