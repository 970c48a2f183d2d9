package runner

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// ResourceSchemas asks the providers how they store their resource types. It decodes no state entry, so it works
// even if a plan fails on one. It starts every provider.
func (p *Planner) ResourceSchemas(ctx context.Context) (terraform.ResourceSchemas, error) {
	if p.root == nil {
		return nil, errOffline
	}
	doc, err := askWithoutCreatingState(ctx, p, question[*tfjson.ProviderSchemas]{
		command: schemaQuestion.command,
		library: func(ctx context.Context, tf *tfexec.Terraform) (*tfjson.ProviderSchemas, error) {
			return tf.ProvidersSchema(ctx)
		},
		parse: decode[tfjson.ProviderSchemas],
	}.withStaticVars(p.root))
	if err != nil {
		return nil, fmt.Errorf("reading the providers' schemas: %w", err)
	}
	schemas := terraform.ResourceSchemas{}
	for source, provider := range doc.Schemas {
		types := map[string]terraform.ResourceSchema{}
		for name, schema := range provider.ResourceSchemas {
			types[name] = resourceSchemaOf(schema, provider.ResourceIdentitySchemas[name])
		}
		schemas[addrs.ConfigOf(addrs.ParseProvider(source, false))] = types
	}
	return schemas, nil
}

func resourceSchemaOf(schema *tfjson.Schema, identity *tfjson.IdentitySchema) terraform.ResourceSchema {
	s := terraform.ResourceSchema{Version: schema.Version}
	s.Attributes, s.Sensitive = fieldsOf(schema.Block)
	if identity != nil {
		s.Identity = map[string]cty.Type{}
		for name, attribute := range identity.Attributes {
			s.Identity[name] = attribute.IdentityType
		}
	}
	return s
}

// fieldsOf returns the types of a block's attributes and nested blocks, and which of them contain a sensitive
// value.
func fieldsOf(block *tfjson.SchemaBlock) (types map[string]cty.Type, sensitive map[string]bool) {
	types, sensitive = map[string]cty.Type{}, map[string]bool{}
	if block == nil {
		return types, sensitive
	}
	nest := func(name string, inner *tfjson.SchemaBlock, mode tfjson.SchemaNestingMode) {
		fields, secrets := fieldsOf(inner)
		types[name] = nested(cty.Object(fields), mode)
		if len(secrets) > 0 {
			sensitive[name] = true
		}
	}
	for name, attribute := range block.Attributes {
		types[name] = attribute.AttributeType
		if inner := attribute.AttributeNestedType; inner != nil {
			nest(name, &tfjson.SchemaBlock{Attributes: inner.Attributes}, inner.NestingMode)
		}
		if attribute.Sensitive {
			sensitive[name] = true
		}
	}
	for name, inner := range block.NestedBlocks {
		nest(name, inner.Block, inner.NestingMode)
	}
	return types, sensitive
}

func nested(object cty.Type, mode tfjson.SchemaNestingMode) cty.Type {
	switch mode {
	case tfjson.SchemaNestingModeList:
		return cty.List(object)
	case tfjson.SchemaNestingModeSet:
		return cty.Set(object)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(object)
	default:
		return object
	}
}
