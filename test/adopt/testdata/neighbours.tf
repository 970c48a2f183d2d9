# What other teams keep in the account.

provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
  max_retries       = 3 # a busy moto drops a request now and then
}

locals {
  trust_lambda = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

# Look-alikes of the lost-state case's objects whose IDs the server assigns.
resource "aws_vpc" "staging" {
  cidr_block = "10.42.0.0/16"
  tags       = { Name = "shop-staging" }
}
resource "aws_subnet" "staging" {
  vpc_id     = aws_vpc.staging.id
  cidr_block = "10.42.1.0/24"
  tags       = { Name = "shop-a" }
}
resource "aws_security_group" "staging" {
  name   = "shop-web"
  vpc_id = aws_vpc.staging.id
}
resource "aws_vpc_security_group_ingress_rule" "staging" {
  security_group_id = aws_security_group.staging.id
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_ipv4         = "10.42.0.0/16"
}
resource "aws_kms_key" "copy" {
  description = "shop data"
  tags        = { Team = "analytics" }
}
resource "aws_secretsmanager_secret" "staging" {
  name = "shop-db-staging"
}
resource "aws_iam_user" "billing" {
  name = "billing-ci"
}
resource "aws_iam_access_key" "billing" {
  user = aws_iam_user.billing.name
}

# What newcomer.tf runs into.
resource "aws_iam_role" "deploy" {
  name               = "deploy"
  assume_role_policy = local.trust_lambda
  tags               = { Team = "billing" }
}
resource "aws_iam_role" "drifted" {
  name               = "worker"
  assume_role_policy = local.trust_lambda
}
resource "aws_dynamodb_table" "sessions" {
  name         = "sessions"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "user"
  attribute {
    name = "user"
    type = "S"
  }
}
resource "aws_kms_key" "twin" {
  count       = 2
  description = "backups"
}
resource "aws_kms_alias" "twin" {
  name          = "alias/backups"
  target_key_id = aws_kms_key.twin[0].key_id
}
resource "aws_vpc" "billing" {
  cidr_block = "10.7.0.0/16"
  tags       = { Name = "billing" }
}
resource "aws_s3_bucket" "reports" {
  bucket = "reports"
}
resource "aws_s3_object" "index" {
  bucket  = aws_s3_bucket.reports.id
  key     = "index.html"
  content = "reports"
}
resource "aws_ssm_parameter" "rotated" {
  name  = "/billing/token"
  type  = "SecureString"
  value = "rotated-since-then"
}
resource "aws_cloudwatch_log_group" "europe" {
  region            = "eu-west-1"
  name              = "/shop/app"
  retention_in_days = 30
}
