# One object of each type that moto can hold, and that ../aws lacks.

# Access

resource "aws_iam_account_alias" "it" {
  account_alias = "shop"
}
resource "aws_iam_account_password_policy" "it" {
  minimum_password_length = 14
}
resource "aws_iam_user_login_profile" "it" {
  user = aws_iam_user.it.name
  lifecycle { ignore_changes = [password_length, password_reset_required] }
}
resource "aws_iam_server_certificate" "it" {
  name             = "shop"
  certificate_body = tls_self_signed_cert.it.cert_pem
  private_key      = tls_private_key.it.private_key_pem
  lifecycle { ignore_changes = [private_key] }
}
resource "aws_iam_role_policies_exclusive" "it" {
  role_name    = aws_iam_role.it.name
  policy_names = []
}
resource "aws_iam_role_policy_attachments_exclusive" "it" {
  role_name   = aws_iam_role.it.name
  policy_arns = []
}
resource "aws_iam_user_policies_exclusive" "it" {
  user_name    = aws_iam_user.it.name
  policy_names = []
}
resource "aws_iam_user_policy_attachments_exclusive" "it" {
  user_name   = aws_iam_user.it.name
  policy_arns = []
}
resource "aws_iam_group_policies_exclusive" "it" {
  group_name   = aws_iam_group.it.name
  policy_names = []
}
resource "aws_iam_group_policy_attachments_exclusive" "it" {
  group_name  = aws_iam_group.it.name
  policy_arns = []
}
resource "aws_secretsmanager_secret_rotation" "it" {
  secret_id          = aws_secretsmanager_secret.it.id
  rotate_immediately = false
  rotation_rules { automatically_after_days = 30 }
}
resource "aws_cognito_user_in_group" "it" {
  user_pool_id = aws_cognito_user_pool.it.id
  group_name   = aws_cognito_user_group.it.name
  username     = aws_cognito_user.it.username
}
resource "aws_cognito_user_pool_domain" "it" {
  user_pool_id = aws_cognito_user_pool.it.id
  domain       = "shop"
}
resource "aws_cognito_resource_server" "it" {
  user_pool_id = aws_cognito_user_pool.it.id
  identifier   = "https://api.example.test"
  name         = "shop"
}
resource "aws_cognito_identity_provider" "it" {
  user_pool_id     = aws_cognito_user_pool.it.id
  provider_name    = "Google"
  provider_type    = "Google"
  provider_details = { client_id = "shop", authorize_scopes = "email" }
}

# Account

resource "aws_cloudtrail" "it" {
  name           = "shop"
  s3_bucket_name = aws_s3_bucket.it.id
  enable_logging = false
}
resource "aws_config_aggregate_authorization" "it" {
  account_id            = "210987654321"
  authorized_aws_region = "eu-west-1"
}
resource "aws_config_config_rule" "it" {
  name = "shop"
  source {
    owner             = "AWS"
    source_identifier = "S3_BUCKET_VERSIONING_ENABLED"
  }
  depends_on = [aws_config_configuration_recorder.it]
}
resource "aws_config_configuration_aggregator" "it" {
  name = "shop"
  account_aggregation_source {
    account_ids = ["123456789012"]
    all_regions = true
  }
}
resource "aws_config_delivery_channel" "it" {
  name           = "shop"
  s3_bucket_name = aws_s3_bucket.it.id
  depends_on     = [aws_config_configuration_recorder.it]
}
resource "aws_config_configuration_recorder_status" "it" {
  name       = aws_config_configuration_recorder.it.name
  is_enabled = true
  depends_on = [aws_config_delivery_channel.it]
}
resource "aws_config_retention_configuration" "it" {
  retention_period_in_days = 90
}
resource "aws_organizations_policy_attachment" "it" {
  policy_id = aws_organizations_policy.it.id
  target_id = aws_organizations_organizational_unit.it.id
}
resource "aws_organizations_delegated_administrator" "it" {
  account_id        = aws_organizations_account.it.id
  service_principal = "ssm.amazonaws.com"
}
resource "aws_guardduty_organization_admin_account" "it" {
  admin_account_id = "123456789012"
}
resource "aws_resourcegroups_group" "it" {
  name = "shop"
  resource_query { query = jsonencode({ ResourceTypeFilters = ["AWS::AllSupported"], TagFilters = [{ Key = "app", Values = ["shop"] }] }) }
}
resource "aws_ssoadmin_account_assignment" "it" {
  instance_arn       = local.sso
  permission_set_arn = "arn:aws:sso:::permissionSet/ssoins-0123456789abcdef/ps-0123456789abcdef"
  principal_id       = "f81d4fae-7dec-11d0-a765-00a0c91e6bf6"
  principal_type     = "GROUP"
  target_id          = "123456789012"
  target_type        = "AWS_ACCOUNT"
}

