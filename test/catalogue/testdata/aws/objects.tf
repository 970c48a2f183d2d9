# One object of each other type that moto can hold.

# Access

resource "aws_iam_instance_profile" "it" {
  name = "shop"
  role = aws_iam_role.it.name
}
resource "aws_iam_openid_connect_provider" "it" {
  url             = "https://login.example.test"
  client_id_list  = ["shop"]
  thumbprint_list = [sha1("shop")]
}
resource "aws_iam_group_policy" "it" {
  name   = "logs"
  group  = aws_iam_group.it.name
  policy = local.allow_logs
}
resource "aws_iam_role_policy" "it" {
  name   = "logs"
  role   = aws_iam_role.it.name
  policy = local.allow_logs
}
resource "aws_iam_user_policy" "it" {
  name   = "logs"
  user   = aws_iam_user.it.name
  policy = local.allow_logs
}
resource "aws_iam_group_policy_attachment" "it" {
  group      = aws_iam_group.it.name
  policy_arn = aws_iam_policy.it.arn
}
resource "aws_iam_role_policy_attachment" "it" {
  role       = aws_iam_role.it.name
  policy_arn = aws_iam_policy.it.arn
}
resource "aws_iam_user_policy_attachment" "it" {
  user       = aws_iam_user.it.name
  policy_arn = aws_iam_policy.it.arn
}
resource "aws_iam_user_group_membership" "it" {
  user   = aws_iam_user.it.name
  groups = [aws_iam_group.it.name]
}
resource "aws_iam_group" "other" {
  name = "other"
}
resource "aws_iam_policy" "other" {
  name   = "other"
  policy = local.allow_logs
}
resource "aws_iam_group_membership" "it" {
  name  = "other"
  group = aws_iam_group.other.name
  users = [aws_iam_user.it.name]
}
resource "aws_iam_policy_attachment" "it" {
  name       = "other"
  groups     = [aws_iam_group.other.name]
  policy_arn = aws_iam_policy.other.arn
}
resource "aws_iam_access_key" "it" {
  user = aws_iam_user.it.name
}
resource "aws_iam_service_linked_role" "it" {
  aws_service_name = "elasticbeanstalk.amazonaws.com"
}
resource "aws_kms_alias" "it" {
  name          = "alias/shop"
  target_key_id = aws_kms_key.it.key_id
}
resource "aws_kms_key_policy" "it" {
  key_id = aws_kms_key.it.key_id
  policy = local.resource_policy.kms
}
resource "aws_secretsmanager_secret_policy" "it" {
  secret_arn = aws_secretsmanager_secret.it.arn
  policy     = local.resource_policy.secretsmanager
}
resource "aws_ssm_parameter" "it" {
  name  = "/shop/colour"
  type  = "String"
  value = "red"
}
resource "aws_ssm_document" "it" {
  name          = "shop"
  document_type = "Command"
  content       = jsonencode({ schemaVersion = "2.2", description = "shop", mainSteps = [{ action = "aws:runShellScript", name = "run", inputs = { runCommand = ["true"] } }] })
}
resource "aws_wafv2_web_acl_association" "it" {
  web_acl_arn  = aws_wafv2_web_acl.it.arn
  resource_arn = aws_lb.it.arn
}
resource "aws_wafv2_web_acl_logging_configuration" "it" {
  resource_arn            = aws_wafv2_web_acl.it.arn
  log_destination_configs = [aws_cloudwatch_log_group.it.arn]
}
resource "aws_wafv2_regex_pattern_set" "it" {
  name  = "shop"
  scope = "REGIONAL"
}

# Compute

