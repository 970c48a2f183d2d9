# Azure. A create that fails quotes the ID, so --log also finds the types that are not here.

import_id "azurerm_resource_group" {
  ids           = ["/subscriptions/${provider.subscription_id}/resourceGroups/${name}"]
  verified      = "docs"
  second_create = "fails"
}

# In a resource group

import_id "azurerm_application_insights" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Insights/components/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_cdn_frontdoor_profile" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Cdn/profiles/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_container_registry" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.ContainerRegistry/registries/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_cosmosdb_account" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_dns_zone" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/dnsZones/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_key_vault" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.KeyVault/vaults/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_kubernetes_cluster" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_lb" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/loadBalancers/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_linux_function_app" {
  also = ["azurerm_linux_web_app"]
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Web/sites/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_linux_virtual_machine" {
  also = ["azurerm_windows_virtual_machine"]
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Compute/virtualMachines/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_log_analytics_workspace" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_managed_disk" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Compute/disks/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_mssql_server" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Sql/servers/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_nat_gateway" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/natGateways/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_network_interface" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/networkInterfaces/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_network_security_group" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_postgresql_flexible_server" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.DBforPostgreSQL/flexibleServers/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_private_dns_zone" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/privateDnsZones/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_private_endpoint" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/privateEndpoints/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_public_ip" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/publicIPAddresses/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_route_table" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/routeTables/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_service_plan" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Web/serverFarms/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_storage_account" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Storage/storageAccounts/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_user_assigned_identity" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_virtual_network" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/virtualNetworks/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

# In a parent that the block gives by name

import_id "azurerm_api_management_group" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.ApiManagement/service/${api_management_name}/groups/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_cosmosdb_sql_container" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${account_name}/sqlDatabases/${database_name}/containers/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_cosmosdb_sql_database" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/${account_name}/sqlDatabases/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_dns_a_record" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/dnsZones/${zone_name}/A/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_dns_cname_record" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/dnsZones/${zone_name}/CNAME/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_dns_ns_record" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/dnsZones/${zone_name}/NS/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_dns_txt_record" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/dnsZones/${zone_name}/TXT/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_network_security_rule" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/${network_security_group_name}/securityRules/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_private_dns_a_record" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/privateDnsZones/${zone_name}/A/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_private_dns_zone_virtual_network_link" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/privateDnsZones/${private_dns_zone_name}/virtualNetworkLinks/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_subnet" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/virtualNetworks/${virtual_network_name}/subnets/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_virtual_network_peering" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/virtualNetworks/${virtual_network_name}/virtualNetworkPeerings/${name}",
  ]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_api_management_product" {
  ids = [
    "/subscriptions/${provider.subscription_id}/resourceGroups/${resource_group_name}/providers/Microsoft.ApiManagement/service/${api_management_name}/products/${product_id}",
  ]
  verified      = "docs"
  second_create = "fails"
}

# In a parent that the block gives by ID

import_id "azurerm_cdn_frontdoor_custom_domain" {
  ids           = ["${cdn_frontdoor_profile_id}/customDomains/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_cdn_frontdoor_endpoint" {
  ids           = ["${cdn_frontdoor_profile_id}/afdEndpoints/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_cdn_frontdoor_origin" {
  ids           = ["${cdn_frontdoor_origin_group_id}/origins/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_cdn_frontdoor_origin_group" {
  ids           = ["${cdn_frontdoor_profile_id}/originGroups/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_cdn_frontdoor_route" {
  ids           = ["${cdn_frontdoor_endpoint_id}/routes/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_federated_identity_credential" {
  ids           = ["${coalesce(user_assigned_identity_id, parent_id)}/federatedIdentityCredentials/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_key_vault_access_policy" {
  ids           = [join("/applicationId/", compact(["${key_vault_id}/objectId/${object_id}", application_id]))]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_key_vault_secret" {
  look_up       = { name = name, key_vault_id = key_vault_id }
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_kubernetes_cluster_node_pool" {
  ids           = ["${kubernetes_cluster_id}/agentPools/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_management_lock" {
  ids           = ["${scope}/providers/Microsoft.Authorization/locks/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_monitor_diagnostic_setting" {
  ids           = ["${target_resource_id}|${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_mssql_database" {
  ids           = ["${server_id}/databases/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_role_assignment" {
  ids           = ["${scope}/providers/Microsoft.Authorization/roleAssignments/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_storage_container" {
  ids           = ["${storage_account_id}/blobServices/default/containers/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_storage_share" {
  ids           = ["${storage_account_id}/fileServices/default/shares/${name}"]
  verified      = "docs"
  second_create = "fails"
}

# Associations

import_id "azurerm_subnet_nat_gateway_association" {
  also = [
    "azurerm_subnet_network_security_group_association",
    "azurerm_subnet_route_table_association",
  ]
  ids           = ["${subnet_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_nat_gateway_public_ip_association" {
  ids           = ["${nat_gateway_id}|${public_ip_address_id}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_virtual_machine_data_disk_attachment" {
  ids           = ["${virtual_machine_id}/dataDisks/${basename(managed_disk_id)}"]
  verified      = "docs"
  second_create = "fails"
}