# Compute

resource "aws_appautoscaling_policy" "it" {
  name               = "reads"
  policy_type        = "TargetTrackingScaling"
  service_namespace  = "dynamodb"
  resource_id        = "table/${aws_dynamodb_table.it.name}"
  scalable_dimension = "dynamodb:table:ReadCapacityUnits"
  target_tracking_scaling_policy_configuration {
    target_value = 70
    predefined_metric_specification { predefined_metric_type = "DynamoDBReadCapacityUtilization" }
  }
}
resource "aws_autoscaling_group_tag" "it" {
  autoscaling_group_name = aws_autoscaling_group.it.name
  tag {
    key                 = "app"
    value               = "shop"
    propagate_at_launch = true
  }
}
resource "aws_autoscaling_lifecycle_hook" "it" {
  name                   = "drain"
  autoscaling_group_name = aws_autoscaling_group.it.name
  lifecycle_transition   = "autoscaling:EC2_INSTANCE_TERMINATING"
}
resource "aws_autoscaling_schedule" "it" {
  scheduled_action_name  = "night"
  autoscaling_group_name = aws_autoscaling_group.it.name
  recurrence             = "0 0 * * *"
  max_size               = 1
}
resource "aws_batch_compute_environment" "it" {
  name         = "shop"
  type         = "UNMANAGED"
  service_role = aws_iam_role.it.arn
}
resource "aws_cloudformation_stack" "it" {
  name          = "shop"
  template_body = local.template
}
resource "aws_cloudformation_stack_set" "it" {
  name                    = "shop"
  template_body           = local.template
  administration_role_arn = aws_iam_role.it.arn
}
resource "aws_ebs_encryption_by_default" "it" {
  enabled = true
}
resource "aws_ec2_tag" "it" {
  resource_id = aws_vpc.peer.default_route_table_id
  key         = "app"
  value       = "shop"
}
resource "aws_ecr_registry_policy" "it" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Sid = "shop", Effect = "Allow", Principal = { AWS = "arn:aws:iam::123456789012:root" }, Action = ["ecr:ReplicateImage"], Resource = "*" }] })
}
resource "aws_ecr_registry_scanning_configuration" "it" {
  scan_type = "ENHANCED"
}
resource "aws_ecr_replication_configuration" "it" {
  replication_configuration {
    rule {
      destination {
        region      = "eu-west-1"
        registry_id = "123456789012"
      }
    }
  }
}
resource "aws_ecs_capacity_provider" "it" {
  name = "shop"
  auto_scaling_group_provider { auto_scaling_group_arn = aws_autoscaling_group.it.arn }
}
resource "aws_ecs_service" "it" {
  name            = "shop"
  cluster         = aws_ecs_cluster.it.arn
  task_definition = aws_ecs_task_definition.it.arn
  network_configuration {
    subnets         = local.subnets
    security_groups = [aws_security_group.it.id]
  }
}
resource "aws_eks_fargate_profile" "it" {
  cluster_name           = aws_eks_cluster.it.name
  fargate_profile_name   = "app"
  pod_execution_role_arn = aws_iam_role.it.arn
  subnet_ids             = local.subnets
  selector { namespace = "shop" }
}
resource "aws_sagemaker_endpoint_configuration" "it" {
  name = "shop"
  production_variants {
    variant_name           = "all"
    model_name             = aws_sagemaker_model.it.name
    instance_type          = "ml.t2.medium"
    initial_instance_count = 1
  }
  lifecycle { ignore_changes = [data_capture_config] }
}
resource "aws_sagemaker_endpoint" "it" {
  name                 = "shop"
  endpoint_config_name = aws_sagemaker_endpoint_configuration.it.name
}
resource "aws_sfn_activity" "it" {
  name = "shop"
}
resource "aws_batch_job_queue" "it" {
  name     = "shop"
  priority = 1
  state    = "ENABLED"
  compute_environment_order {
    order               = 1
    compute_environment = aws_batch_compute_environment.it.arn
  }
}
resource "aws_ec2_instance_state" "it" {
  instance_id = aws_instance.it.id
  state       = "stopped"
}
resource "aws_lambda_layer_version_permission" "it" {
  layer_name     = aws_lambda_layer_version.it.layer_name
  version_number = aws_lambda_layer_version.it.version
  statement_id   = "partner"
  action         = "lambda:GetLayerVersion"
  principal      = "*"
  lifecycle { ignore_changes = [skip_destroy] }
}

