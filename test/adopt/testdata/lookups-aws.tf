# A network whose IDs AWS assigns. NAME tells two of them apart.

provider "aws" {
  region      = "us-east-1"
  max_retries = 3
}

locals {
  tags = { Name = "NAME" }
}

resource "aws_vpc" "main" {
  cidr_block = "10.9.0.0/16"
  tags       = local.tags
}

resource "aws_vpc_ipv4_cidr_block_association" "second" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.10.0.0/16"
}

resource "aws_default_network_acl" "main" {
  default_network_acl_id = aws_vpc.main.default_network_acl_id
  lifecycle { ignore_changes = [subnet_ids] }
}

resource "aws_default_route_table" "main" {
  default_route_table_id = aws_vpc.main.default_route_table_id
}

resource "aws_default_security_group" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_subnet" "a" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.9.1.0/24"
}

resource "aws_route_table" "a" {
  vpc_id = aws_vpc.main.id
  tags   = local.tags
}

resource "aws_route_table_association" "a" {
  subnet_id      = aws_subnet.a.id
  route_table_id = aws_route_table.a.id
}

resource "aws_network_acl" "a" {
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "prefixed" {
  name_prefix = "web-"
  vpc_id      = aws_vpc.main.id
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_eip" "spare" {
  tags = local.tags
}

resource "aws_vpc_endpoint" "s3" {
  vpc_id       = aws_vpc.main.id
  service_name = "com.amazonaws.us-east-1.s3"
}

resource "aws_vpn_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_customer_gateway" "office" {
  bgp_asn    = 65000
  ip_address = "192.0.2.${length("NAME")}"
  type       = "ipsec.1"
}

resource "aws_ec2_managed_prefix_list" "office" {
  name           = "NAME"
  address_family = "IPv4"
  max_entries    = 1
}

# These have templates, which need the IDs above.

resource "aws_route" "out" {
  route_table_id         = aws_route_table.a.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}

resource "aws_network_acl_rule" "all" {
  network_acl_id = aws_network_acl.a.id
  rule_number    = 100
  protocol       = "-1"
  rule_action    = "allow"
  cidr_block     = "10.9.0.0/16"
}

resource "aws_subnet" "b" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.9.2.0/24"
}

resource "aws_route_table_association" "b" {
  subnet_id      = aws_subnet.b.id
  route_table_id = aws_route_table.a.id
}

resource "aws_redshift_subnet_group" "b" {
  name       = "NAME"
  subnet_ids = [aws_subnet.b.id]
}

resource "aws_vpc_dhcp_options_association" "none" {
  vpc_id          = aws_vpc.main.id
  dhcp_options_id = "default"
}

resource "aws_security_group_rule" "several_sources" {
  security_group_id = aws_security_group.prefixed.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["10.9.0.0/16"]
  ipv6_cidr_blocks  = ["2001:db8::/64"]
}

resource "aws_security_group_rule" "self" {
  security_group_id = aws_security_group.prefixed.id
  type              = "ingress"
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  self              = true
}

# What the network's machines log in with.

resource "aws_iam_role" "machines" {
  name = "NAME"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_instance_profile" "machines" {
  name_prefix = "machines-"
  role        = aws_iam_role.machines.name
}

resource "aws_iam_instance_profile" "unnamed" {
  role = aws_iam_role.machines.name
}

resource "aws_iam_saml_provider" "staff" {
  name                   = "NAME"
  saml_metadata_document = format("<metadata>%01000d</metadata>", 0)
}

# Both names are generated. Only the group can be looked up, and it has the name of the launch configuration.

resource "aws_launch_configuration" "machines" {
  name_prefix   = "machines-"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "machines" {
  name_prefix               = "NAME-"
  launch_configuration      = aws_launch_configuration.machines.name
  vpc_zone_identifier       = [aws_subnet.b.id]
  min_size                  = 0
  max_size                  = 0
  wait_for_capacity_timeout = "0"
}

resource "aws_iam_service_linked_role" "machines" {
  aws_service_name = "NAME.amazonaws.com"
}

# The firewall.

resource "aws_wafv2_ip_set" "office" {
  name               = "NAME"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = ["10.9.0.0/16"]
}

resource "aws_wafv2_regex_pattern_set" "robots" {
  name  = "NAME"
  scope = "REGIONAL"
  regular_expression {
    regex_string = "bot"
  }
}

resource "aws_wafv2_web_acl" "front" {
  name  = "NAME"
  scope = "REGIONAL"
  default_action {
    allow {}
  }
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "NAME"
    sampled_requests_enabled   = false
  }
}
