# AWS: logs, alarms, events and queues.

import_id "aws_cloudwatch_composite_alarm" {
  ids      = ["${alarm_name}"]
  verified = "docs"
}

import_id "aws_cloudwatch_dashboard" {
  ids           = ["${dashboard_name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_event_api_destination" {
  also = [
    "aws_cloudwatch_event_connection",
    "aws_cloudwatch_log_delivery_destination",
    "aws_cloudwatch_log_delivery_source",
    "aws_iot_thing",
  ]
  ids      = ["${name}"]
  verified = "ran"
}

import_id "aws_cloudwatch_event_archive" {
  also = [
    "aws_cloudwatch_event_bus",
    "aws_cloudwatch_log_group",
    "aws_pipes_pipe",
    "aws_scheduler_schedule_group",
  ]
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_cloudwatch_event_bus_policy" {
  ids           = ["${coalesce(event_bus_name, "default")}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_event_permission" {
  ids      = ["${coalesce(event_bus_name, "default")}/${statement_id}"]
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

import_id "aws_cloudwatch_log_account_policy" {
  ids           = ["${policy_name}:${policy_type}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_log_data_protection_policy" {
  ids           = ["${log_group_name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_log_delivery_destination_policy" {
  ids           = ["${delivery_destination_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_log_destination" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_log_destination_policy" {
  ids           = ["${destination_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_log_metric_filter" {
  ids           = ["${log_group_name}:${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_log_resource_policy" {
  ids           = ["${policy_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_log_stream" {
  ids           = ["${log_group_name}:${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_cloudwatch_log_subscription_filter" {
  ids           = ["${log_group_name}|${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_metric_alarm" {
  ids           = ["${alarm_name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_cloudwatch_metric_stream" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

# Only an earlier state has query_definition_id. The provider has no list and no data source for this type.
import_id "aws_cloudwatch_query_definition" {
  ids = [
    "arn:${provider.partition}:logs:${provider.region}:${provider.account_id}:query-definition:${query_definition_id}",
  ]
  verified = "docs"
}

import_id "aws_iot_policy" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_mq_broker" {
  look_up  = { broker_name = broker_name }
  verified = "ran"
}

import_id "aws_scheduler_schedule" {
  ids      = ["${coalesce(group_name, "default")}/${name}"]
  verified = "ran"
}

import_id "aws_sns_topic" {
  ids           = ["arn:${provider.partition}:sns:${provider.region}:${provider.account_id}:${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_sns_topic_data_protection_policy" {
  ids              = ["${arn}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_sns_topic_policy" {
  ids              = ["${arn}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_sqs_queue" {
  ids           = ["https://sqs.${provider.region}.${provider.dns_suffix}/${provider.account_id}/${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_sqs_queue_policy" {
  also             = ["aws_sqs_queue_redrive_policy"]
  ids              = ["${queue_url}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_sqs_queue_redrive_allow_policy" {
  ids              = ["${queue_url}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_synthetics_canary" {
  ids      = ["${name}"]
  verified = "docs"
}

# AWS assigns the ID

# `terraform query` lists this type.
import_id "aws_sns_topic_subscription" {
  second_create = "takes_over"
}