# Storage

resource "aws_backup_vault_lock_configuration" "it" {
  backup_vault_name  = aws_backup_vault.it.name
  min_retention_days = 7
}
resource "aws_efs_file_system_policy" "it" {
  file_system_id = aws_efs_file_system.it.id
  policy         = local.resource_policy
}
resource "aws_s3_account_public_access_block" "it" {
  block_public_acls = true
}
resource "aws_s3_bucket_accelerate_configuration" "it" {
  bucket = aws_s3_bucket.it.id
  status = "Enabled"
}
resource "aws_s3_bucket_inventory" "it" {
  bucket                   = aws_s3_bucket.it.id
  name                     = "all"
  included_object_versions = "All"
  schedule { frequency = "Daily" }
  destination {
    bucket {
      format     = "CSV"
      bucket_arn = aws_s3_bucket.locked.arn
    }
  }
}
resource "aws_s3_bucket_lifecycle_configuration" "it" {
  bucket = aws_s3_bucket.it.id
  rule {
    id     = "old"
    status = "Enabled"
    filter { prefix = "logs/" }
    expiration { days = 30 }
  }
}
resource "aws_s3_bucket_object" "it" {
  bucket = aws_s3_bucket.it.id
  key    = "pages/index.html"
}
resource "aws_s3_bucket_object_lock_configuration" "it" {
  bucket = aws_s3_bucket.locked.id
  rule {
    default_retention {
      mode = "GOVERNANCE"
      days = 1
    }
  }
}
resource "aws_transfer_user" "it" {
  server_id = aws_transfer_server.it.id
  user_name = "ann"
  role      = aws_iam_role.it.arn
}

# Data

