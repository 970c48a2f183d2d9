package resource

import (
	"regexp"
	"slices"

	"tfrepair/internal/fix"
)

// dataTypes are the resource types whose objects exist to hold something that
// the configuration cannot make again.
var dataTypes = []string{
	"aws_cloudfront_key_value_store", "aws_cloudfrontkeyvaluestore_key", "aws_cloudfrontkeyvaluestore_keys_exclusive",
	"aws_cloudwatch_log_group", "aws_cognito_user_pool", "aws_db_instance", "aws_docdb_cluster",
	"aws_dynamodb_table", "aws_ebs_volume", "aws_ecr_repository",
	"aws_efs_file_system", "aws_elasticache_replication_group",
	"aws_kinesis_stream", "aws_kms_key", "aws_msk_cluster", "aws_neptune_cluster",
	"aws_opensearch_domain", "aws_rds_cluster",
	"aws_redshift_cluster", "aws_s3_bucket", "aws_secretsmanager_secret", "aws_sqs_queue",
	"azurerm_cosmosdb_account", "azurerm_key_vault", "azurerm_managed_disk",
	"azurerm_mssql_database", "azurerm_mysql_flexible_server",
	"azurerm_postgresql_flexible_server", "azurerm_resource_group",
	"azurerm_storage_account", "azurerm_storage_container",
	"github_repository",
	"google_bigquery_dataset", "google_bigquery_table", "google_compute_disk",
	"google_kms_crypto_key", "google_project",
	"google_secret_manager_secret", "google_spanner_database", "google_sql_database",
	"google_sql_database_instance", "google_storage_bucket",
	"kubernetes_namespace", "kubernetes_namespace_v1",
	"kubernetes_persistent_volume_claim", "kubernetes_persistent_volume_claim_v1",
	"mysql_database", "postgresql_database", "postgresql_schema",
	"vault_generic_secret", "vault_kv_secret", "vault_kv_secret_v2",
	"vault_namespace", "vault_pki_secret_backend_root_cert",
	"vault_ssh_secret_backend_ca", "vault_transit_secret_backend_key",
}

// vaultMount matches every type that is a Vault mount, which takes its secrets,
// roles and leases with it.
var vaultMount = regexp.MustCompile(`^vault_(\w+_)?(mount|auth_backend|secret_backend)$`)

func holdsData(resourceType string) bool {
	return slices.Contains(dataTypes, resourceType) || vaultMount.MatchString(resourceType)
}

// riskOfDestroying is the risk of a fix that destroys an object which the plan
// would destroy anyway.
func riskOfDestroying(resourceType string) fix.Risk {
	if holdsData(resourceType) {
		return fix.Destructive
	}
	return fix.Review
}
