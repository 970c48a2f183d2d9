# Azure resource types whose contents the next apply cannot create again.
# docs/configuration.md explains the arguments.
#
# The provider's features block decides much of what a delete does.
# It is not part of an object, so no entry uses it.

# Databases

# Other replicas are not excluded: their create_mode stays the same after they are promoted.
stateful "azurerm_mysql_flexible_server" {
  holds    = "databases"
  unless   = replication_role == "Replica"
  verified = "schema"
}

stateful "azurerm_postgresql_flexible_server" {
  holds    = "databases"
  verified = "schema"
}

stateful "azurerm_mssql_server" {
  holds    = "databases"
  verified = "schema"
}

stateful "azurerm_mssql_managed_instance" {
  holds    = "databases"
  verified = "schema"
}

stateful "azurerm_cosmosdb_account" {
  holds    = "databases"
  verified = "schema"
}

stateful "azurerm_cosmosdb_postgresql_cluster" {
  holds    = "databases"
  verified = "schema"
}

stateful "azurerm_cosmosdb_cassandra_cluster" {
  holds    = "databases"
  verified = "schema"
}

stateful "azurerm_mongo_cluster" {
  holds    = "databases"
  verified = "schema"
}

stateful "azurerm_kusto_cluster" {
  holds    = "databases"
  verified = "schema"
}

stateful "azurerm_postgresql_flexible_server_database" {
  holds    = "rows"
  verified = "schema"
}

stateful "azurerm_mysql_flexible_database" {
  holds    = "rows"
  verified = "schema"
}

stateful "azurerm_mssql_database" {
  holds    = "rows"
  verified = "schema"
}

stateful "azurerm_mssql_managed_database" {
  holds    = "rows"
  verified = "schema"
}

stateful "azurerm_synapse_sql_pool" {
  holds    = "rows"
  verified = "schema"
}

stateful "azurerm_kusto_database" {
  holds    = "rows"
  verified = "schema"
}

stateful "azurerm_oracle_autonomous_database" {
  holds    = "rows"
  verified = "schema"
}

stateful "azurerm_cosmosdb_cassandra_table" {
  holds    = "rows"
  verified = "schema"
}

stateful "azurerm_cosmosdb_cassandra_keyspace" {
  holds    = "tables"
  verified = "schema"
}

stateful "azurerm_cosmosdb_sql_database" {
  holds    = "documents"
  verified = "schema"
}

stateful "azurerm_cosmosdb_sql_container" {
  holds    = "documents"
  verified = "schema"
}

stateful "azurerm_cosmosdb_mongo_database" {
  holds    = "documents"
  verified = "schema"
}

stateful "azurerm_cosmosdb_mongo_collection" {
  holds    = "documents"
  verified = "schema"
}

stateful "azurerm_search_service" {
  holds    = "documents"
  verified = "schema"
}

stateful "azurerm_cosmosdb_gremlin_database" {
  holds    = "graphs"
  verified = "schema"
}

stateful "azurerm_cosmosdb_gremlin_graph" {
  holds    = "graph"
  verified = "schema"
}

stateful "azurerm_cosmosdb_table" {
  holds    = "entities"
  verified = "schema"
}

stateful "azurerm_redis_cache" {
  holds    = "keys and values"
  verified = "schema"
}

stateful "azurerm_managed_redis" {
  holds    = "keys and values"
  verified = "schema"
}

stateful "azurerm_healthcare_fhir_service" {
  holds    = "health records"
  verified = "schema"
}

stateful "azurerm_healthcare_dicom_service" {
  holds    = "images"
  verified = "schema"
}

# Storage and backups

stateful "azurerm_storage_account" {
  holds    = "blobs, files, queues and tables"
  verified = "schema"
}

stateful "azurerm_storage_container" {
  holds    = "blobs"
  verified = "schema"
}

stateful "azurerm_storage_table" {
  holds    = "entities"
  verified = "schema"
}

stateful "azurerm_storage_share" {
  holds    = "files"
  verified = "schema"
}

stateful "azurerm_storage_data_lake_gen2_filesystem" {
  holds    = "files"
  verified = "schema"
}

stateful "azurerm_managed_disk" {
  holds    = "files"
  verified = "schema"
}

stateful "azurerm_netapp_volume" {
  holds    = "files"
  verified = "schema"
}

stateful "azurerm_managed_lustre_file_system" {
  holds    = "files"
  verified = "schema"
}

stateful "azurerm_elastic_san_volume" {
  holds    = "files"
  verified = "schema"
}

stateful "azurerm_snapshot" {
  holds    = "backup"
  verified = "schema"
}

stateful "azurerm_netapp_snapshot" {
  holds    = "backup"
  verified = "schema"
}

stateful "azurerm_recovery_services_vault" {
  holds    = "recovery points"
  verified = "schema"
}

stateful "azurerm_data_protection_backup_vault" {
  holds    = "recovery points"
  verified = "schema"
}

# Queues, logs and repositories

stateful "azurerm_storage_queue" {
  holds    = "messages"
  verified = "schema"
}

stateful "azurerm_servicebus_namespace" {
  holds    = "messages"
  verified = "schema"
}

stateful "azurerm_servicebus_queue" {
  holds    = "messages"
  verified = "schema"
}

stateful "azurerm_servicebus_topic" {
  holds    = "messages"
  verified = "schema"
}

stateful "azurerm_servicebus_subscription" {
  holds    = "messages"
  verified = "schema"
}

stateful "azurerm_eventhub_namespace" {
  holds    = "events"
  verified = "schema"
}

stateful "azurerm_eventhub" {
  holds    = "events"
  verified = "schema"
}

stateful "azurerm_log_analytics_workspace" {
  holds    = "logs"
  verified = "schema"
}

stateful "azurerm_monitor_workspace" {
  holds    = "metrics"
  verified = "schema"
}

stateful "azurerm_container_registry" {
  holds    = "images"
  verified = "schema"
}

stateful "azurerm_iothub" {
  holds    = "device identities"
  verified = "schema"
}

# Keys, secrets and users

# Soft delete alone does not protect the object: by default, the provider purges what it deletes.
stateful "azurerm_key_vault" {
  holds    = "keys, secrets and certificates"
  verified = "schema"
  softened_if = {
    "purge protection keeps it for ${soft_delete_retention_days} days" = purge_protection_enabled
  }
}

stateful "azurerm_key_vault_managed_hardware_security_module" {
  holds    = "keys"
  verified = "schema"
  softened_if = {
    "purge protection keeps it for ${soft_delete_retention_days} days" = purge_protection_enabled
  }
}

stateful "azurerm_app_configuration" {
  holds    = "settings"
  verified = "schema"
  softened_if = {
    "purge protection keeps it for ${soft_delete_retention_days} days" = purge_protection_enabled
  }
}

stateful "azurerm_key_vault_key" {
  holds    = "key material"
  verified = "schema"
}

stateful "azurerm_key_vault_managed_hardware_security_module_key" {
  holds    = "key material"
  verified = "schema"
}

stateful "azurerm_aadb2c_directory" {
  holds    = "users"
  verified = "schema"
}

# Groups, clusters and workspaces

stateful "azurerm_resource_group" {
  holds    = "resources"
  verified = "schema"
}

stateful "azurerm_kubernetes_cluster" {
  holds    = "Kubernetes objects"
  verified = "schema"
}

stateful "azurerm_databricks_workspace" {
  holds    = "notebooks and jobs"
  verified = "schema"
}

stateful "azurerm_machine_learning_workspace" {
  holds    = "models and experiments"
  verified = "schema"
}