resource "aws_db_option_group" "it" {
  name                 = "shop"
  engine_name          = "mysql"
  major_engine_version = "8.0"
}
resource "aws_db_instance_role_association" "it" {
  db_instance_identifier = aws_db_instance.it.identifier
  feature_name           = "s3Import"
  role_arn               = aws_iam_role.it.arn
}
resource "aws_db_proxy_default_target_group" "it" {
  db_proxy_name = aws_db_proxy.it.name
  connection_pool_config { max_connections_percent = 50 }
}
resource "aws_db_proxy_target" "it" {
  db_proxy_name          = aws_db_proxy.it.name
  target_group_name      = "default"
  db_instance_identifier = aws_db_instance.it.identifier
}
resource "aws_db_snapshot" "it" {
  db_instance_identifier = aws_db_instance.it.identifier
  db_snapshot_identifier = "shop"
}
resource "aws_db_cluster_snapshot" "it" {
  db_cluster_identifier          = aws_rds_cluster.it.id
  db_cluster_snapshot_identifier = "shop"
}
resource "aws_rds_cluster_role_association" "it" {
  db_cluster_identifier = aws_rds_cluster.it.id
  feature_name          = "s3Import"
  role_arn              = aws_iam_role.it.arn
}
resource "aws_rds_global_cluster" "it" {
  global_cluster_identifier = "shop"
  engine                    = "aurora-postgresql"
}
resource "aws_dms_replication_subnet_group" "it" {
  replication_subnet_group_id          = "shop"
  replication_subnet_group_description = "shop"
  subnet_ids                           = local.subnets
}
resource "aws_dms_s3_endpoint" "it" {
  endpoint_id             = "shop-files"
  endpoint_type           = "target"
  bucket_name             = "shop"
  service_access_role_arn = aws_iam_role.it.arn
}
resource "aws_docdb_cluster_parameter_group" "it" {
  name   = "shop-docs"
  family = "docdb5.0"
}
resource "aws_docdb_subnet_group" "it" {
  name       = "shop-docs"
  subnet_ids = local.subnets
}
resource "aws_neptune_cluster_instance" "it" {
  identifier         = "shop-graph-1"
  cluster_identifier = aws_neptune_cluster.it.id
  instance_class     = "db.t3.medium"
}
resource "aws_neptune_cluster_parameter_group" "it" {
  name   = "shop-graph"
  family = "neptune1.3"
}
resource "aws_neptune_parameter_group" "it" {
  name   = "shop-graph"
  family = "neptune1.3"
}
resource "aws_neptune_subnet_group" "it" {
  name       = "shop-graph"
  subnet_ids = local.subnets
}
resource "aws_dynamodb_resource_policy" "it" {
  resource_arn = aws_dynamodb_table.it.arn
  policy       = local.resource_policy
}
resource "aws_elasticache_cluster" "it" {
  cluster_id      = "shop"
  engine          = "memcached"
  node_type       = "cache.t3.micro"
  num_cache_nodes = 1
}
resource "aws_elasticache_user" "it" {
  user_id              = "shop"
  user_name            = "shop"
  engine               = "redis"
  access_string        = "on ~* +@all"
  no_password_required = true
}
resource "aws_glue_connection" "it" {
  name            = "shop"
  connection_type = "NETWORK"
}
resource "aws_glue_crawler" "it" {
  name          = "shop"
  database_name = aws_glue_catalog_database.it.name
  role          = aws_iam_role.it.arn
  s3_target { path = "s3://shop" }
}
resource "aws_glue_security_configuration" "it" {
  name = "shop"
  encryption_configuration {
    cloudwatch_encryption { cloudwatch_encryption_mode = "DISABLED" }
    job_bookmarks_encryption { job_bookmarks_encryption_mode = "DISABLED" }
    s3_encryption { s3_encryption_mode = "SSE-S3" }
  }
}
resource "aws_glue_trigger" "it" {
  name = "shop"
  type = "ON_DEMAND"
  actions { job_name = aws_glue_job.it.name }
}
resource "aws_glue_workflow" "it" {
  name = "shop"
}
resource "aws_memorydb_subnet_group" "it" {
  name       = "shop"
  subnet_ids = local.subnets
}
resource "aws_redshift_parameter_group" "it" {
  name   = "shop"
  family = "redshift-1.0"
}
resource "aws_redshift_snapshot_copy_grant" "it" {
  snapshot_copy_grant_name = "shop"
}

# Events

