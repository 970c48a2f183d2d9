package config

import (
	"strings"
	"testing"

	"tfrepair/internal/attr"
)

func statefulAndObject(t *testing.T, file *File, resourceType, values string) (Stateful, attr.Value) {
	t.Helper()
	entry, ok := file.Stateful(resourceType)
	object, err := attr.Parse([]byte(values))
	if !ok || err != nil {
		t.Fatalf("%s: catalogued: %v, values: %v", resourceType, ok, err)
	}
	return entry, object
}

func TestEveryStatefulEntryIsMarkedAndErrsTowardsLoss(t *testing.T) {
	holding := 0
	for _, entry := range new(File).StatefulTypes() {
		if entry.Verified == "" {
			t.Errorf("%s does not say how it was verified", entry.Type)
		}
		if entry.Holds == "" {
			continue
		}
		holding++
		if !entry.HoldsData(attr.Unknown()) {
			t.Errorf("an unknown %s is said to hold nothing", entry.Type)
		}
	}
	if holding < 150 {
		t.Errorf("only %d types hold data", holding)
	}
}

func TestOrdinaryTypesHoldNothing(t *testing.T) {
	for _, resourceType := range []string{
		"null_resource", "terraform_data", "random_id", "random_pet", "random_string", "tls_self_signed_cert",
		"aws_acm_certificate", "aws_ecs_task_definition", "aws_iam_role", "aws_iam_user", "aws_instance",
		"aws_s3_object", "aws_secretsmanager_secret_version", "google_cloud_run_v2_service", "kubernetes_secret_v1",
	} {
		if entry, ok := new(File).Stateful(resourceType); ok && entry.HoldsData(attr.Object(nil)) {
			t.Errorf("%s is said to hold %s", resourceType, entry.Holds)
		}
	}
}

func TestHoldsData(t *testing.T) {
	const claims = `{"spec":[{"persistent_volume_claim_retention_policy":[{"when_deleted":"Delete"}]}]}`
	for _, tt := range []struct {
		resourceType, values string
		want                 bool
	}{
		{"aws_db_instance", `{"replicate_source_db":"orders"}`, false},
		{"aws_db_instance", `{"replicate_source_db":""}`, true},
		{"aws_db_instance", `{"replicate_source_db":null}`, true},
		{"aws_elasticache_cluster", `{"engine":"memcached"}`, false},
		{"aws_elasticache_cluster", `{"engine":"redis"}`, true},
		{"aws_instance", `{"disable_api_termination":true}`, true},
		{"google_bigquery_table", `{"type":"VIEW"}`, false},
		{"google_bigquery_table", `{}`, true},
		{"kubernetes_stateful_set_v1", claims, true},
		{"kubernetes_stateful_set_v1", `{"spec":[{"persistent_volume_claim_retention_policy":[]}]}`, false},
		{"kubernetes_manifest", `{"manifest":{"kind":"Namespace"}}`, true},
		{"kubernetes_manifest", `{"manifest":{"kind":"ConfigMap"}}`, false},
		{"kubernetes_manifest", `{"manifest":{"value":{"kind":"ConfigMap"}}}`, false},
		{"kubernetes_manifest", `{"manifest":null}`, true},
	} {
		entry, object := statefulAndObject(t, new(File), tt.resourceType, tt.values)
		if entry.HoldsData(object) != tt.want || entry.HoldsData(object.AsSensitive()) != tt.want {
			t.Errorf("%s %s: want %v, whether or not it is sensitive", tt.resourceType, tt.values, tt.want)
		}
	}
}

