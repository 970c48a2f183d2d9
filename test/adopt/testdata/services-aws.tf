# Objects that are found through each other, or among several that a data source names. NAME tells two stacks apart.

provider "aws" {
  region      = "us-east-1"
  max_retries = 3
  default_tags { tags = { Project = "NAME" } }
}

locals {
  tags = { Name = "NAME", Project = "NAME" } # an import leaves out the tag that is also a default
}

resource "aws_vpc" "it" {
  for_each   = { near = "10.1.0.0/16", far = "10.2.0.0/16" }
  cidr_block = each.value
  tags       = { Name = "NAME-${each.key}" }
}
resource "aws_subnet" "it" {
  for_each          = { a = "10.1.1.0/24", b = "10.1.2.0/24" }
  vpc_id            = aws_vpc.it["near"].id
  cidr_block        = each.value
  availability_zone = "us-east-1${each.key}"
}
resource "aws_vpc_peering_connection" "it" {
  vpc_id      = aws_vpc.it["near"].id
  peer_vpc_id = aws_vpc.it["far"].id
}
resource "aws_eip" "nat" {}
resource "aws_nat_gateway" "it" {
  subnet_id     = aws_subnet.it["a"].id
  allocation_id = aws_eip.nat.id
}
resource "aws_network_interface" "it" {
  for_each    = toset(["first", "second"])
  subnet_id   = aws_subnet.it["a"].id
  description = each.key
  tags        = local.tags
}
resource "aws_network_interface" "untagged" {
  subnet_id   = aws_subnet.it["a"].id
  private_ips = ["10.1.1.200"]
}
resource "aws_eip" "first" { tags = local.tags }
resource "aws_eip_association" "first" {
  allocation_id        = aws_eip.first.id
  network_interface_id = aws_network_interface.it["first"].id
}
resource "aws_security_group" "it" {
  name   = "machines"
  vpc_id = aws_vpc.it["near"].id
}
resource "aws_instance" "it" {
  ami                         = "ami-12c6146b"
  instance_type               = "t3.micro"
  subnet_id                   = aws_subnet.it["a"].id
  vpc_security_group_ids      = [aws_security_group.it.id]
  associate_public_ip_address = true
  tags                        = local.tags
}
resource "aws_network_interface_attachment" "second" {
  instance_id          = aws_instance.it.id
  network_interface_id = aws_network_interface.it["second"].id
  device_index         = 1
}
resource "aws_flow_log" "it" {
  for_each             = aws_vpc.it
  vpc_id               = each.value.id
  traffic_type         = "ALL"
  log_destination_type = "s3"
  log_destination      = aws_s3_bucket.logs.arn
  tags                 = local.tags
}
resource "aws_s3_bucket" "logs" {
  bucket_prefix = "NAME-"
  tags          = local.tags
}

resource "aws_ec2_transit_gateway" "it" { tags = local.tags }
resource "aws_ec2_transit_gateway" "described" {
  region      = "NAME" == "ours" ? "us-west-2" : "eu-west-1"
  description = "NAME"
}
resource "aws_ec2_transit_gateway_route_table" "it" {
  transit_gateway_id = aws_ec2_transit_gateway.it.id
  tags               = local.tags
}
resource "aws_ec2_transit_gateway_vpc_attachment" "it" {
  transit_gateway_id = aws_ec2_transit_gateway.it.id
  vpc_id             = aws_vpc.it["near"].id
  subnet_ids         = [aws_subnet.it["a"].id]
}
resource "aws_customer_gateway" "it" {
  bgp_asn    = 65000
  ip_address = "198.51.100.${length("NAME")}"
  type       = "ipsec.1"
}
resource "aws_vpn_gateway" "it" { vpc_id = aws_vpc.it["far"].id }
resource "aws_vpn_connection" "it" {
  customer_gateway_id = aws_customer_gateway.it.id
  vpn_gateway_id      = aws_vpn_gateway.it.id
  type                = "ipsec.1"
}

resource "aws_efs_file_system" "it" { tags = local.tags }
resource "aws_efs_mount_target" "it" {
  for_each       = aws_subnet.it
  file_system_id = aws_efs_file_system.it.id
  subnet_id      = each.value.id
}
resource "aws_efs_access_point" "it" {
  for_each       = toset(["/one", "/two"])
  file_system_id = aws_efs_file_system.it.id
  root_directory { path = each.key }
}

resource "aws_db_instance" "prefixed" {
  identifier_prefix = "NAME-"
  engine            = "postgres"
  instance_class    = "db.t3.micro"
  allocated_storage = 20
  username          = "shop"
  password          = "made-up-password"
}
resource "aws_db_instance" "unnamed" {
  db_name           = "NAME"
  engine            = "postgres"
  instance_class    = "db.t3.micro"
  allocated_storage = 20
  username          = "shop"
  password          = "made-up-password"
}
resource "aws_db_instance" "tagged" {
  engine            = "postgres"
  instance_class    = "db.t3.micro"
  allocated_storage = 20
  username          = "shop"
  password          = "made-up-password"
  tags              = local.tags
}
resource "aws_rds_cluster" "it" {
  cluster_identifier_prefix = "NAME-"
  engine                    = "aurora-postgresql"
  master_username           = "shop"
  master_password           = "made-up-password"
}