resource "aws_cloudwatch_event_api_destination" "it" {
  name                = "shop"
  connection_arn      = aws_cloudwatch_event_connection.it.arn
  http_method         = "POST"
  invocation_endpoint = "https://api.example.test"
}
resource "aws_cloudwatch_event_archive" "it" {
  name             = "shop"
  event_source_arn = aws_cloudwatch_event_bus.it.arn
}
resource "aws_cloudwatch_event_bus_policy" "it" {
  event_bus_name = aws_cloudwatch_event_bus.other.name
  policy         = local.resource_policy
}
resource "aws_cloudwatch_event_permission" "it" {
  event_bus_name = aws_cloudwatch_event_bus.it.name
  statement_id   = "partner"
  principal      = "210987654321"
}
resource "aws_cloudwatch_log_destination_policy" "it" {
  destination_name = aws_cloudwatch_log_destination.it.name
  access_policy    = local.resource_policy
}
resource "aws_cloudwatch_log_delivery_destination_policy" "it" {
  delivery_destination_name   = aws_cloudwatch_log_delivery_destination.it.name
  delivery_destination_policy = local.resource_policy
}
resource "aws_cloudwatch_log_delivery_source" "it" {
  name         = "shop"
  log_type     = "ACCESS_LOGS"
  resource_arn = "arn:aws:cloudfront::123456789012:distribution/E1SHOP"
}
resource "aws_iot_thing" "it" {
  name = "shop"
}
resource "aws_mq_broker" "it" {
  broker_name        = "shop"
  engine_type        = "ActiveMQ"
  engine_version     = "5.18"
  host_instance_type = "mq.t3.micro"
  user {
    username = "shop"
    password = "placeholder-1"
  }
  lifecycle { ignore_changes = all }
}
resource "aws_pipes_pipe" "it" {
  name     = "shop"
  role_arn = aws_iam_role.it.arn
  source   = aws_sqs_queue.it.arn
  target   = aws_sns_topic.it.arn
}
resource "aws_scheduler_schedule" "it" {
  name                = "night"
  group_name          = aws_scheduler_schedule_group.it.name
  schedule_expression = "rate(1 day)"
  flexible_time_window { mode = "OFF" }
  target {
    arn      = aws_sns_topic.it.arn
    role_arn = aws_iam_role.it.arn
  }
}
resource "aws_sqs_queue_policy" "it" {
  queue_url = "https://sqs.us-east-1.amazonaws.com/123456789012/${aws_sqs_queue.it.name}"
  policy    = local.resource_policy
}

# Mail

resource "aws_ses_active_receipt_rule_set" "it" {
  rule_set_name = aws_ses_receipt_rule_set.it.rule_set_name
}
resource "aws_ses_domain_mail_from" "it" {
  domain           = aws_ses_domain_identity.it.domain
  mail_from_domain = "bounce.example.test"
}
resource "aws_ses_email_identity" "it" {
  email = "shop@example.test"
}
resource "aws_ses_event_destination" "it" {
  name                   = "bounces"
  configuration_set_name = aws_ses_configuration_set.it.name
  matching_types         = ["bounce"]
  sns_destination { topic_arn = aws_sns_topic.it.arn }
}
resource "aws_ses_receipt_rule" "it" {
  name          = "all"
  rule_set_name = aws_ses_receipt_rule_set.it.rule_set_name
}
resource "aws_ses_template" "it" {
  name    = "shop"
  subject = "Your order"
  text    = "Thank you"
}
resource "aws_sesv2_dedicated_ip_pool" "it" {
  pool_name    = "shop"
  scaling_mode = "STANDARD"
}
resource "aws_sesv2_email_identity" "it" {
  email_identity = "news.example.test"
}

# Network

