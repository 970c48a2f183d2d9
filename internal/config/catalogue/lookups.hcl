# How to find an object whose ID the server assigned, if the data source of the same name is not enough.
#
#   data_source    the data source to read; by default it has the same name as the resource type
#   arguments      its arguments, made from the planned attributes. A list of objects is written as blocks
#   ids            the import IDs that fit, made from the planned attributes and `found`, the data source's
#                  result; by default [found.id]
#   exact          the arguments identify the one object that a create would conflict with, even if it differs
#   second_create  as in an import_id block. It applies if that block has none, or if an exact look-up finds an object
#
# A block is not used if it needs a null or an empty list. The first usable block of a type is used.
# test/adopt imports an object by every block that is marked "ran".

# AWS: default objects of a VPC or a region, which a create only takes over

# It is imported by the ID of its VPC.
look_up "aws_default_route_table" {
  data_source   = "aws_route_table"
  arguments     = { route_table_id = default_route_table_id }
  ids           = [found.vpc_id]
  exact         = true
  second_create = "overwrites"
  verified      = "ran"
}

look_up "aws_default_security_group" {
  data_source   = "aws_security_group"
  arguments     = { name = "default", vpc_id = vpc_id }
  exact         = true
  second_create = "overwrites"
  verified      = "ran"
}

look_up "aws_default_subnet" {
  data_source   = "aws_subnet"
  arguments     = { availability_zone = availability_zone, default_for_az = true }
  exact         = true
  second_create = "takes_over"
  verified      = "ran"
}

# The create searches with the same filters.
look_up "aws_default_vpc_dhcp_options" {
  data_source = "aws_vpc_dhcp_options"
  arguments = {
    filter = [
      { name = "key", values = ["domain-name"] },
      { name = "value", values = [region == "us-east-1" ? "ec2.internal" : "${region}.compute.internal"] },
      { name = "key", values = ["domain-name-servers"] },
      { name = "value", values = ["AmazonProvidedDNS"] },
    ]
  }
  exact         = true
  second_create = "takes_over"
  verified      = "ran"
}

look_up "aws_default_vpc" {
  data_source = "aws_vpc"
  arguments   = { default = true }
  exact       = true
  verified    = "ran"
}

# AWS: the rest of a network

look_up "aws_customer_gateway" {
  arguments = {
    filter = concat(
      [{ name = "ip-address", values = [ip_address] }],
      [for key, value in merge(tags, {}) : { name = "tag:${key}", values = [value] }],
    )
  }
  verified = "ran"
}

look_up "aws_ec2_managed_prefix_list" {
  arguments     = { name = name }
  second_create = "duplicates"
  verified      = "ran"
}

look_up "aws_ec2_transit_gateway" {
  arguments = {
    filter = [
      { name = "tag:Name", values = [tags.Name] },
      { name = "state", values = ["available", "pending", "modifying"] },
    ]
  }
  second_create = "duplicates"
  verified      = "ran"
}

# The data source cannot filter by description, so this works only if the region has one gateway.
look_up "aws_ec2_transit_gateway" {
  arguments     = { filter = [{ name = "state", values = ["available", "pending", "modifying"] }] }
  ids           = [for id in [found.id] : id if found.description == description]
  second_create = "duplicates"
  verified      = "ran"
}

# With no tags, this would find the gateway's default route table.
look_up "aws_ec2_transit_gateway_route_table" {
  data_source = "aws_ec2_transit_gateway_route_tables"
  arguments = {
    tags   = length(tags) > 0 ? tags : null
    filter = [{ name = "transit-gateway-id", values = [transit_gateway_id] }]
  }
  ids           = found.ids
  second_create = "duplicates"
  verified      = "ran"
}

