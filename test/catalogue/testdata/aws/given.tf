# What the other files need, and no template finds. It stays in the state.

provider "aws" {
  s3_use_path_style = true
  max_retries       = 1
}

locals {
  ami = "ami-12c6146b"
  allow_logs = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "logs:PutLogEvents", Resource = "*" }]
  })
  resource_policy = {
    for action in ["ecr:BatchGetImage", "kms:*", "logs:PutLogEvents", "s3:GetObject", "secretsmanager:GetSecretValue", "sns:Publish", "sqs:SendMessage"] :
    split(":", action)[0] => jsonencode({
      Version   = "2012-10-17"
      Statement = [{ Sid = "shop", Effect = "Allow", Principal = { AWS = "arn:aws:iam::123456789012:root" }, Action = action, Resource = "*" }]
    })
  }
}

resource "tls_private_key" "ssh" { algorithm = "ED25519" }
resource "aws_vpc" "given" {
  cidr_block = "10.43.0.0/16"
}
resource "aws_route_table" "it" {
  vpc_id = aws_vpc.given.id
}
resource "aws_internet_gateway" "it" {
  vpc_id = aws_vpc.given.id
}
resource "aws_kms_key" "it" {
  description = "shop"
}
resource "aws_instance" "it" {
  ami               = local.ami
  instance_type     = "t3.micro"
  availability_zone = "us-east-1a"
}
resource "aws_ebs_volume" "it" {
  availability_zone = "us-east-1a"
  size              = 1
}
resource "aws_wafv2_web_acl" "it" {
  name  = "shop"
  scope = "REGIONAL"
  default_action {
    allow {}
  }
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "shop"
    sampled_requests_enabled   = false
  }
}
resource "aws_api_gateway_rest_api" "given" {
  name = "given"
}
resource "aws_api_gateway_method" "given" {
  rest_api_id   = aws_api_gateway_rest_api.given.id
  resource_id   = aws_api_gateway_rest_api.given.root_resource_id
  http_method   = "GET"
  authorization = "NONE"
}
resource "aws_api_gateway_integration" "given" {
  rest_api_id = aws_api_gateway_method.given.rest_api_id
  resource_id = aws_api_gateway_method.given.resource_id
  http_method = "GET"
  type        = "MOCK"
}
resource "aws_api_gateway_deployment" "given" {
  rest_api_id = aws_api_gateway_integration.given.rest_api_id
}