func TestClausesInTheCatalogue(t *testing.T) {
	const sql = "google_sql_database_instance"
	for _, tt := range []struct {
		resourceType, values   string
		protection, mitigation string // a word of each clause, or "" for none
	}{
		{"aws_db_instance", `{"deletion_protection":true,"skip_final_snapshot":true}`, "deletion_protection", ""},
		{"aws_db_instance", `{"skip_final_snapshot":false}`, "final_snapshot_identifier", ""},
		{"aws_db_instance", `{"skip_final_snapshot":false,"final_snapshot_identifier":"last"}`, "", "last"},
		{"aws_db_instance", `{"skip_final_snapshot":true,"final_snapshot_identifier":"last"}`, "", ""},
		{"aws_dsql_cluster", `{"deletion_protection_enabled":true,"force_destroy":true}`, "", ""},
		{"aws_s3_bucket", `{"force_destroy":null}`, "empty", ""},
		{"aws_s3_bucket", `{"force_destroy":true}`, "", ""},
		{"aws_kms_key", `{"deletion_window_in_days":7}`, "", "7"},
		{"aws_kms_key", `{"deletion_window_in_days":null}`, "", "30"},
		{"aws_secretsmanager_secret", `{"recovery_window_in_days":0}`, "", ""},
		{sql, `{"deletion_policy":"PREVENT"}`, "PREVENT", ""},
		{sql, `{"deletion_policy":"ABANDON","deletion_protection":true}`, "", "ABANDON"},
		{sql, `{"deletion_protection":true,"settings":[]}`, "deletion_protection", ""},
		{sql, `{"settings":[{"final_backup_config":[],"retain_backups_on_delete":true}]}`, "", "backups"},
		{"azurerm_key_vault", `{"purge_protection_enabled":true,"soft_delete_retention_days":90}`, "", "90"},
		{"azurerm_key_vault", `{"purge_protection_enabled":false,"soft_delete_retention_days":90}`, "", ""},
	} {
		entry, object := statefulAndObject(t, new(File), tt.resourceType, tt.values)
		protection, mitigation := entry.Protection(object), entry.Mitigation(object)
		if !hasWord(protection, tt.protection) || !hasWord(mitigation, tt.mitigation) {
			t.Errorf("%s %s: the protection is %q and the mitigation %q",
				tt.resourceType, tt.values, protection, mitigation)
		}
	}
}

func hasWord(clause, word string) bool {
	return strings.Contains(clause, word) && (clause == "") == (word == "")
}

func TestClausesLeaveOutWhatIsSensitiveOrUnknown(t *testing.T) {
	file := mustParse(t, `
stateful "acme_store" {
  holds = "rows"
  softened_if = {
    "copied to ${copy[0].name}"                  = true
    "copied to ${try(lower(copy[0].name), "?")}" = true
    "%{for c in copy}${c.name}%{endfor}"         = true
    "${{ vault = "the vault" }[copy[0].name]}"   = true
    "copied to the vault"                        = copy[0].name == "vault"
    "kept ${copy[0].days} days"                  = true
  }
}`)
	entry, object := statefulAndObject(t, file, "acme_store", `{"copy":[{"name":"vault","days":3}]}`)
	for want, object := range map[string]attr.Value{
		"copied to vault": object,
		"kept 3 days":     object.WithSensitivePath("copy", "0", "name"),
		"":                object.AsSensitive(),
	} {
		if got := entry.Mitigation(object); got != want {
			t.Errorf("%v: got %q, want %q", object, got, want)
		}
	}
	if got := entry.Mitigation(attr.Unknown()); got != "" {
		t.Errorf("an unknown object gives %q", got)
	}
}

func TestOwnStatefulTypesExtendAndReplaceTheCatalogue(t *testing.T) {
	file := mustParse(t, `
stateful "acme_store" { holds = "rows" }
stateful "aws_s3_bucket" { holds = "invoices" }
stateful "helm_release" { unless = true }`)
	if entry, object := statefulAndObject(t, file, "acme_store", `{}`); !entry.HoldsData(object) {
		t.Error("the new type holds nothing")
	}
	bucket, object := statefulAndObject(t, file, "aws_s3_bucket", `{"force_destroy":false}`)
	if bucket.Holds != "invoices" || bucket.Verified != "" || bucket.Protection(object) != "" {
		t.Errorf("the built-in entry shows through: %+v", bucket)
	}
	if release, _ := file.Stateful("helm_release"); release.HoldsData(attr.Unknown()) {
		t.Error("unless = true was not heeded")
	}
	if got, want := len(file.StatefulTypes()), len(new(File).StatefulTypes())+1; got != want {
		t.Errorf("%d types, want %d", got, want)
	}
}

func TestEachBuiltInStatefulTypeIsInItsProvidersFile(t *testing.T) {
	for _, entry := range new(File).StatefulTypes() {
		if _, found := new(File).Stateful(entry.Type); !found {
			t.Errorf("%s is listed, but is not found", entry.Type)
		}
	}
}
