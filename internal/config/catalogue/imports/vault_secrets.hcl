# Vault: the objects in a secrets engine.

# Secrets

import_id "vault_generic_secret" {
  also          = ["vault_kv_secret"]
  ids           = ["${path}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_kv_secret_v2" {
  ids           = ["${mount}/data/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_kv_secret_backend_v2" {
  ids              = ["${mount}/config"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

# An import reads the path. If the block disables reads, a read might issue a credential.
import_id "vault_generic_endpoint" {
  ids           = [disable_read ? null : path]
  verified      = "ran"
  second_create = "overwrites"
}

# Roles and accounts

import_id "vault_aws_secret_backend_role" {
  also = [
    "vault_consul_secret_backend_role",
    "vault_database_secret_backend_role",
    "vault_kubernetes_secret_backend_role",
    "vault_pki_secret_backend_role",
    "vault_rabbitmq_secret_backend_role",
    "vault_ssh_secret_backend_role",
  ]
  ids           = ["${backend}/roles/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_ad_secret_role" {
  also          = ["vault_azure_secret_backend_role"]
  ids           = ["${backend}/roles/${role}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_mongodbatlas_secret_role" {
  ids           = ["${mount}/roles/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_alicloud_secret_backend_role" {
  ids           = ["${mount}/role/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_pki_external_ca_secret_backend_role" {
  also          = ["vault_spiffe_secret_backend_role"]
  ids           = ["${mount}/role/${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_nomad_secret_role" {
  ids           = ["${backend}/role/${role}"]
  verified      = "ran"
  second_create = "overwrites"
}

# The provider's page says "roles", which its importer refuses.
import_id "vault_terraform_cloud_secret_role" {
  ids           = ["${backend}/role/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

# An import does not read role_name, so provider 5.9 would replace the role.
import_id "vault_ldap_secret_backend_dynamic_role" {
  ids           = ["${mount}/role/${role_name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_ldap_secret_backend_static_role" {
  ids      = ["${mount}/static-role/${role_name}"]
  verified = "docs"
}

import_id "vault_ldap_secret_backend_library_set" {
  ids      = ["${mount}/library/${name}"]
  verified = "docs"
}

import_id "vault_ad_secret_library" {
  ids      = ["${backend}/library/${name}"]
  verified = "docs"
}

import_id "vault_database_secret_backend_static_role" {
  ids           = ["${backend}/static-roles/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_aws_secret_backend_static_role" {
  ids      = ["${backend}/static-roles/${name}"]
  verified = "docs"
}

import_id "vault_azure_secret_backend_static_role" {
  ids      = ["${backend}/static-roles/${role}"]
  verified = "docs"
}

import_id "vault_gcp_secret_impersonated_account" {
  ids      = ["${backend}/impersonated-account/${impersonated_account}"]
  verified = "docs"
}

import_id "vault_gcp_secret_roleset" {
  ids      = ["${backend}/roleset/${roleset}"]
  verified = "docs"
}

import_id "vault_gcp_secret_static_account" {
  ids      = ["${backend}/static-account/${static_account}"]
  verified = "docs"
}

import_id "vault_os_secret_backend_host" {
  ids      = ["${mount}/hosts/${name}"]
  verified = "docs"
}

import_id "vault_os_secret_backend_account" {
  ids      = ["${mount}/hosts/${host}/accounts/${name}"]
  verified = "docs"
}

# Settings

import_id "vault_alicloud_secret_backend" {
  ids           = ["${mount}"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_os_secret_backend" {
  ids              = ["${mount}"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_mongodbatlas_secret_backend" {
  ids           = ["${mount}/config"]
  verified      = "ran"
  second_create = "overwrites"
}

import_id "vault_spiffe_secret_backend_config" {
  ids              = ["${mount}/config"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_database_secret_backend_connection" {
  ids           = ["${backend}/config/${name}"]
  verified      = "ran"
  second_create = "overwrites"
}

# Keys

import_id "vault_ssh_secret_backend_ca" {
  ids           = ["${backend}"]
  verified      = "ran"
  second_create = "fails"
}

import_id "vault_transit_secret_backend_key" {
  ids           = ["${backend}/keys/${name}"]
  verified      = "ran"
  second_create = "takes_over"
}

import_id "vault_keymgmt_key" {
  ids      = ["${mount}/key/${name}"]
  verified = "docs"
}

import_id "vault_keymgmt_aws_kms" {
  also     = ["vault_keymgmt_azure_kms", "vault_keymgmt_gcp_kms"]
  ids      = ["${mount}/kms/${name}"]
  verified = "docs"
}

import_id "vault_keymgmt_distribute_key" {
  ids      = ["${mount}/kms/${kms_name}/key/${key_name}"]
  verified = "docs"
}

# KMIP and Transform

import_id "vault_kmip_secret_ca_generated" {
  also     = ["vault_kmip_secret_ca_imported"]
  ids      = ["${path}/ca/${name}"]
  verified = "docs"
}

import_id "vault_kmip_secret_listener" {
  ids      = ["${path}/listener/${name}"]
  verified = "docs"
}

import_id "vault_transform_alphabet" {
  ids           = ["/${path}/alphabet/${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_transform_role" {
  ids           = ["/${path}/role/${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_transform_template" {
  ids           = ["/${path}/template/${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

import_id "vault_transform_transformation" {
  ids           = ["/${path}/transformation/${name}"]
  verified      = "docs"
  second_create = "overwrites"
}

# There is no template, because provider 5.9 reports every imported scope as absent.
import_id "vault_kmip_secret_scope" {
  ids = []
}

import_id "vault_kmip_secret_role" {
  ids      = ["${path}/scope/${scope}/role/${role}"]
  verified = "docs"
}

# PKI

import_id "vault_pki_secret_backend_config_acme" {
  ids              = ["${backend}/config/acme"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_pki_secret_backend_config_auto_tidy" {
  ids              = ["${backend}/config/auto-tidy"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_pki_secret_backend_config_cluster" {
  ids              = ["${backend}/config/cluster"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_pki_secret_backend_config_issuers" {
  ids              = ["${backend}/config/issuers"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_pki_secret_backend_config_urls" {
  ids              = ["${backend}/config/urls"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

# An import does not read backend, so provider 5.9 would replace it.
import_id "vault_pki_secret_backend_crl_config" {
  ids              = ["${backend}/config/crl"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_pki_secret_backend_config_cmpv2" {
  ids              = ["${backend}/config/cmpv2"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_pki_secret_backend_config_est" {
  ids              = ["${backend}/config/est"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_pki_secret_backend_config_scep" {
  ids              = ["${backend}/config/scep"]
  verified         = "docs"
  imports_any_name = true
  second_create    = "overwrites"
}

import_id "vault_pki_secret_backend_issuer" {
  ids              = ["${backend}/issuer/${issuer_ref}"]
  verified         = "ran"
  imports_any_name = true
  second_create    = "overwrites"
}

# An import by key_name would keep the name as the ID, and lose the key when it is renamed. ../lookups.hcl finds its ID.
import_id "vault_pki_secret_backend_key" {
  second_create = "fails"
}

import_id "vault_pki_external_ca_secret_backend_acme_account" {
  ids      = ["${mount}/config/acme-account/${name}"]
  verified = "docs"
}

import_id "vault_pki_external_ca_secret_backend_order_certificate" {
  ids      = ["${mount}/role/${role_name}/order/${order_id}/certificate"]
  verified = "docs"
}

# Vault assigns the order's ID.
import_id "vault_pki_external_ca_secret_backend_order" {
  second_create = "duplicates"
}

# These types represent an action. Their import succeeds even if the action never ran, and the next apply
# would then skip the action. They therefore have no template.
import_id "vault_keymgmt_key_rotate" {
  second_create = "duplicates"
}

import_id "vault_keymgmt_replicate_key" {
  also          = ["vault_pki_external_ca_secret_backend_order_challenge_fulfilled"]
  second_create = "takes_over"
}

# No importer

import_id "vault_pki_secret_backend_acme_eab" {
  also = [
    "vault_pki_secret_backend_cert",
    "vault_pki_secret_backend_intermediate_cert_request",
    "vault_pki_secret_backend_root_cert",
    "vault_pki_secret_backend_root_sign_intermediate",
    "vault_pki_secret_backend_sign",
    "vault_terraform_cloud_secret_creds",
  ]
  no_importer   = true
  second_create = "duplicates"
}

# Vault keeps one copy of a certificate that it is given twice.
import_id "vault_pki_secret_backend_config_ca" {
  also          = ["vault_pki_secret_backend_intermediate_set_signed"]
  no_importer   = true
  second_create = "takes_over"
}

import_id "vault_transit_secret_cache_config" {
  no_importer   = true
  second_create = "overwrites"
}
