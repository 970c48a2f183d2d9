# The parts of a VPC whose IDs follow from their arguments. ../lookups.hcl has those whose IDs AWS assigns.

import_id "aws_default_network_acl" {
  ids           = ["${default_network_acl_id}"]
  verified      = "ran"
  second_create = "overwrites"
}

# No ID is given, since provider 6.46.0 crashes when it imports one.
import_id "aws_default_vpc" {
  second_create = "takes_over"
}

import_id "aws_network_acl_rule" {
  ids           = ["${network_acl_id}:${rule_number}:${protocol}:${egress}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "aws_redshift_subnet_group" {
  ids           = ["${name}"]
  verified      = "ran"
  second_create = "fails"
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

import_id "aws_vpn_gateway_attachment" {
  also        = ["aws_vpn_gateway_route_propagation"]
  no_importer = true
}