resource "aws_alb_listener_certificate" "it" {
  listener_arn    = aws_lb_listener.it.arn
  certificate_arn = aws_acm_certificate.second.arn
}
resource "aws_api_gateway_account" "it" {
  cloudwatch_role_arn = aws_iam_role.it.arn
}
resource "aws_api_gateway_base_path_mapping" "it" {
  api_id      = aws_api_gateway_rest_api.it.id
  domain_name = aws_api_gateway_domain_name.it.domain_name
  stage_name  = aws_api_gateway_stage.it.stage_name
}
resource "aws_api_gateway_gateway_response" "it" {
  rest_api_id   = aws_api_gateway_rest_api.it.id
  response_type = "UNAUTHORIZED"
  status_code   = "403"
}
resource "aws_api_gateway_method_settings" "it" {
  rest_api_id = aws_api_gateway_rest_api.it.id
  stage_name  = aws_api_gateway_stage.it.stage_name
  method_path = "*/*"
  settings { metrics_enabled = true }
}
resource "aws_api_gateway_model" "it" {
  rest_api_id  = aws_api_gateway_rest_api.it.id
  name         = "Order"
  content_type = "application/json"
  schema       = jsonencode({ type = "object" })
}
resource "aws_api_gateway_usage_plan_key" "it" {
  usage_plan_id = aws_api_gateway_usage_plan.it.id
  key_id        = aws_api_gateway_api_key.it.id
  key_type      = "API_KEY"
}
resource "aws_api_gateway_vpc_link" "it" {
  name        = "shop"
  target_arns = [aws_lb.it.arn]
}
resource "aws_apigatewayv2_stage" "it" {
  api_id = aws_apigatewayv2_api.it.id
  name   = "live"
}
resource "aws_ec2_managed_prefix_list_entry" "it" {
  prefix_list_id = aws_ec2_managed_prefix_list.it.id
  cidr           = "192.0.2.0/24"
}
resource "aws_ec2_transit_gateway_route" "it" {
  transit_gateway_route_table_id = aws_ec2_transit_gateway_route_table.it.id
  destination_cidr_block         = "192.0.2.0/24"
  blackhole                      = true
}
resource "aws_ec2_transit_gateway_route_table_association" "it" {
  transit_gateway_route_table_id = aws_ec2_transit_gateway_route_table.it.id
  transit_gateway_attachment_id  = aws_ec2_transit_gateway_vpc_attachment.it.id
}
resource "aws_ec2_transit_gateway_route_table_propagation" "it" {
  transit_gateway_route_table_id = aws_ec2_transit_gateway_route_table.it.id
  transit_gateway_attachment_id  = aws_ec2_transit_gateway_vpc_attachment.it.id
}
resource "aws_internet_gateway_attachment" "it" {
  internet_gateway_id = aws_internet_gateway.it.id
  vpc_id              = aws_vpc.it.id
}
resource "aws_network_interface_sg_attachment" "it" {
  network_interface_id = aws_network_interface.it.id
  security_group_id    = aws_security_group.it.id
}
resource "aws_networkfirewall_logging_configuration" "it" {
  firewall_arn = aws_networkfirewall_firewall.it.arn
  logging_configuration {
    log_destination_config {
      log_type             = "FLOW"
      log_destination_type = "S3"
      log_destination      = { bucketName = "shop" }
    }
  }
}
resource "aws_route53_zone_association" "it" {
  zone_id = aws_route53_zone.private.zone_id
  vpc_id  = aws_vpc.peer.id
}
resource "aws_shield_protection" "it" {
  name         = "shop"
  resource_arn = aws_route53_zone.private.arn
}
resource "aws_vpc_endpoint_policy" "it" {
  vpc_endpoint_id = aws_vpc_endpoint.gateway.id
  policy          = local.resource_policy
}
resource "aws_vpc_endpoint_route_table_association" "it" {
  vpc_endpoint_id = aws_vpc_endpoint.gateway.id
  route_table_id  = aws_route_table.it.id
}
resource "aws_vpc_endpoint_security_group_association" "it" {
  vpc_endpoint_id   = aws_vpc_endpoint.interface.id
  security_group_id = aws_security_group.it.id
}
resource "aws_vpc_endpoint_subnet_association" "it" {
  vpc_endpoint_id = aws_vpc_endpoint.interface.id
  subnet_id       = aws_subnet.a.id
}
resource "aws_vpc_peering_connection_accepter" "it" {
  vpc_peering_connection_id = aws_vpc_peering_connection.it.id
  auto_accept               = true
}
resource "aws_vpc_peering_connection_options" "it" {
  vpc_peering_connection_id = aws_vpc_peering_connection_accepter.it.id
  accepter { allow_remote_vpc_dns_resolution = true }
}
