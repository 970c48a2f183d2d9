# Resource types of the other providers whose contents the next apply cannot create again.
# docs/configuration.md explains the arguments.

# Kubernetes and Helm

stateful "kubernetes_namespace" {
  holds    = "objects and volume claims"
  verified = "schema"
}

stateful "kubernetes_namespace_v1" {
  holds    = "objects and volume claims"
  verified = "schema"
}

stateful "kubernetes_persistent_volume_claim" {
  holds    = "files"
  verified = "schema"
}

stateful "kubernetes_persistent_volume_claim_v1" {
  holds    = "files"
  verified = "schema"
}

stateful "kubernetes_persistent_volume" {
  holds    = "files"
  verified = "schema"
  softened_if = {
    "the reclaim policy is Retain, so the storage behind it stays" = (
      spec[0].persistent_volume_reclaim_policy == "Retain"
    )
  }
}

stateful "kubernetes_persistent_volume_v1" {
  holds    = "files"
  verified = "schema"
  softened_if = {
    "the reclaim policy is Retain, so the storage behind it stays" = (
      spec[0].persistent_volume_reclaim_policy == "Retain"
    )
  }
}

stateful "kubernetes_stateful_set" {
  holds    = "volume claims"
  unless   = try(spec[0].persistent_volume_claim_retention_policy[0].when_deleted, "") != "Delete"
  verified = "schema"
}

stateful "kubernetes_stateful_set_v1" {
  holds    = "volume claims"
  unless   = try(spec[0].persistent_volume_claim_retention_policy[0].when_deleted, "") != "Delete"
  verified = "schema"
}

# A plan stores the manifest directly. A state wraps the manifest together with its type.
stateful "kubernetes_manifest" {
  holds = "contents"
  unless = !contains(
    ["CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim"],
    try(manifest.kind, manifest.value.kind),
  )
  verified = "schema"
}

stateful "helm_release" {
  holds    = "chart's volume claims and generated secrets"
  verified = "schema"
}

# PostgreSQL and MySQL

stateful "postgresql_database" {
  holds    = "rows"
  verified = "ran"
}

stateful "postgresql_schema" {
  holds    = "tables"
  verified = "ran"
  protected_if = {
    "drop_cascade is off, so only an empty schema can be deleted" = !is_set(drop_cascade)
  }
}

stateful "postgresql_replication_slot" {
  holds    = "unread changes"
  verified = "schema"
}

stateful "postgresql_physical_replication_slot" {
  holds    = "unread changes"
  verified = "schema"
}

stateful "mysql_database" {
  holds    = "rows"
  verified = "docs"
}

# Vault: mounts

stateful "vault_namespace" {
  holds    = "mounts, policies and identities"
  verified = "schema"
}

stateful "vault_mount" {
  holds    = "secrets"
  verified = "schema"
}

stateful "vault_ad_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_aws_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_azure_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_consul_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_gcp_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_kubernetes_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_ldap_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_nomad_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_rabbitmq_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_terraform_cloud_secret_backend" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_database_secrets_mount" {
  holds    = "roles and leases"
  verified = "schema"
}

stateful "vault_kmip_secret_backend" {
  holds    = "keys"
  verified = "schema"
}

stateful "vault_gcpkms_secret_backend" {
  holds    = "keys"
  verified = "docs"
}

stateful "vault_auth_backend" {
  holds    = "roles and tokens"
  verified = "schema"
}

stateful "vault_gcp_auth_backend" {
  holds    = "roles and tokens"
  verified = "schema"
}

stateful "vault_github_auth_backend" {
  holds    = "roles and tokens"
  verified = "schema"
}

stateful "vault_jwt_auth_backend" {
  holds    = "roles and tokens"
  verified = "schema"
}

stateful "vault_ldap_auth_backend" {
  holds    = "roles and tokens"
  verified = "schema"
}

stateful "vault_oci_auth_backend" {
  holds    = "roles and tokens"
  verified = "schema"
}

stateful "vault_okta_auth_backend" {
  holds    = "roles and tokens"
  verified = "schema"
}

stateful "vault_saml_auth_backend" {
  holds    = "roles and tokens"
  verified = "schema"
}

# Without the salt, no value can be looked up in the logs that the device wrote.
stateful "vault_audit" {
  holds    = "salt"
  verified = "schema"
}

# Vault: secrets and keys

stateful "vault_kv_secret" {
  holds    = "value"
  verified = "schema"
}

# Its versions are kept only on a mount of KV version 2, and the object does not say which it is on.
stateful "vault_generic_secret" {
  holds    = "value"
  verified = "schema"
}

stateful "vault_kv_secret_v2" {
  holds    = "value"
  verified = "ran"
  softened_if = {
    "delete_all_versions is off, so the secret can be undeleted" = !is_set(delete_all_versions)
  }
}

stateful "vault_transit_secret_backend_key" {
  holds    = "key material"
  verified = "ran"
  protected_if = {
    "deletion_allowed is off" = !is_set(deletion_allowed)
  }
}

stateful "vault_keymgmt_key" {
  holds    = "key material"
  verified = "schema"
  protected_if = {
    "deletion_allowed is off" = !is_set(deletion_allowed)
  }
}

stateful "vault_pki_secret_backend_root_cert" {
  holds    = "certificate authority"
  verified = "schema"
}

stateful "vault_pki_secret_backend_key" {
  holds    = "private key"
  verified = "schema"
}

stateful "vault_ssh_secret_backend_ca" {
  holds    = "private key"
  verified = "schema"
}

stateful "vault_kmip_secret_scope" {
  holds    = "keys"
  verified = "schema"
}

# Secrets that exist only in the state

stateful "random_password" {
  holds    = "password"
  verified = "schema"
}

stateful "random_bytes" {
  holds    = "secret value"
  verified = "schema"
}

stateful "tls_private_key" {
  holds    = "private key"
  verified = "schema"
}

# GitHub

stateful "github_repository" {
  holds    = "commits and issues"
  verified = "docs"
  softened_if = {
    "archive_on_destroy is on, so the repository is only archived" = archive_on_destroy
  }
}
