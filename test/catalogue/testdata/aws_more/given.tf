# What the other files need. It stays in the state.

provider "aws" {
  s3_use_path_style = true
  max_retries       = 1
}

locals {
  subnets = [aws_subnet.a.id, aws_subnet.b.id]
  sso     = "arn:aws:sso:::instance/ssoins-0123456789abcdef"
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "codepipeline.amazonaws.com" } }]
  })
  allow_all = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "*", Resource = "*" }] })
  resource_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Sid = "shop", Effect = "Allow", Principal = { AWS = "arn:aws:iam::123456789012:root" }, Action = "*", Resource = "*" }]
  })
  template = jsonencode({ Resources = { Topic = { Type = "AWS::SNS::Topic" } } })
}

resource "tls_private_key" "it" { algorithm = "RSA" }
resource "tls_self_signed_cert" "it" {
  private_key_pem       = tls_private_key.it.private_key_pem
  validity_period_hours = 24
  allowed_uses          = ["server_auth"]
  subject { common_name = "example.test" }
}
resource "aws_vpc" "it" {
  cidr_block = "10.44.0.0/16"
}
resource "aws_vpc" "peer" {
  cidr_block = "10.45.0.0/16"
}
resource "aws_subnet" "a" {
  vpc_id            = aws_vpc.it.id
  cidr_block        = "10.44.1.0/24"
  availability_zone = "us-east-1a"
}
resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.it.id
  cidr_block        = "10.44.2.0/24"
  availability_zone = "us-east-1b"
}
resource "aws_route_table" "it" {
  vpc_id = aws_vpc.it.id
}
resource "aws_security_group" "it" {
  name   = "shop"
  vpc_id = aws_vpc.it.id
}
resource "aws_internet_gateway" "it" {}
resource "aws_network_interface" "it" {
  subnet_id = aws_subnet.a.id
}
resource "aws_ec2_managed_prefix_list" "it" {
  name           = "shop"
  address_family = "IPv4"
  max_entries    = 5
}
resource "aws_vpc_peering_connection" "it" {
  vpc_id      = aws_vpc.it.id
  peer_vpc_id = aws_vpc.peer.id
}
resource "aws_vpc_endpoint" "gateway" {
  vpc_id       = aws_vpc.it.id
  service_name = "com.amazonaws.us-east-1.s3"
}
resource "aws_vpc_endpoint" "interface" {
  vpc_id            = aws_vpc.it.id
  service_name      = "com.amazonaws.us-east-1.sqs"
  vpc_endpoint_type = "Interface"
}
resource "aws_ec2_transit_gateway" "it" {
  default_route_table_association = "disable"
  default_route_table_propagation = "disable"
}
resource "aws_ec2_transit_gateway_route_table" "it" {
  transit_gateway_id = aws_ec2_transit_gateway.it.id
}
resource "aws_ec2_transit_gateway_vpc_attachment" "it" {
  transit_gateway_id = aws_ec2_transit_gateway.it.id
  vpc_id             = aws_vpc.it.id
  subnet_ids         = [aws_subnet.a.id]
}
resource "aws_route53_zone" "private" {
  name = "inside.example.test"
  vpc { vpc_id = aws_vpc.it.id }
  lifecycle { ignore_changes = [vpc] }
}
resource "aws_iam_role" "it" {
  name               = "shop"
  assume_role_policy = local.trust
}
resource "aws_iam_user" "it" {
  name = "shop"
}
resource "aws_iam_group" "it" {
  name = "shop"
}
resource "aws_kms_key" "it" {
  description = "shop"
}
resource "aws_s3_bucket" "it" {
  bucket = "shop"
}
resource "aws_s3_bucket" "locked" {
  bucket              = "shop-locked"
  object_lock_enabled = true
}
resource "aws_sns_topic" "it" {
  name = "shop"
}
resource "aws_sqs_queue" "it" {
  name = "shop"
}
resource "aws_kinesis_stream" "it" {
  name        = "shop"
  shard_count = 1
}
resource "aws_dynamodb_table" "it" {
  name         = "shop"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}
