# Azure. The others quote their ID when a create fails, which --log reads.

import_id "azurerm_key_vault_secret" {
  look_up       = { name = name, key_vault_id = key_vault_id }
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_monitor_diagnostic_setting" {
  ids           = ["${target_resource_id}|${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_resource_group" {
  ids           = ["/subscriptions/${provider.subscription_id}/resourceGroups/${name}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "azurerm_role_assignment" {
  ids           = ["${scope}/providers/Microsoft.Authorization/roleAssignments/${name}"]
  verified      = "docs"
  second_create = "fails"
}
