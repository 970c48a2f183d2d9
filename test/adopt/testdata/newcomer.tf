# A root that has never been applied, in the account of neighbours.tf.

provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
  max_retries       = 3 # a busy moto drops a request now and then
}

locals {
  trust_ec2 = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role" "foreign" {
  name               = "deploy"
  assume_role_policy = local.trust_ec2
  tags               = { Team = "search" }
}
resource "aws_iam_role" "drifted" {
  name               = "worker"
  assume_role_policy = local.trust_ec2
}
resource "aws_dynamodb_table" "other_key" {
  name         = "sessions"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  lifecycle { prevent_destroy = true }
}
resource "aws_kms_key" "ambiguous" {
  description = "backups"
}
resource "aws_kms_alias" "of_ambiguous" {
  name          = "alias/backups"
  target_key_id = aws_kms_key.ambiguous.key_id
}
resource "aws_kms_key" "featureless" {
  deletion_window_in_days = 7
}
resource "aws_vpc" "similar" {
  cidr_block = "10.7.0.0/16"
}
resource "aws_vpc" "new" {
  cidr_block = "10.99.0.0/16"
}
resource "aws_subnet" "of_new" {
  vpc_id     = aws_vpc.new.id
  cidr_block = "10.99.1.0/24"
}
resource "aws_s3_bucket_versioning" "never_set" {
  bucket = "reports"
  versioning_configuration { status = "Enabled" }
}
resource "aws_s3_object" "by_identity" {
  bucket  = "reports"
  key     = "index.html"
  content = "reports"
}
resource "aws_ssm_parameter" "rotated" {
  name  = "/billing/token"
  type  = "SecureString"
  value = "the-first-value"
}
resource "aws_iam_access_key" "consumed" {
  user = "billing-ci"
}
resource "aws_ssm_parameter" "consumer" {
  name  = "/billing/key"
  type  = "SecureString"
  value = aws_iam_access_key.consumed.secret
}
resource "aws_cloudwatch_log_group" "own_region" {
  region            = "eu-west-1"
  name              = "/shop/app"
  retention_in_days = 30
}
resource "aws_ecr_repository" "denied" {
  name = "shop/app"
}