resource "aws_service_discovery_http_namespace" "it" { name = "NAME" }
resource "aws_service_discovery_service" "it" {
  name         = "NAME"
  namespace_id = aws_service_discovery_http_namespace.it.id
}

resource "aws_cognito_user_pool" "it" { name = "NAME" }
resource "aws_cognito_user_pool_client" "it" {
  for_each        = { server = true, browser = null }
  name            = each.key
  user_pool_id    = aws_cognito_user_pool.it.id
  generate_secret = each.value
}

resource "aws_api_gateway_api_key" "it" { name = "NAME" }
resource "aws_api_gateway_rest_api" "it" { name = "NAME" }
resource "aws_api_gateway_authorizer" "it" {
  for_each      = toset(["used", "spare"])
  name          = each.key
  rest_api_id   = aws_api_gateway_rest_api.it.id
  type          = "COGNITO_USER_POOLS"
  provider_arns = [aws_cognito_user_pool.it.arn]
}
resource "aws_api_gateway_request_validator" "it" {
  name        = "body"
  rest_api_id = aws_api_gateway_rest_api.it.id
}
resource "aws_api_gateway_method" "it" {
  rest_api_id          = aws_api_gateway_rest_api.it.id
  resource_id          = aws_api_gateway_rest_api.it.root_resource_id
  http_method          = "GET"
  authorization        = "COGNITO_USER_POOLS"
  authorizer_id        = aws_api_gateway_authorizer.it["used"].id
  request_validator_id = aws_api_gateway_request_validator.it.id
}
resource "aws_api_gateway_integration" "it" {
  rest_api_id = aws_api_gateway_method.it.rest_api_id
  resource_id = aws_api_gateway_method.it.resource_id
  http_method = "GET"
  type        = "MOCK"
}
resource "aws_api_gateway_deployment" "it" {
  rest_api_id = aws_api_gateway_rest_api.it.id
  triggers    = { redeployment = sha1(jsonencode([aws_api_gateway_method.it.id, aws_api_gateway_integration.it.id])) }
}
resource "aws_api_gateway_stage" "it" {
  rest_api_id   = aws_api_gateway_rest_api.it.id
  deployment_id = aws_api_gateway_deployment.it.id
  stage_name    = "live"
}

resource "aws_apigatewayv2_api" "it" {
  name          = "NAME"
  protocol_type = "HTTP"
}
resource "aws_apigatewayv2_authorizer" "it" {
  api_id           = aws_apigatewayv2_api.it.id
  name             = "users"
  authorizer_type  = "JWT"
  identity_sources = ["$request.header.Authorization"]
  jwt_configuration {
    audience = ["web"]
    issuer   = "https://login.invalid"
  }
}
resource "aws_apigatewayv2_integration" "it" {
  for_each           = toset(["orders", "stock"])
  api_id             = aws_apigatewayv2_api.it.id
  integration_type   = "HTTP_PROXY"
  integration_method = "GET"
  integration_uri    = "https://shop.invalid/${each.key}"
}
resource "aws_apigatewayv2_route" "it" {
  for_each           = aws_apigatewayv2_integration.it
  api_id             = aws_apigatewayv2_api.it.id
  route_key          = "GET /${each.key}"
  target             = "integrations/${each.value.id}"
  authorization_type = "JWT"
  authorizer_id      = aws_apigatewayv2_authorizer.it.id
}

resource "aws_lambda_layer_version" "it" {
  layer_name       = "NAME"
  filename         = "layer.zip"
  source_code_hash = filebase64sha256("layer.zip")
}

# Only its bucket identifies the distribution, and only the distribution has the ID of the access control.
resource "aws_cloudfront_origin_access_control" "it" {
  name                              = "NAME"
  origin_access_control_origin_type = "s3"
  signing_behavior                  = "always"
  signing_protocol                  = "sigv4"
}
resource "aws_cloudfront_distribution" "it" {
  enabled             = true
  wait_for_deployment = false
  origin {
    origin_id                = "site"
    domain_name              = aws_s3_bucket.logs.bucket_regional_domain_name
    origin_access_control_id = aws_cloudfront_origin_access_control.it.id
  }
  default_cache_behavior {
    target_origin_id       = "site"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    viewer_protocol_policy = "https-only"
    forwarded_values {
      query_string = false
      cookies { forward = "none" }
    }
  }
  restrictions {
    geo_restriction { restriction_type = "none" }
  }
  viewer_certificate { cloudfront_default_certificate = true }
}

resource "aws_guardduty_detector" "it" {
  region = "NAME" == "ours" ? "us-west-2" : "eu-west-1"
}
