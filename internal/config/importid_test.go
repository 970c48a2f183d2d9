package config

import (
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
)

func plannedObject(t *testing.T, text string) attr.Value {
	t.Helper()
	value, err := attr.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// No provider checks the entries from documentation, so each is held to its documented form.
func TestImportIDsFromDocumentation(t *testing.T) {
	documented := map[string]string{}
	for line := range strings.Lines(readPage(t, "testdata/documented_ids.txt")) {
		resourceType, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		documented[resourceType] = id
	}
	for _, entry := range new(File).ImportIDs() {
		if entry.Verified != VerifiedDocs || len(entry.Templates) == 0 {
			continue
		}
		var planned, provider attr.Value
		for _, read := range entry.Reads() {
			planned = planned.With(read.RootName(), attr.String("{"+read.RootName()+"}"))
		}
		for _, name := range entry.ProviderSettings() {
			provider = provider.With(name, attr.String("{"+name+"}"))
		}
		got := entry.Candidates(planned.With("provider", provider))
		if want := documented[entry.Type]; !slices.Equal(got, []string{want}) {
			t.Errorf("%s gives %q, want %q", entry.Type, got, want)
		}
	}
}

func TestImportIDsWithOptionalParts(t *testing.T) {
	const grant = `"project": "p", "role": "r", "member": "m"`
	for _, tt := range []struct{ resourceType, planned, id string }{
		{"aws_ecs_service", `"name": "n"`, "default/n"},
		{"aws_lambda_permission", `"function_name": "f", "qualifier": "q", "statement_id": "s"`, "f:q/s"},
		{"aws_lambda_permission", `"function_name": "f"`, ""},
		{"azurerm_key_vault_access_policy", `"key_vault_id": "/v", "object_id": "o", "application_id": ""`, "/v/objectId/o"},
		{"azurerm_storage_account", `"name": "n", "resource_group_name": "g", "provider": {}`, ""},
		{"google_compute_instance_template", `"project": "p", "name_prefix": "n"`, ""},
		{"google_compute_network", `"name": "n"`, "n"},
		{"google_compute_router", `"name": "n", "region": "r", "provider": {"project": "p"}`, "p/r/n"},
		{"google_compute_router", `"name": "n", "project": "p"`, ""},
		{"google_project_iam_member", grant + `, "condition": []`, "p r m"},
		{"google_project_iam_member", grant + `, "condition": [{"title": "in May"}]`, "p r m in May"},
		{"google_sql_user", `"project": "p", "instance": "i", "name": "n"`, "p/i/n"},
		{"google_storage_bucket_iam_member", `"bucket": "b/x", "role": "r", "member": "m"`, "b/x r m"},
		{"grafana_data_source", `"uid": "u"`, "u"},
		{"vault_generic_endpoint", `"path": "aws/sts/admin", "disable_read": true`, ""},
		{"vault_plugin", `"type": "auth", "name": "n"`, "auth/name/n"},
	} {
		entry, _ := new(File).ImportID(tt.resourceType)
		got := entry.Candidates(plannedObject(t, "{"+tt.planned+"}"))
		if len(entry.Templates) == 0 || strings.Join(got, ", ") != tt.id {
			t.Errorf("%s with %s gives %q, want %q", tt.resourceType, tt.planned, got, tt.id)
		}
	}

	entry, _ := new(File).ImportID("google_project_iam_member")
	condition := attr.List(attr.Object(map[string]attr.Value{"title": attr.Unknown()}))
	if got := entry.Candidates(plannedObject(t, "{"+grant+"}").With("condition", condition)); len(got) > 0 {
		t.Errorf("a condition whose title is not known gives %q, which is another grant", got)
	}
}

func TestNoImportIDComesFromAValueThatIsMissingOrSecret(t *testing.T) {
	entry, _ := mustParse(t, `
import_id "a" {
  ids     = ["x/${name}"]
  look_up = { name = name }
}`).ImportID("a")
	for _, name := range []attr.Value{{}, attr.Unknown(), attr.String("hunter2").AsSensitive()} {
		planned := attr.Object(map[string]attr.Value{"name": name})
		if _, ok := entry.Arguments(planned); ok || len(entry.Candidates(planned)) > 0 {
			t.Errorf("the name %s gave an ID or a look-up", name)
		}
	}
	if got, ok := entry.Arguments(plannedObject(t, `{"name": "n"}`)); !ok || got.String() != `{"name":"n"}` {
		t.Errorf("the look-up is %s, %t", got, ok)
	}
}

func TestAGrafanaDataSourceIsLookedUpInItsOrganisation(t *testing.T) {
	entry, _ := new(File).ImportID("grafana_data_source")
	for planned, want := range map[string]string{`{"name":"n","org_id":"2"}`: "2", `{"name":"n"}`: ""} {
		if got, ok := entry.Arguments(plannedObject(t, planned)); !ok || got.Get("org_id").Text() != want {
			t.Errorf("%s: the look-up is %s, %t", planned, got, ok)
		}
	}
	if got, ok := entry.Arguments(plannedObject(t, `{"name":"n"}`).With("org_id", attr.Unknown())); ok {
		t.Errorf("an organisation that is not known yet gave the look-up %s", got)
	}
}

func TestFaultsInAnImportID(t *testing.T) {
	for source, want := range map[string]string{
		`import_id "a" {}`:                                       "needs ids",
		`import_id "a" { also = "b" }`:                           "list of string",
		"import_id \"a\" {\nno_importer = true\nids = [name]\n}": "has no ID",
		"import_id \"a\" {\nalso = [\"a\"]\nids = [name]\n}":     "already defined",
		`import_id "a" { look_up = ["name"] }`:                   "data source's arguments",
		`import_id "a" { look_up = { a = lowr(b) } }`:            `Did you mean "lower"?`,
		`import_id "a" { second_create = "duplicate" }`:          "duplicates",
	} {
		if _, err := Parse(Name, []byte(source), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
