# The parts of a VPC whose IDs follow from their arguments. ../lookups.hcl has those whose IDs AWS assigns.

import_id "aws_default_network_acl" {
  ids           = ["${default_network_acl_id}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "aws_ec2_managed_prefix_list_entry" {
  ids      = ["${prefix_list_id},${cidr}"]
  verified = "ran"
}

import_id "aws_ec2_transit_gateway_route" {
  ids           = ["${transit_gateway_route_table_id}_${destination_cidr_block}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_ec2_transit_gateway_route_table_association" {
  also     = ["aws_ec2_transit_gateway_route_table_propagation"]
  ids      = ["${transit_gateway_route_table_id}_${transit_gateway_attachment_id}"]
  verified = "ran"
}

import_id "aws_internet_gateway_attachment" {
  ids           = ["${internet_gateway_id}:${vpc_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_network_acl_rule" {
  ids           = ["${network_acl_id}:${rule_number}:${protocol}:${egress}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_network_interface_sg_attachment" {
  ids           = ["${network_interface_id}_${security_group_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_networkfirewall_firewall" {
  ids = [
    "arn:${provider.partition}:network-firewall:${provider.region}:${provider.account_id}:firewall/${name}",
  ]
  verified = "ran"
}

import_id "aws_networkfirewall_firewall_policy" {
  ids = [
    "arn:${provider.partition}:network-firewall:${provider.region}:${provider.account_id}:firewall-policy/${name}",
  ]
  verified = "docs"
}

import_id "aws_networkfirewall_logging_configuration" {
  ids              = ["${firewall_arn}"]
  verified         = "ran"
  imports_any_name = true
}

import_id "aws_route" {
  ids = [
    "${route_table_id}_${compact([destination_cidr_block, destination_ipv6_cidr_block, destination_prefix_list_id])[0]}",
  ]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_route_table_association" {
  ids           = ["${compact([subnet_id, gateway_id])[0]}/${route_table_id}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_vpc_dhcp_options_association" {
  ids              = ["${vpc_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_vpc_endpoint_policy" {
  ids              = ["${vpc_endpoint_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "aws_vpc_endpoint_route_table_association" {
  ids      = ["${vpc_endpoint_id}/${route_table_id}"]
  verified = "ran"
}

import_id "aws_vpc_endpoint_security_group_association" {
  ids      = ["${vpc_endpoint_id}/${security_group_id}"]
  verified = "ran"
}

import_id "aws_vpc_endpoint_subnet_association" {
  ids      = ["${vpc_endpoint_id}/${subnet_id}"]
  verified = "ran"
}

import_id "aws_vpc_peering_connection_accepter" {
  ids              = ["${vpc_peering_connection_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "takes_over"
}

import_id "aws_vpc_peering_connection_options" {
  ids              = ["${vpc_peering_connection_id}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

# AWS assigns the ID

# ../lookups.hcl finds it.
import_id "aws_default_vpc" {
  second_create = "takes_over"
}

# No importer

import_id "aws_vpn_gateway_attachment" {
  also        = ["aws_vpn_gateway_route_propagation"]
  no_importer = true
}

import_id "aws_vpc_endpoint_service_allowed_principal" {
  no_importer   = true
  second_create = "takes_over"
}
