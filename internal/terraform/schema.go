package terraform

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
)

// A Schema is what a provider says about finding its objects, by resource type.
// For AWS that is 37 kB of a 19 MB schema.
type Schema struct {
	// Identities holds the attributes that an import block may name an object by.
	Identities map[string]Parameters `json:"identities"`
	// Lists holds the arguments of the types that `terraform query` can list.
	Lists map[string]Parameters `json:"lists"`
}

// Parameters are attribute names, sorted.
type Parameters struct {
	Required []string `json:"required,omitempty"`
	Optional []string `json:"optional,omitempty"`
}

// HasIdentity reports whether an import block can name an identity. Both engines
// gained that in 1.12.
func (e Engine) HasIdentity() bool { return e.AtLeast("1.12") }

// HasQuery reports whether the engine can list a provider's objects.
func (e Engine) HasQuery() bool { return !e.IsOpenTofu() && e.AtLeast("1.14") }

// Schemas returns the schemas of providers, by source address. They come from
// the user's cache if it has them all, since asking starts every provider.
func (s *Snapshot) Schemas(ctx context.Context, sources []string) (map[string]Schema, error) {
	if schemas, complete := s.cachedSchemas(sources); complete {
		return schemas, nil
	}
	if s.root == nil {
		return nil, errReplayed
	}
	out, err := s.root.read(ctx, command{args: s.root.withStaticVars("providers", "schema", "-json")})
	if err != nil {
		return nil, err
	}
	schemas, err := parseSchemas(out)
	for source, schema := range schemas {
		s.cacheSchema(source, schema)
	}
	return schemas, err
}

func (s *Snapshot) cachedSchemas(sources []string) (schemas map[string]Schema, complete bool) {
	schemas = map[string]Schema{}
	for _, source := range sources {
		var schema Schema
		if data, err := os.ReadFile(s.schemaFile(source)); err != nil || json.Unmarshal(data, &schema) != nil {
			return nil, false
		}
		schemas[source] = schema
	}
	return schemas, true
}

// cacheSchema ignores failure, which only costs the next run time. A file that is
// cut short is no JSON, and so is never believed.
func (s *Snapshot) cacheSchema(source string, schema Schema) {
	data, _ := json.Marshal(schema) // it holds only strings
	if file := s.schemaFile(source); file != "" && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = os.WriteFile(file, data, 0o600)
	}
}

// schemaFile returns "" if there is no cache, or no locked version to go by. The
// engine is part of the name because an older one leaves parts of a schema out.
func (s *Snapshot) schemaFile(source string) string {
	cache := s.Getenv("XDG_CACHE_HOME")
	if !filepath.IsAbs(cache) {
		cache, _ = os.UserCacheDir()
	}
	version := s.ProviderVersion(path.Base(source))
	if cache == "" || version == nil {
		return ""
	}
	name := fmt.Sprintf("%s_%s_%s_%s.json", url.QueryEscape(source), version, s.Engine.Name, url.QueryEscape(s.Engine.Version))
	return filepath.Join(cache, "tfrepair", "schemas", name)
}

type attributesJSON struct {
	Attributes map[string]struct {
		Required          bool `json:"required"`
		RequiredForImport bool `json:"required_for_import"`
	} `json:"attributes"`
}

func (j attributesJSON) parameters() (p Parameters) {
	for _, name := range slices.Sorted(maps.Keys(j.Attributes)) {
		if attribute := j.Attributes[name]; attribute.Required || attribute.RequiredForImport {
			p.Required = append(p.Required, name)
		} else {
			p.Optional = append(p.Optional, name)
		}
	}
	return p
}

func parseSchemas(data []byte) (map[string]Schema, error) {
	var doc struct {
		Providers map[string]struct {
			Identities map[string]attributesJSON                 `json:"resource_identity_schemas"`
			Lists      map[string]struct{ Block attributesJSON } `json:"list_resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("reading the providers' schemas: %w", err)
	}
	schemas := map[string]Schema{}
	for source, provider := range doc.Providers {
		schema := Schema{map[string]Parameters{}, map[string]Parameters{}}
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
