# The objects that those of objects.tf belong to.

resource "aws_api_gateway_domain_name" "it" {
  domain_name              = "api.example.test"
  regional_certificate_arn = aws_acm_certificate.it.arn
  endpoint_configuration { types = ["REGIONAL"] }
}
resource "aws_backup_vault" "it" {
  name = "shop"
}
resource "aws_cloudwatch_event_connection" "it" {
  name               = "shop"
  authorization_type = "API_KEY"
  auth_parameters {
    api_key {
      key   = "key"
      value = "placeholder"
    }
  }
}
resource "aws_cloudwatch_log_destination" "it" {
  name       = "shop"
  role_arn   = aws_iam_role.it.arn
  target_arn = aws_kinesis_stream.it.arn
}
resource "aws_cloudwatch_log_delivery_destination" "it" {
  name = "shop"
  delivery_destination_configuration { destination_resource_arn = aws_cloudwatch_log_group.it.arn }
}
resource "aws_cognito_identity_pool" "it" {
  identity_pool_name = "shop"
}
resource "aws_cognito_user" "it" {
  user_pool_id = aws_cognito_user_pool.it.id
  username     = "ann"
}
resource "aws_cognito_user_group" "it" {
  user_pool_id = aws_cognito_user_pool.it.id
  name         = "staff"
}
resource "aws_config_configuration_recorder" "it" {
  name     = "shop"
  role_arn = aws_iam_role.it.arn
}
resource "aws_db_proxy" "it" {
  name           = "shop"
  engine_family  = "POSTGRESQL"
  role_arn       = aws_iam_role.it.arn
  vpc_subnet_ids = local.subnets
  auth { secret_arn = aws_secretsmanager_secret.it.arn }
}
resource "aws_neptune_cluster" "it" {
  cluster_identifier = "shop-graph"
  lifecycle { ignore_changes = all }
}
resource "aws_glue_job" "it" {
  name     = "shop"
  role_arn = aws_iam_role.it.arn
  command { script_location = "s3://shop/job.py" }
  execution_class = "STANDARD"
}
resource "aws_organizations_organizational_unit" "it" {
  name      = "shop"
  parent_id = aws_organizations_organization.it.roots[0].id
}
resource "aws_scheduler_schedule_group" "it" {
  name = "shop"
}
resource "aws_ses_configuration_set" "it" {
  name = "shop"
}
resource "aws_ses_domain_identity" "it" {
  domain = "example.test"
}
resource "aws_ses_receipt_rule_set" "it" {
  rule_set_name = "shop"
}
resource "aws_sagemaker_model" "it" {
  name               = "shop"
  execution_role_arn = aws_iam_role.it.arn
  primary_container { image = "registry.example.test/shop:1" }
  lifecycle { ignore_changes = [vpc_config] }
}
resource "aws_dms_endpoint" "it" {
  endpoint_id   = "shop"
  endpoint_type = "source"
  engine_name   = "postgres"
  server_name   = "db.example.test"
  port          = 5432
  username      = "shop"
  password      = "placeholder"
  database_name = "shop"
}
resource "aws_networkfirewall_firewall" "it" {
  name                = "shop"
  vpc_id              = aws_vpc.it.id
  firewall_policy_arn = "arn:aws:network-firewall:us-east-1:123456789012:firewall-policy/shop"
  subnet_mapping { subnet_id = aws_subnet.a.id }
  delete_protection                 = true
  firewall_policy_change_protection = true
  subnet_change_protection          = true
}