look_up "aws_ec2_transit_gateway_vpc_attachment" {
  data_source = "aws_ec2_transit_gateway_vpc_attachments"
  arguments = {
    filter = [
      { name = "transit-gateway-id", values = [transit_gateway_id] },
      { name = "vpc-id", values = [vpc_id] },
      { name = "state", values = ["available", "pending", "pendingAcceptance", "modifying"] },
    ]
  }
  ids           = found.ids
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

look_up "aws_eip" {
  data_source   = "aws_eips"
  arguments     = { filter = [for key, value in tags : { name = "tag:${key}", values = [value] }] }
  ids           = found.allocation_ids
  second_create = "duplicates"
  verified      = "ran"
}

look_up "aws_eip_association" {
  data_source = "aws_eip"
  arguments   = { id = allocation_id }
  ids         = compact([found.association_id])
  exact       = true
  verified    = "ran"
}

# The provider has no list and no data source for flow logs, so only their tags can find them.
look_up "aws_flow_log" {
  data_source = "aws_resourcegroupstaggingapi_resources"
  arguments   = { tag_filter = [for key, value in tags_all : { key = key, values = [value] }] }
  ids         = flatten([for r in found.resource_tag_mapping_list : regexall("/(fl-[0-9a-f]+)$", r.resource_arn)])
  verified    = "ran"
}

look_up "aws_internet_gateway" {
  arguments     = { filter = [{ name = "attachment.vpc-id", values = [vpc_id] }] }
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

look_up "aws_nat_gateway" {
  arguments = { subnet_id = subnet_id, state = "available", tags = merge(tags, {}) }
  verified  = "ran"
}

look_up "aws_network_acl" {
  data_source = "aws_network_acls"
  arguments = {
    vpc_id = vpc_id
    tags   = merge(tags, {})
    filter = [{ name = "default", values = ["false"] }]
  }
  ids           = found.ids
  second_create = "duplicates"
  verified      = "ran"
}

# The subnet alone would find the interfaces of instances and services.
look_up "aws_network_interface" {
  data_source = "aws_network_interfaces"
  arguments = {
    tags   = length(tags) > 0 ? tags : null
    filter = [{ name = "subnet-id", values = [subnet_id] }]
  }
  ids           = found.ids
  second_create = "duplicates"
  verified      = "ran"
}

look_up "aws_network_interface" {
  data_source = "aws_network_interfaces"
  arguments = {
    filter = [
      { name = "subnet-id", values = [subnet_id] },
      { name = "addresses.private-ip-address", values = private_ips },
    ]
  }
  ids      = found.ids
  verified = "ran"
}

look_up "aws_network_interface_attachment" {
  data_source   = "aws_network_interface"
  arguments     = { id = network_interface_id }
  ids           = [for attachment in found.attachment : attachment.attachment_id]
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

# With no tags, this would find the VPC's main route table.
look_up "aws_route_table" {
  data_source   = "aws_route_tables"
  arguments     = { vpc_id = vpc_id, filter = [for key, value in tags : { name = "tag:${key}", values = [value] }] }
  ids           = found.ids
  second_create = "duplicates"
  verified      = "ran"
}

# A subnet has one association at most. An association with another route table also makes the create fail.
look_up "aws_route_table_association" {
  data_source   = "aws_route_tables"
  arguments     = { filter = [{ name = "association.subnet-id", values = [subnet_id] }] }
  ids           = [for table in found.ids : "${subnet_id}/${table}"]
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

look_up "aws_security_group" {
  data_source = "aws_security_groups"
  arguments = {
    tags   = merge(tags, {})
    filter = [{ name = "vpc-id", values = [vpc_id] }, { name = "group-name", values = ["${name_prefix}*"] }]
  }
  ids      = found.ids
  verified = "ran"
}

# Moto stores no tags on DHCP options.
look_up "aws_vpc_dhcp_options" {
  arguments     = { filter = [for key, value in tags : { name = "tag:${key}", values = [value] }] }
  second_create = "duplicates"
  verified      = "schema"
}

look_up "aws_vpc_endpoint" {
  arguments = { vpc_id = vpc_id, service_name = service_name, tags = merge(tags, {}) }
  verified  = "ran"
}

look_up "aws_vpc_ipv4_cidr_block_association" {
  data_source   = "aws_vpc"
  arguments     = { id = vpc_id }
  ids           = [for a in found.cidr_block_associations : a.association_id if a.cidr_block == cidr_block && a.state == "associated"]
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

look_up "aws_vpc_peering_connection" {
  data_source = "aws_vpc_peering_connections"
  arguments = {
    filter = [
      { name = "requester-vpc-info.vpc-id", values = [vpc_id] },
      { name = "accepter-vpc-info.vpc-id", values = [peer_vpc_id] },
      { name = "status-code", values = ["active", "pending-acceptance", "provisioning"] },
    ]
  }
  ids      = found.ids
  verified = "ran"
}

look_up "aws_vpn_connection" {
  arguments = {
    filter = [
      { name = "customer-gateway-id", values = [customer_gateway_id] },
      { name = "state", values = ["available", "pending"] },
    ]
  }
  ids      = [found.vpn_connection_id]
  verified = "ran"
}

look_up "aws_vpn_gateway" {
  arguments     = { attached_vpc_id = vpc_id }
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

# AWS: a name that was made from a prefix

look_up "aws_autoscaling_group" {
  data_source = "aws_autoscaling_groups"
  arguments   = {}
  ids         = [for group in found.names : group if trimprefix(group, name_prefix) != group]
  verified    = "ran"
}

# Without a name or a prefix, the provider uses the prefix "terraform-", which identifies nothing.
look_up "aws_autoscaling_group" {
  data_source = "aws_autoscaling_groups"
  arguments   = { filter = [for t in tag : { name = "tag:${t.key}", values = [t.value] }] }
  ids         = [for group in found.names : group if trimprefix(group, "terraform-") != group]
  verified    = "ran"
}

look_up "aws_db_instance" {
  data_source = "aws_db_instances"
  arguments   = {}
  ids         = [for id in found.instance_identifiers : id if trimprefix(id, identifier_prefix) != id]
  verified    = "ran"
}

# With the default prefix, the name of the database or the tags must identify the instance.
look_up "aws_db_instance" {
  data_source = "aws_db_instances"
  arguments   = {}
  ids         = [for id in found.instance_identifiers : id if trimprefix(id, "terraform-") != id && db_name != ""]
  verified    = "ran"
}

look_up "aws_db_instance" {
  data_source = "aws_db_instances"
  arguments   = { tags = length(tags) > 0 ? tags : null }
  ids         = [for id in found.instance_identifiers : id if trimprefix(id, "terraform-") != id]
  verified    = "ran"
}

look_up "aws_iam_instance_profile" {
  data_source = "aws_iam_instance_profiles"
  arguments   = { role_name = role }
  ids         = [for profile in found.names : profile if trimprefix(profile, name_prefix) != profile]
  verified    = "ran"
}

# The role identifies the profile, so the default prefix is enough.
look_up "aws_iam_instance_profile" {
  data_source = "aws_iam_instance_profiles"
  arguments   = { role_name = role }
  ids         = [for profile in found.names : profile if trimprefix(profile, "terraform-") != profile]
  verified    = "ran"
}

look_up "aws_rds_cluster" {
  data_source = "aws_rds_clusters"
  arguments   = {}
  ids         = [for id in found.cluster_identifiers : id if trimprefix(id, cluster_identifier_prefix) != id]
  verified    = "ran"
}

# AWS: the rest

look_up "aws_api_gateway_api_key" {
  data_source   = "aws_api_gateway_api_keys"
  arguments     = {}
  ids           = [for key in found.items : key.id if key.name == name]
  second_create = "duplicates"
  verified      = "ran"
}

look_up "aws_api_gateway_authorizer" {
  data_source = "aws_api_gateway_authorizers"
  arguments   = { rest_api_id = rest_api_id }
  ids         = [for id in found.ids : "${rest_api_id}/${id}"]
  verified    = "ran"
}

look_up "aws_apigatewayv2_api" {
  data_source   = "aws_apigatewayv2_apis"
  arguments     = { name = name }
  ids           = found.ids
  second_create = "duplicates"
  verified      = "ran"
}

look_up "aws_cloudfront_origin_access_identity" {
  data_source = "aws_cloudfront_origin_access_identities"
  arguments   = { comments = [comment] }
  ids         = found.ids
  verified    = "schema"
}

look_up "aws_cognito_user_pool" {
  data_source = "aws_cognito_user_pools"
  arguments   = { name = name }
  ids         = found.ids
  verified    = "ran"
}

look_up "aws_cognito_user_pool_client" {
  data_source = "aws_cognito_user_pool_clients"
  arguments   = { user_pool_id = user_pool_id }
  ids         = [for i, id in found.client_ids : "${user_pool_id}/${id}" if found.client_names[i] == name]
  verified    = "ran"
}

look_up "aws_efs_access_point" {
  data_source   = "aws_efs_access_points"
  arguments     = { file_system_id = file_system_id }
  ids           = found.ids
  second_create = "duplicates"
  verified      = "ran"
}

look_up "aws_efs_file_system" {
  arguments = { tags = length(tags) > 0 ? tags : null }
  verified  = "ran"
}

# The data source of mount targets cannot select one by its subnet. AWS names the target in its network interface.
look_up "aws_efs_mount_target" {
  data_source = "aws_network_interface"
  arguments = {
    filter = [
      { name = "subnet-id", values = [subnet_id] },
      { name = "description", values = ["EFS mount target for ${file_system_id} *"] },
    ]
  }
  ids      = regexall("fsmt-[0-9a-f]+", found.description)
  exact    = true
  verified = "ran"
}

# A region has one detector at most.
look_up "aws_guardduty_detector" {
  arguments     = {}
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

look_up "aws_iam_service_linked_role" {
  data_source = "aws_iam_roles"
  arguments   = { path_prefix = "/aws-service-role/${aws_service_name}/" }
  ids         = found.arns
  verified    = "ran"
}

# A private DNS namespace has no look-up, because the provider does not read which VPC the namespace is in.
look_up "aws_service_discovery_http_namespace" {
  arguments = { name = name }
  verified  = "ran"
}

look_up "aws_service_discovery_service" {
  arguments = { name = name, namespace_id = try(dns_config[0].namespace_id, namespace_id) }
  verified  = "ran"
}

look_up "aws_wafv2_ip_set" {
  arguments = { name = name, scope = scope }
  ids       = ["${found.id}/${name}/${scope}"]
  exact     = true
  verified  = "ran"
}

look_up "aws_wafv2_regex_pattern_set" {
  arguments = { name = name, scope = scope }
  ids       = ["${found.id}/${name}/${scope}"]
  exact     = true
  verified  = "ran"
}

look_up "aws_wafv2_web_acl" {
  arguments = { name = name, scope = scope }
  ids       = ["${found.id}/${name}/${scope}"]
  exact     = true
  verified  = "ran"
}

# Grafana. The data source grafana_folder would hide a second folder of the same title.

look_up "grafana_folder" {
  data_source = "grafana_folders"
  arguments   = { org_id = coalesce(org_id, "") } # "" is the provider's organisation
  ids         = [for folder in found.folders : join(":", compact([found.org_id, folder.uid])) if folder.title == title]
  verified    = "ran"
}

# Vault. It ignores the case of an alias's name.

look_up "vault_identity_entity_alias" {
  data_source   = "vault_identity_entity"
  arguments     = { alias_name = name, alias_mount_accessor = mount_accessor }
  ids           = [for alias in found.aliases : alias.id if alias.mount_accessor == mount_accessor && lower(alias.name) == lower(name)]
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

look_up "vault_identity_group_alias" {
  data_source   = "vault_identity_group"
  arguments     = { alias_name = name, alias_mount_accessor = mount_accessor }
  ids           = [found.alias_id]
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

# Despite its name, vault_kv_secrets_list lists any path.
look_up "vault_identity_mfa_totp" {
  data_source   = "vault_kv_secrets_list"
  arguments     = { path = "identity/mfa/method/totp" }
  ids           = found.names
  second_create = "duplicates"
  verified      = "ran"
}

look_up "vault_pki_secret_backend_key" {
  data_source   = "vault_pki_secret_backend_keys"
  arguments     = { backend = backend }
  ids           = [for id, key in try(jsondecode(found.key_info_json), {}) : "${backend}/key/${id}" if key.key_name == key_name]
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

# It has no importer. The look-up shows that the name of its key is taken.
look_up "vault_pki_secret_backend_intermediate_cert_request" {
  data_source   = "vault_pki_secret_backend_keys"
  arguments     = { backend = backend }
  ids           = [for id, key in try(jsondecode(found.key_info_json), {}) : "${backend}/key/${id}" if key.key_name == key_name]
  exact         = true
  second_create = "fails"
  verified      = "ran"
}

# A new certificate cannot be given the name of the old one.
look_up "vault_pki_secret_backend_issuer" {
  data_source   = "vault_pki_secret_backend_issuers"
  arguments     = { backend = backend }
  ids           = [for id, issuer in try(jsondecode(found.key_info_json), {}) : "${backend}/issuer/${id}" if issuer.issuer_name == issuer_name]
  exact         = true
  second_create = "fails"
  verified      = "ran"
}