resource "aws_autoscaling_policy" "it" {
  name                   = "up"
  autoscaling_group_name = aws_autoscaling_group.it.name
  adjustment_type        = "ChangeInCapacity"
  scaling_adjustment     = 1
}
resource "aws_autoscaling_attachment" "it" {
  autoscaling_group_name = aws_autoscaling_group.it.name
  lb_target_group_arn    = aws_lb_target_group.it.arn
}
resource "aws_codebuild_project" "it" {
  name         = "shop"
  service_role = aws_iam_role.it.arn
  artifacts { type = "NO_ARTIFACTS" }
  environment {
    compute_type = "BUILD_GENERAL1_SMALL"
    image        = "app"
    type         = "LINUX_CONTAINER"
  }
  source {
    type     = "S3"
    location = "shop/source.zip"
  }
}
resource "aws_ecr_lifecycle_policy" "it" {
  repository = aws_ecr_repository.it.name
  policy     = jsonencode({ rules = [{ rulePriority = 1, action = { type = "expire" }, selection = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = 9 } }] })
}
resource "aws_ecr_repository_policy" "it" {
  repository = aws_ecr_repository.it.name
  policy     = local.resource_policy.ecr
}
resource "aws_ecs_cluster_capacity_providers" "it" {
  cluster_name       = aws_ecs_cluster.it.name
  capacity_providers = ["FARGATE"]
}
resource "aws_eks_node_group" "it" {
  cluster_name    = aws_eks_cluster.it.name
  node_group_name = "app"
  node_role_arn   = aws_iam_role.it.arn
  subnet_ids      = [aws_subnet.it.id]
  scaling_config {
    desired_size = 1
    max_size     = 1
    min_size     = 1
  }
}
resource "aws_key_pair" "it" {
  key_name   = "shop"
  public_key = tls_private_key.ssh.public_key_openssh
  lifecycle { ignore_changes = [public_key] }
}
resource "aws_launch_template" "it" {
  name     = "shop"
  image_id = local.ami
}
resource "aws_lambda_alias" "it" {
  name             = "live"
  function_name    = aws_lambda_function.it.function_name
  function_version = "$LATEST"
}
resource "aws_lambda_function_event_invoke_config" "it" {
  function_name          = aws_lambda_function.it.function_name
  maximum_retry_attempts = 0
}
resource "aws_lambda_function_url" "it" {
  function_name      = aws_lambda_function.it.function_name
  authorization_type = "AWS_IAM"
}
resource "aws_lambda_permission" "it" {
  statement_id  = "events"
  function_name = aws_lambda_function.it.function_name
  action        = "lambda:InvokeFunction"
  principal     = "events.amazonaws.com"
}
resource "aws_volume_attachment" "it" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.it.id
  instance_id = aws_instance.it.id
}

# Data

resource "aws_s3_bucket_acl" "it" {
  bucket = aws_s3_bucket.logs.id
  acl    = "log-delivery-write"
}
resource "aws_s3_bucket_cors_configuration" "it" {
  bucket = aws_s3_bucket.it.id
  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
}
resource "aws_s3_bucket_logging" "it" {
  bucket        = aws_s3_bucket.it.id
  target_bucket = aws_s3_bucket_acl.it.bucket
  target_prefix = "shop/"
}
resource "aws_s3_bucket_notification" "it" {
  bucket = aws_s3_bucket.it.id
  topic {
    id        = "created"
    topic_arn = aws_sns_topic.it.arn
    events    = ["s3:ObjectCreated:*"]
  }
}
resource "aws_s3_bucket_ownership_controls" "it" {
  bucket = aws_s3_bucket.it.id
  rule { object_ownership = "BucketOwnerPreferred" }
}
resource "aws_s3_bucket_policy" "it" {
  bucket = aws_s3_bucket.it.id
  policy = local.resource_policy.s3
}
resource "aws_s3_bucket_public_access_block" "it" {
  bucket            = aws_s3_bucket.it.id
  block_public_acls = true
}
resource "aws_s3_bucket_replication_configuration" "it" {
  bucket = aws_s3_bucket_versioning.it.bucket
  role   = aws_iam_role.it.arn
  rule {
    id     = "all"
    status = "Enabled"
    destination { bucket = aws_s3_bucket.logs.arn }
  }
}
resource "aws_s3_bucket_server_side_encryption_configuration" "it" {
  bucket = aws_s3_bucket.it.id
  rule {
    apply_server_side_encryption_by_default { sse_algorithm = "AES256" }
  }
}
resource "aws_s3_bucket_versioning" "it" {
  bucket = aws_s3_bucket.it.id
  versioning_configuration { status = "Enabled" }
}
resource "aws_s3_bucket_website_configuration" "it" {
  bucket = aws_s3_bucket.it.id
  index_document { suffix = "index.html" }
}
resource "aws_db_event_subscription" "it" {
  name      = "shop"
  sns_topic = aws_sns_topic.it.arn
}
resource "aws_db_parameter_group" "it" {
  name   = "shop"
  family = "postgres16"
}
resource "aws_db_subnet_group" "it" {
  name       = "shop"
  subnet_ids = [aws_subnet.it.id, aws_subnet.second.id]
}
resource "aws_rds_cluster_parameter_group" "it" {
  name   = "shop"
  family = "aurora-postgresql16"
}
resource "aws_rds_cluster_instance" "it" {
  identifier         = "shop-1"
  cluster_identifier = aws_rds_cluster.it.id
  engine             = "aurora-postgresql"
  instance_class     = "db.t3.medium"
}
resource "aws_elasticache_subnet_group" "it" {
  name       = "shop"
  subnet_ids = [aws_subnet.it.id]
}
resource "aws_glue_catalog_table" "it" {
  name          = "orders"
  database_name = aws_glue_catalog_database.it.name
}
resource "aws_kinesis_firehose_delivery_stream" "it" {
  name        = "shop"
  destination = "extended_s3"
  extended_s3_configuration {
    role_arn   = aws_iam_role.it.arn
    bucket_arn = aws_s3_bucket.logs.arn
  }
}
resource "aws_efs_file_system" "it" {
  creation_token = "shop"
}
resource "aws_efs_mount_target" "it" {
  file_system_id = aws_efs_file_system.it.id
  subnet_id      = aws_subnet.it.id
}

