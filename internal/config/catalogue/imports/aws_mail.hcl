# AWS: email.

import_id "aws_ses_active_receipt_rule_set" {
  ids           = ["${rule_set_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_ses_configuration_set" {
  ids      = ["${name}"]
  verified = "ran"
}

# No ID is given. The import succeeds even if the DKIM tokens were never generated, and no apply would then generate them.
import_id "aws_ses_domain_dkim" {
  second_create = "takes_over"
}

import_id "aws_ses_domain_identity" {
  ids      = ["${domain}"]
  verified = "ran"
}

import_id "aws_ses_domain_mail_from" {
  ids              = ["${domain}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_ses_email_identity" {
  ids      = ["${email}"]
  verified = "ran"
}

import_id "aws_ses_event_destination" {
  ids           = ["${configuration_set_name}/${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_ses_identity_notification_topic" {
  ids              = ["${identity}|${notification_type}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_ses_identity_policy" {
  ids           = ["${identity}|${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "aws_ses_receipt_filter" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_ses_receipt_rule" {
  ids      = ["${rule_set_name}:${name}"]
  verified = "ran"
}

import_id "aws_ses_receipt_rule_set" {
  ids      = ["${rule_set_name}"]
  verified = "ran"
}

import_id "aws_ses_template" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_sesv2_configuration_set" {
  ids      = ["${configuration_set_name}"]
  verified = "docs"
}

import_id "aws_sesv2_configuration_set_event_destination" {
  ids           = ["${configuration_set_name}|${event_destination_name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_sesv2_dedicated_ip_pool" {
  ids           = ["${pool_name}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_sesv2_email_identity" {
  ids      = ["${email_identity}"]
  verified = "ran"
}

import_id "aws_sesv2_email_identity_mail_from_attributes" {
  ids              = ["${email_identity}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}
