package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// Schemas returns the schemas of providers, by source address. It uses the user's cache if that has all of them,
// because asking the engine starts every provider.
func (p *Planner) Schemas(ctx context.Context, sources []string) (map[string]terraform.Schema, error) {
	if schemas, complete := p.cachedSchemas(sources); complete {
		return schemas, nil
	}
	if p.root == nil {
		return nil, errOffline
	}
	schemas, err := askWithoutCreatingState(ctx, p, schemaQuestion.withStaticVars(p.root))
	for source, schema := range schemas {
		p.cacheSchema(source, schema)
	}
	return schemas, err
}

func (p *Planner) cachedSchemas(sources []string) (schemas map[string]terraform.Schema, complete bool) {
	schemas = map[string]terraform.Schema{}
	for _, source := range sources {
		var schema terraform.Schema
		if data, err := os.ReadFile(p.schemaFile(source)); err != nil || json.Unmarshal(data, &schema) != nil {
			return nil, false
		}
		schemas[source] = schema
	}
	return schemas, true
}

// cacheSchema ignores errors, because they only make the next run slower. A truncated file is not valid JSON, so
// it is never used.
func (p *Planner) cacheSchema(source string, schema terraform.Schema) {
	data, _ := json.Marshal(schema) // a Schema has no value that can fail to encode
	if file := p.schemaFile(source); file != "" && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = os.WriteFile(file, data, 0o600)
	}
}

// schemaFile returns the cache file of a provider's schema, or "" if there is no cache directory or no locked
// version. The name includes the engine, because an older engine omits parts of a schema. Increase the number
// before .json when terraform.Schema gains a field.
func (p *Planner) schemaFile(source string) string {
	cache := p.snapshot.Env.Get("XDG_CACHE_HOME")
	if !filepath.IsAbs(cache) {
		cache, _ = os.UserCacheDir()
	}
	version := p.snapshot.Config.LockedVersion(addrs.ParseProvider(source, false))
	if cache == "" || version == nil {
		return ""
	}
	engine := p.snapshot.Engine
	name := url.QueryEscape(fmt.Sprintf("%s_%s_%s_%s.2.json", source, version, engine.Name, engine.Version))
	return filepath.Join(cache, "tfrepair", "schemas", name)
}

var schemaQuestion = question[map[string]terraform.Schema]{
	command: command{args: []string{"providers", "schema", "-json"}},
	library: func(ctx context.Context, tf *tfexec.Terraform) (map[string]terraform.Schema, error) {
		doc, err := tf.ProvidersSchema(ctx)
		if err != nil {
			return nil, err
		}
		return schemasOf(doc), nil
	},
	parse: parseSchemas,
}

func parseSchemas(stdout []byte) (map[string]terraform.Schema, error) {
	doc, err := decode[tfjson.ProviderSchemas](stdout)
	if err != nil {
		return nil, fmt.Errorf("reading the providers' schemas: %w", err)
	}
	return schemasOf(doc), nil
}

func schemasOf(doc *tfjson.ProviderSchemas) map[string]terraform.Schema {
	neededToImport := func(attribute *tfjson.IdentityAttribute) bool { return attribute.RequiredForImport }
	neededToList := func(attribute *tfjson.SchemaAttribute) bool { return attribute.Required }
	schemas := map[string]terraform.Schema{}
	for source, provider := range doc.Schemas {
		identities, listable := map[string]terraform.Parameters{}, map[string]terraform.Parameters{}
		for resourceType, identity := range provider.ResourceIdentitySchemas {
			identities[resourceType] = parameters(identity.Attributes, neededToImport)
		}
		for resourceType, list := range provider.ListResourceSchemas {
			listable[resourceType] = parameters(cmp.Or(list.Block, &tfjson.SchemaBlock{}).Attributes, neededToList)
		}
		schemas[source] = terraform.Schema{
			Identities: identities, Lists: listable, Shapes: shapesOf(provider.ResourceSchemas),
		}
	}
	return schemas
}

func parameters[A any](attributes map[string]A, required func(A) bool) (p terraform.Parameters) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if required(attributes[name]) {
			p.Required = append(p.Required, name)
		} else {
			p.Optional = append(p.Optional, name)
		}
	}
	return p
}
