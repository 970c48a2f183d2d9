// Package catalogue_test checks the catalogues of stateful types and of import IDs against the real providers.
package catalogue_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/config"
	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

func TestTheCataloguesAgreeWithTheProvidersSchemas(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	all := schemasOf(t, stackWith(t, slices.Concat(tools.CurrentProviders, tools.SchemaProviders)))
	t.Run("stateful", func(t *testing.T) { checkStatefulTypes(t, all.resources) })
	t.Run("import_id", func(t *testing.T) { checkImportIDs(t, all) })
}

func checkStatefulTypes(t *testing.T, schemas map[string]json.RawMessage) {
	t.Helper()
	for _, entry := range new(config.File).StatefulTypes() {
		if entry.Verified == config.VerifiedDocs && schemas[entry.Type] == nil {
			continue
		}
		if err := checkEntry(entry, schemas[entry.Type]); err != nil {
			t.Errorf("%s: %v", entry.Type, err)
		}
	}

	// The check itself must be able to fail.
	for resourceType, condition := range map[string]string{
		"aws_s3_buckit":                "force_destroy",
		"aws_s3_bucket":                "force_delete",
		"google_sql_database_instance": "settings[0].protected",
		"google_storage_bucket":        "versioning.enabled",
	} {
		source := fmt.Appendf(nil, "stateful %q {\nholds = \"rows\"\nunless = %s\n}", resourceType, condition)
		file, err := config.Parse(config.Name, source, nil)
		if err != nil {
			t.Fatal(err)
		}
		if entry, _ := file.Stateful(resourceType); checkEntry(entry, schemas[resourceType]) == nil {
			t.Errorf("%s is said to have %s", resourceType, condition)
		}
	}
}

func checkEntry(entry config.Stateful, encoded json.RawMessage) error {
	_, err := checkReads(entry.Reads(), encoded)
	return err
}

// checkReads follows each attribute that an entry reads through an unknown object of the type.
func checkReads(reads []hcl.Traversal, encoded json.RawMessage) (*tfjson.SchemaBlock, error) {
	if encoded == nil {
		return nil, errors.New("no provider has this type")
	}
	var schema tfjson.Schema
	if err := json.Unmarshal(encoded, &schema); err != nil {
		return nil, err
	}
	attributes := typeOf(schema.Block).AttributeTypes()
	for _, read := range reads {
		root, ok := attributes[read.RootName()]
		if !ok {
			return nil, fmt.Errorf("it has no attribute %s", read.RootName())
		}
		if _, diags := read.SimpleSplit().Rel.TraverseRel(cty.UnknownVal(root)); diags.HasErrors() {
			return nil, diags
		}
	}
	return schema.Block, nil
}

// typeOf makes a list of a set of blocks, as a plan does.
func typeOf(block *tfjson.SchemaBlock) cty.Type {
	types := map[string]cty.Type{}
	for name, attribute := range block.Attributes {
		types[name] = attribute.AttributeType
		if attribute.AttributeNestedType != nil {
			nested := attribute.AttributeNestedType
			types[name] = nest(nested.NestingMode, typeOf(&tfjson.SchemaBlock{Attributes: nested.Attributes}))
		}
	}
	for name, nested := range block.NestedBlocks {
		types[name] = nest(nested.NestingMode, typeOf(nested.Block))
	}
	return cty.Object(types)
}

func nest(mode tfjson.SchemaNestingMode, element cty.Type) cty.Type {
	switch mode {
	case tfjson.SchemaNestingModeList, tfjson.SchemaNestingModeSet:
		return cty.List(element)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(element)
	default:
		return element
	}
}

// stackWith links the providers in from the cache, since no mirror has them all.
func stackWith(t *testing.T, providers []tools.Provider) *lab.Stack {
	t.Helper()
	var required strings.Builder
	for _, p := range providers {
		fmt.Fprintf(&required, "%s = { source = %q }\n", p.Name, p.Source())
	}
	stack := lab.NewStack(t, lab.Engine{Tool: tools.Terraform, Providers: providers},
		lab.Main("terraform {\nrequired_providers {\n"+required.String()+"}\n}"))
	for _, p := range providers {
		link := filepath.Join(".terraform", "providers", tools.PackagePath(tools.TerraformRegistry, p))
		if err := tools.Link(lab.Provider(t, p), stack.Path(link)); err != nil {
			t.Fatal(err)
		}
	}
	return stack
}

// schemas holds those of a stack's providers, by type.
type schemas struct{ resources, dataSources map[string]json.RawMessage }

func schemasOf(t *testing.T, stack *lab.Stack) schemas {
	t.Helper()
	var output struct {
		Providers map[string]struct {
			Resources   map[string]json.RawMessage `json:"resource_schemas"`
			DataSources map[string]json.RawMessage `json:"data_source_schemas"`
		} `json:"provider_schemas"`
	}
	result := stack.Terraform("providers", "schema", "-json").WantExit(0)
	if err := json.Unmarshal([]byte(result.Stdout), &output); err != nil {
		t.Fatal(err)
	}
	all := schemas{map[string]json.RawMessage{}, map[string]json.RawMessage{}}
	for _, provider := range output.Providers {
		maps.Copy(all.resources, provider.Resources)
		maps.Copy(all.dataSources, provider.DataSources)
	}
	return all
}