# Events

resource "aws_cloudwatch_event_rule" "it" {
  name           = "orders"
  event_bus_name = aws_cloudwatch_event_bus.it.name
  event_pattern  = jsonencode({ source = ["shop"] })
}
resource "aws_cloudwatch_event_target" "it" {
  rule           = aws_cloudwatch_event_rule.it.name
  event_bus_name = aws_cloudwatch_event_bus.it.name
  target_id      = "topic"
  arn            = aws_sns_topic.it.arn
}
resource "aws_cloudwatch_log_metric_filter" "it" {
  name           = "errors"
  log_group_name = aws_cloudwatch_log_group.it.name
  pattern        = "ERROR"
  metric_transformation {
    name      = "Errors"
    namespace = "Shop"
    value     = "1"
  }
}
resource "aws_cloudwatch_log_resource_policy" "it" {
  policy_name     = "shop"
  policy_document = local.resource_policy.logs
}
resource "aws_cloudwatch_log_stream" "it" {
  name           = "app"
  log_group_name = aws_cloudwatch_log_group.it.name
}
resource "aws_cloudwatch_log_subscription_filter" "it" {
  name            = "all"
  log_group_name  = aws_cloudwatch_log_group.it.name
  filter_pattern  = ""
  destination_arn = aws_kinesis_stream.it.arn
  role_arn        = aws_iam_role.it.arn
}
resource "aws_sns_topic_policy" "it" {
  arn    = aws_sns_topic.it.arn
  policy = local.resource_policy.sns
}
resource "aws_sqs_queue" "dead" {
  name = "dead"
}
resource "aws_sqs_queue_redrive_policy" "it" {
  queue_url      = aws_sqs_queue.it.url
  redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dead.arn, maxReceiveCount = 4 })
}

# Network

resource "aws_security_group_rule" "it" {
  security_group_id = aws_security_group.it.id
  type              = "ingress"
  protocol          = "udp"
  from_port         = 53
  to_port           = 53
  cidr_blocks       = ["10.42.0.0/16"]
}
resource "aws_route" "it" {
  route_table_id         = aws_route_table.it.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.it.id
}
resource "aws_route53_record" "it" {
  zone_id = aws_route53_zone.it.zone_id
  name    = "shop.example.test"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}
resource "aws_alb_target_group" "it" {
  name     = "shop-old"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.it.id
}
resource "aws_lb_listener" "it" {
  load_balancer_arn = aws_lb.it.arn
  port              = 443
  protocol          = "HTTPS"
  certificate_arn   = aws_acm_certificate.it.arn
  default_action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = "200"
    }
  }
}
resource "aws_alb_listener" "it" {
  load_balancer_arn = aws_alb.it.arn
  port              = 80
  default_action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = "200"
    }
  }
}
resource "aws_acm_certificate" "second" {
  domain_name       = "www.example.test"
  validation_method = "DNS"
}
resource "aws_lb_listener_certificate" "it" {
  listener_arn    = aws_lb_listener.it.arn
  certificate_arn = aws_acm_certificate.second.arn
}
resource "aws_lb_listener_rule" "it" {
  listener_arn = aws_lb_listener.it.arn
  priority     = 1
  action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.it.arn
  }
  condition {
    path_pattern { values = ["/app"] }
  }
}
resource "aws_lb_target_group_attachment" "it" {
  target_group_arn = aws_lb_target_group.it.arn
  target_id        = aws_instance.it.id
  port             = 80
}
resource "aws_alb_target_group_attachment" "it" {
  target_group_arn = aws_alb_target_group.it.arn
  target_id        = aws_instance.it.id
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
resource "aws_api_gateway_method_response" "it" {
  rest_api_id = aws_api_gateway_method.it.rest_api_id
  resource_id = aws_api_gateway_method.it.resource_id
  http_method = "GET"
  status_code = "200"
}
resource "aws_api_gateway_integration_response" "it" {
  rest_api_id = aws_api_gateway_integration.it.rest_api_id
  resource_id = aws_api_gateway_integration.it.resource_id
  http_method = "GET"
  status_code = aws_api_gateway_method_response.it.status_code
}
resource "aws_api_gateway_stage" "it" {
  rest_api_id   = aws_api_gateway_rest_api.given.id
  deployment_id = aws_api_gateway_deployment.given.id
  stage_name    = "live"
}