resource "aws_cloudwatch_event_bus" "it" {
  name = "shop"
}
resource "aws_cloudwatch_event_bus" "other" {
  name = "other"
}
resource "aws_cloudwatch_log_group" "it" {
  name = "shop"
}
resource "aws_secretsmanager_secret" "it" {
  name = "shop"
}
resource "aws_efs_file_system" "it" {
  creation_token = "shop"
}
resource "aws_acm_certificate" "it" {
  domain_name       = "api.example.test"
  validation_method = "DNS"
}
resource "aws_launch_template" "it" {
  name          = "shop"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}
resource "aws_autoscaling_group" "it" {
  name                      = "shop"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"
  launch_template { id = aws_launch_template.it.id }
  lifecycle { ignore_changes = [tag] }
}
resource "aws_ecs_cluster" "it" {
  name = "shop"
}
resource "aws_ecs_task_definition" "it" {
  family                = "shop"
  container_definitions = jsonencode([{ name = "app", image = "app", memory = 128, essential = true }])
}
resource "aws_eks_cluster" "it" {
  name     = "shop"
  role_arn = aws_iam_role.it.arn
  vpc_config { subnet_ids = local.subnets }
}
resource "aws_glue_catalog_database" "it" {
  name = "shop"
}
resource "aws_api_gateway_rest_api" "it" {
  name = "shop"
}
resource "aws_api_gateway_method" "it" {
  rest_api_id   = aws_api_gateway_rest_api.it.id
  resource_id   = aws_api_gateway_rest_api.it.root_resource_id
  http_method   = "GET"
  authorization = "NONE"
}
resource "aws_api_gateway_integration" "it" {
  rest_api_id = aws_api_gateway_method.it.rest_api_id
  resource_id = aws_api_gateway_method.it.resource_id
  http_method = "GET"
  type        = "MOCK"
}
resource "aws_api_gateway_deployment" "it" {
  rest_api_id = aws_api_gateway_integration.it.rest_api_id
}
resource "aws_api_gateway_stage" "it" {
  rest_api_id   = aws_api_gateway_rest_api.it.id
  deployment_id = aws_api_gateway_deployment.it.id
  stage_name    = "live"
}
resource "aws_api_gateway_api_key" "it" {
  name = "shop"
}
resource "aws_api_gateway_usage_plan" "it" {
  name = "shop"
}
resource "aws_apigatewayv2_api" "it" {
  name          = "shop"
  protocol_type = "HTTP"
}
resource "aws_cognito_user_pool" "it" {
  name = "shop"
}
resource "aws_organizations_organization" "it" {
  enabled_policy_types = ["SERVICE_CONTROL_POLICY"]
}
resource "aws_organizations_policy" "it" {
  name       = "shop"
  content    = local.allow_all
  depends_on = [aws_organizations_organization.it]
}
resource "aws_organizations_account" "it" {
  name       = "shop"
  email      = "shop@example.test"
  depends_on = [aws_organizations_organization.it]
}
resource "aws_transfer_server" "it" {
  lifecycle { ignore_changes = all }
}
resource "aws_db_instance" "it" {
  identifier        = "shop-db"
  engine            = "postgres"
  instance_class    = "db.t3.micro"
  allocated_storage = 20
  username          = "shop"
  password          = "placeholder"
  lifecycle { ignore_changes = all }
}
resource "aws_rds_cluster" "it" {
  cluster_identifier = "shop"
  engine             = "aurora-postgresql"
  master_username    = "shop"
  master_password    = "placeholder"
  lifecycle { ignore_changes = all }
}
resource "aws_instance" "it" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
}
resource "aws_lambda_layer_version" "it" {
  layer_name = "shop"
  filename   = "given.tf"
  lifecycle { ignore_changes = all }
}
resource "aws_lb" "it" {
  name               = "shop"
  load_balancer_type = "network"
  subnets            = local.subnets
}
resource "aws_lb_target_group" "it" {
  name     = "shop"
  port     = 443
  protocol = "TLS"
  vpc_id   = aws_vpc.it.id
}
resource "aws_lb_listener" "it" {
  load_balancer_arn = aws_lb.it.arn
  port              = 443
  protocol          = "TLS"
  certificate_arn   = aws_acm_certificate.it.arn
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.it.arn
  }
  lifecycle { ignore_changes = all }
}
resource "aws_acm_certificate" "second" {
  domain_name       = "www.example.test"
  validation_method = "DNS"
}
