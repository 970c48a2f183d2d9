package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"

	"tfrepair/internal/terraform"
)

// Schemas returns the schemas of providers, by source address. They come from
// the user's cache if it has them all, since asking starts every provider.
func (p *Planner) Schemas(ctx context.Context, sources []string) (map[string]terraform.Schema, error) {
	if schemas, complete := p.cachedSchemas(sources); complete {
		return schemas, nil
	}
	if p.root == nil {
		return nil, errReplayed
	}
	out, err := p.root.read(ctx, command{args: p.root.withStaticVars("providers", "schema", "-json")})
	if err != nil {
		return nil, err
	}
	schemas, err := parseSchemas(out)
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

// cacheSchema ignores failure, which only costs the next run time. A file that is
// cut short is no JSON, and so is never believed.
func (p *Planner) cacheSchema(source string, schema terraform.Schema) {
	data, _ := json.Marshal(schema) // it holds only strings
	if file := p.schemaFile(source); file != "" && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = os.WriteFile(file, data, 0o600)
	}
}

// schemaFile returns "" if there is no cache, or no locked version to go by. The
// engine is part of the name because an older one leaves parts of a schema out.
func (p *Planner) schemaFile(source string) string {
	cache := p.snapshot.Getenv("XDG_CACHE_HOME")
	if !filepath.IsAbs(cache) {
		cache, _ = os.UserCacheDir()
	}
	version := p.snapshot.Config.ProviderVersion(path.Base(source))
	if cache == "" || version == nil {
		return ""
	}
	name := fmt.Sprintf("%s_%s_%s_%s.json", url.QueryEscape(source), version, p.snapshot.Engine.Name, url.QueryEscape(p.snapshot.Engine.Version))
	return filepath.Join(cache, "tfrepair", "schemas", name)
}

type attributesJSON struct {
	Attributes map[string]struct {
		Required          bool `json:"required"`
		RequiredForImport bool `json:"required_for_import"`
	} `json:"attributes"`
}

func (j attributesJSON) parameters() (p terraform.Parameters) {
	for _, name := range slices.Sorted(maps.Keys(j.Attributes)) {
		if attribute := j.Attributes[name]; attribute.Required || attribute.RequiredForImport {
			p.Required = append(p.Required, name)
		} else {
			p.Optional = append(p.Optional, name)
		}
	}
	return p
}

func parseSchemas(data []byte) (map[string]terraform.Schema, error) {
	var doc struct {
		Providers map[string]struct {
			Identities map[string]attributesJSON                 `json:"resource_identity_schemas"`
			Lists      map[string]struct{ Block attributesJSON } `json:"list_resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("reading the providers' schemas: %w", err)
	}
	schemas := map[string]terraform.Schema{}
	for source, provider := range doc.Providers {
		schema := terraform.Schema{Identities: map[string]terraform.Parameters{}, Lists: map[string]terraform.Parameters{}}
		for resourceType, identity := range provider.Identities {
			schema.Identities[resourceType] = identity.parameters()
		}
		for resourceType, list := range provider.Lists {
			schema.Lists[resourceType] = list.Block.parameters()
		}
		schemas[source] = schema
	}
	return schemas, nil
}
