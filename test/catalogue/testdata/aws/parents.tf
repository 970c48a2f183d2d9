# The objects that those of objects.tf belong to.

resource "aws_vpc" "it" {
  cidr_block = "10.42.0.0/16"
  tags       = { Name = "shop" }
}
resource "aws_subnet" "it" {
  vpc_id            = aws_vpc.it.id
  cidr_block        = "10.42.1.0/24"
  availability_zone = "us-east-1a"
}
resource "aws_subnet" "second" {
  vpc_id            = aws_vpc.it.id
  cidr_block        = "10.42.2.0/24"
  availability_zone = "us-east-1b"
}
resource "aws_security_group" "it" {
  vpc_id = aws_vpc.it.id
  name   = "shop"
}
resource "aws_route53_zone" "it" {
  name = "example.test"
}
resource "aws_acm_certificate" "it" {
  domain_name       = "shop.example.test"
  validation_method = "DNS"
}
resource "aws_lb" "it" {
  name    = "shop"
  subnets = [aws_subnet.it.id, aws_subnet.second.id]
}
resource "aws_alb" "it" {
  name    = "shop-old"
  subnets = [aws_subnet.it.id, aws_subnet.second.id]
}
resource "aws_lb_target_group" "it" {
  name     = "shop"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.it.id
}
resource "aws_api_gateway_rest_api" "it" {
  name = "shop"
}
resource "aws_iam_group" "it" {
  name = "shop"
}
resource "aws_iam_user" "it" {
  name = "shop"
}
resource "aws_iam_policy" "it" {
  name   = "shop"
  path   = "/shop/"
  policy = local.allow_logs
}
resource "aws_iam_role" "it" {
  name               = "shop"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
}
resource "aws_secretsmanager_secret" "it" {
  name = "shop"
}
resource "aws_launch_configuration" "it" {
  name          = "shop"
  image_id      = local.ami
  instance_type = "t3.micro"
}
resource "aws_autoscaling_group" "it" {
  name                      = "shop"
  launch_configuration      = aws_launch_configuration.it.name
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"
}
resource "aws_ecr_repository" "it" {
  name = "shop"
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
  vpc_config { subnet_ids = [aws_subnet.it.id, aws_subnet.second.id] }
}
resource "aws_lambda_function" "it" {
  function_name = "shop"
  role          = aws_iam_role.it.arn
  package_type  = "Image"
  image_uri     = "registry.example.test/shop:1"
  lifecycle { ignore_changes = all }
}
resource "aws_s3_bucket" "it" {
  bucket = "shop"
}
resource "aws_s3_bucket" "logs" {
  bucket = "shop-logs"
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
resource "aws_kinesis_stream" "it" {
  name        = "shop"
  shard_count = 1
}
resource "aws_rds_cluster" "it" {
  cluster_identifier = "shop"
  engine             = "aurora-postgresql"
  master_username    = "shop"
  master_password    = "placeholder"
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
resource "aws_glue_catalog_database" "it" {
  name = "shop"
}
resource "aws_cloudwatch_event_bus" "it" {
  name = "shop"
}
resource "aws_cloudwatch_log_group" "it" {
  name = "aws-waf-logs-shop"
}
resource "aws_sns_topic" "it" {
  name = "shop"
}
resource "aws_sqs_queue" "it" {
  name = "shop"
}
