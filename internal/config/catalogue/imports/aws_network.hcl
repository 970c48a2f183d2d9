# AWS: networks, load balancers, DNS and CloudFront.

import_id "aws_alb" {
  also          = ["aws_alb_target_group", "aws_lb", "aws_lb_target_group"]
  look_up       = { name = name }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_alb_listener" {
  also     = ["aws_lb_listener"]
  look_up  = { load_balancer_arn = load_balancer_arn, port = port }
  verified = "ran"
}

import_id "aws_alb_listener_certificate" {
  also          = ["aws_lb_listener_certificate"]
  ids           = ["${listener_arn}_${certificate_arn}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_alb_target_group_attachment" {
  also          = ["aws_lb_target_group_attachment"]
  ids           = [join(",", compact([target_group_arn, target_id, port, availability_zone]))]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "aws_cloudfront_cache_policy" {
  also          = ["aws_cloudfront_origin_request_policy", "aws_cloudfront_response_headers_policy"]
  look_up       = { name = name }
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_cloudfront_function" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "aws_cloudfront_monitoring_subscription" {
  ids      = ["${distribution_id}"]
  verified = "docs"
}

import_id "aws_elb" {
  ids      = ["${name}"]
  verified = "docs"
}

import_id "aws_route53_key_signing_key" {
  ids      = ["${hosted_zone_id},${name}"]
  verified = "docs"
}

import_id "aws_route53_record" {
  ids           = [join("_", compact(["${zone_id}_${name}_${type}", set_identifier]))]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_route53_resolver_firewall_rule" {
  ids      = ["${firewall_rule_group_id}:${firewall_domain_list_id}"]
  verified = "docs"
}

import_id "aws_route53_vpc_association_authorization" {
  ids      = ["${zone_id}:${vpc_id}"]
  verified = "docs"
}

import_id "aws_route53_zone" {
  look_up       = { name = name, private_zone = length(vpc) > 0 }
  verified      = "ran"
  second_create = "duplicates"
}

import_id "aws_route53_zone_association" {
  ids      = ["${zone_id}:${vpc_id}:${coalesce(vpc_region, provider.region)}"]
  verified = "ran"
}

import_id "aws_security_group" {
  look_up       = { name = name, vpc_id = vpc_id }
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_security_group_rule" {
  ids = [
    join("_", compact(concat(
      [security_group_id, type, protocol, from_port, to_port],
      coalesce(cidr_blocks, [""]), coalesce(ipv6_cidr_blocks, [""]), coalesce(prefix_list_ids, [""]),
      [source_security_group_id, self == true ? "self" : ""],
    ))),
  ]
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

# AWS assigns the ID

# `terraform query` lists distributions, and ../lookups.hcl finds origin access identities.
import_id "aws_cloudfront_distribution" {
  also          = ["aws_cloudfront_origin_access_identity"]
  second_create = "duplicates"
}

# It is found through the distribution that uses it.
import_id "aws_cloudfront_origin_access_control" {
  second_create = "fails"
}

# `terraform query` lists these types, except aws_flow_log, which ../lookups.hcl finds.
import_id "aws_api_gateway_resource" {
  also = [
    "aws_flow_log",
    "aws_lb_listener_rule",
    "aws_vpc_security_group_egress_rule",
    "aws_vpc_security_group_ingress_rule",
  ]
  second_create = "fails"
}
