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
	type example struct{ planned, id string }
	examples := map[string]example{
		"azurerm_monitor_diagnostic_setting": {
			`{"target_resource_id": "/subscriptions/s/x", "name": "two words"}`, "/subscriptions/s/x|two words",
		},
		"azurerm_resource_group": {
			`{"name": "g", "provider": {"subscription_id": "s"}}`, "/subscriptions/s/resourceGroups/g",
		},
		"azurerm_role_assignment": {
			`{"scope": "/subscriptions/s", "name": "u"}`,
			"/subscriptions/s/providers/Microsoft.Authorization/roleAssignments/u",
		},
		"github_branch_protection": {`{"repository_id": "shop", "pattern": "main"}`, "shop:main"},
		"github_repository":        {`{"name": "shop"}`, "shop"},
		"google_bigquery_dataset":  {`{"project": "p", "dataset_id": "d"}`, "p/d"},
		"google_compute_network":   {`{"name": "n"}`, "n"},
		"google_project":           {`{"project_id": "p"}`, "p"},
		"google_service_account": {
			`{"account_id": "ci", "provider": {"project": "p"}}`,
			"projects/p/serviceAccounts/ci@p.iam.gserviceaccount.com",
		},
		"grafana_data_source": {`{"org_id": "2", "uid": "u"}`, "2:u"},
	}
	for _, entry := range new(File).ImportIDs() {
		if entry.Verified != VerifiedDocs || len(entry.Templates) == 0 {
			continue
		}
		example, ok := examples[strings.TrimSuffix(entry.Type, "_v1")]
		if !ok {
			t.Errorf("%s has no example", entry.Type)
		} else if got := entry.Candidates(plannedObject(t, example.planned)); !slices.Equal(got, []string{example.id}) {
			t.Errorf("%s gives %q, want %q", entry.Type, got, example.id)
		}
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
