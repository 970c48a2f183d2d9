package catalogue_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/config"
	"tfrepair/internal/lab"
)

// checkImportIDs is given the schemas, which take long to load.
func checkImportIDs(t *testing.T, all schemas) {
	t.Helper()
	for _, entry := range new(config.File).ImportIDs() {
		// The lab lacks the providers github and google-beta.
		if strings.HasPrefix(entry.Type, "github_") || entry.Type == "google_project_service_identity" {
			continue
		}
		if err := checkImportID(entry, all); err != nil {
			t.Errorf("%s: %v", entry.Type, err)
		}
	}

	// The check itself must be able to fail.
	for _, block := range []string{
		`"aws_s3_buckit" { ids = [bucket] }`,
		`"aws_s3_bucket" { ids = [name] }`,
		`"aws_db_instance" { ids = [password] }`,
		`"aws_s3_bucket" { ids = [arn] }`,
		`"google_project_iam_member" { ids = [condition[0].name] }`,
		`"aws_lb" { look_up = { title = name } }`,
		`"aws_lb" { look_up = { name = title } }`,
		`"aws_lb_listener" { look_up = { protocol = protocol } }`,
		`"aws_iam_role_policy" { look_up = { name = name } }`,
	} {
		file, err := config.Parse(config.Name, []byte("import_id "+block), nil)
		if err != nil {
			t.Fatal(err)
		}
		if entry, _ := file.ImportID(strings.Split(block, `"`)[1]); checkImportID(entry, all) == nil {
			t.Errorf("the schemas agree with %s", block)
		}
	}
}

func checkImportID(entry config.ImportID, all schemas) error {
	reads := slices.DeleteFunc(entry.Reads(), func(read hcl.Traversal) bool { return read.RootName() == "provider" })
	resource, err := checkReads(reads, all.resources[entry.Type])
	if err != nil {
		return err
	}
	for _, read := range reads {
		// These IDs come from an earlier state, or from an existing object that refers to the object.
		fromElsewhere := read.RootName() == "id" || read.RootName() == "query_definition_id"
		a := resource.Attributes[read.RootName()]
		if a != nil && (a.Sensitive || !a.Required && !a.Optional && !fromElsewhere) {
			return fmt.Errorf("%s is a secret, or is not known before the create", read.RootName())
		}
	}
	if entry.LookUp == nil {
		return nil
	}
	var source tfjson.Schema
	if json.Unmarshal(all.dataSources[entry.Type], &source) != nil || source.Block.Attributes["id"] == nil {
		return errors.New("there is no data source of that name with an id")
	}
	arguments, _ := hcl.ExprMap(entry.LookUp)
	for _, argument := range arguments {
		name := hcl.ExprAsKeyword(argument.Key)
		if a := source.Block.Attributes[name]; a == nil || !a.Required && !a.Optional {
			return fmt.Errorf("its data source has no argument %s", name)
		}
	}
	return nil
}

// isVaultMount matches the types that the Vault rules adopt.
var isVaultMount = regexp.MustCompile(
	`^vault_(mount|audit|auth_backend|database_secrets_mount|\w+_(auth|secret)_backend)$`).MatchString

var noImporter = regexp.MustCompile(`resource (\w+) doesn't support import`)

// TestEveryVaultTypeIsInTheCatalogue also asks the provider which of them have no importer.
func TestEveryVaultTypeIsInTheCatalogue(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	// The provider crashes on some objects that are absent, so no read may succeed.
	vault := lab.StartVault(t)
	token := vault.Token(`path "auth/token/lookup-self" { capabilities = ["read"] }`)
	s := lab.NewStack(t, vault, lab.Env{"VAULT_TOKEN": token}, lab.Main(`
provider "vault" {
  skip_child_token       = true
  skip_get_vault_version = true
  vault_version_override = "2.0.0+ent"
  max_retries            = 0
}`))
	types := slices.Sorted(maps.Keys(schemasOf(t, s).resources))
	refused := withoutImporter(s, types)
	if len(types) < 188 || len(refused) == 0 {
		t.Fatalf("the provider has %d types, and refuses to import %d", len(types), len(refused))
	}
	project := new(config.File)
	for _, name := range types {
		entry, listed := project.ImportID(name)
		if !listed && !isVaultMount(name) {
			t.Errorf("%s is not in the catalogue", name)
		}
		if entry.NoImporter != refused[name] {
			t.Errorf("%s has no_importer = %t, and the provider disagrees", name, entry.NoImporter)
		}
	}
}

func TestOtherTypesWithNoImporterHaveNone(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	var types []string
	for _, entry := range new(config.File).ImportIDs() {
		if entry.NoImporter && (strings.HasPrefix(entry.Type, "aws_") || strings.HasPrefix(entry.Type, "postgresql_")) {
			types = append(types, entry.Type)
		}
	}
	s := lab.NewStack(t, lab.StartMoto(t), lab.StartPostgres(t), lab.Env{"QUICKSCHEMA_TYPES": strings.Join(types, ",")},
		lab.Main(`terraform {
  required_providers {
    aws        = { source = "hashicorp/aws" }
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}`))
	if got := slices.Sorted(maps.Keys(withoutImporter(s, types))); !slices.Equal(got, types) {
		t.Errorf("the providers refuse to import %v, want %v", got, types)
	}
}

// withoutImporter asks the providers to import each type, and returns those that they cannot.
func withoutImporter(s *lab.Stack, types []string) map[string]bool {
	var blocks strings.Builder
	for _, name := range types {
		fmt.Fprintf(&blocks, "import {\n  to = %s.any\n  id = \"any\"\n}\n", name)
	}
	s.Write("imports.tf", blocks.String())
	refused := map[string]bool{}
	result := s.Terraform("plan", "-json", "-generate-config-out=generated.tf")
	for _, match := range noImporter.FindAllStringSubmatch(result.Output(), -1) {
		refused[match[1]] = true
	}
	return refused
}
