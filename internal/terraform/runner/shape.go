package runner

import (
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/terraform"
)

// maxShapeDepth keeps the cached schema small. A few AWS resource types nest their blocks dozens of levels deep,
// and make up most of that provider's schema.
const maxShapeDepth = 8

func shapesOf(resources map[string]*tfjson.Schema) map[string]*terraform.Shape {
	shapes := make(map[string]*terraform.Shape, len(resources))
	for resourceType, schema := range resources {
		shapes[resourceType] = &terraform.Shape{Nesting: terraform.NestingObject, Parts: partsOf(schema.Block, 0)}
	}
	return shapes
}

func partsOf(block *tfjson.SchemaBlock, depth int) map[string]*terraform.Shape {
	if block == nil || depth > maxShapeDepth {
		return nil
	}
	parts := map[string]*terraform.Shape{}
	for name, attribute := range block.Attributes {
		shape := shapeOfType(attribute.AttributeType)
		if nested := attribute.AttributeNestedType; nested != nil {
			shape = nestedShape(nested.NestingMode, &tfjson.SchemaBlock{Attributes: nested.Attributes}, depth)
		}
		if depth > 0 && !attribute.Optional && !attribute.Required {
			shape = &terraform.Shape{ReadOnly: true}
		}
		if shape != nil {
			parts[name] = shape
		}
	}
	for name, nested := range block.NestedBlocks {
		parts[name] = nestedShape(nested.NestingMode, nested.Block, depth)
		parts[name].Block = true
	}
	return parts
}

func nestedShape(mode tfjson.SchemaNestingMode, block *tfjson.SchemaBlock, depth int) *terraform.Shape {
	shape := &terraform.Shape{Nesting: terraform.NestingObject}
	switch mode {
	case tfjson.SchemaNestingModeList:
		shape.Nesting = terraform.NestingList
	case tfjson.SchemaNestingModeSet:
		// ignore_changes cannot name a part of a set, so only the few levels that an edit may write are needed.
		shape.Nesting, depth = terraform.NestingSet, max(depth, maxShapeDepth-2)
	case tfjson.SchemaNestingModeMap:
		return &terraform.Shape{}
	default:
	}
	shape.Parts = partsOf(block, depth+1)
	return shape
}

// shapeOfType returns the shape of an attribute. Older providers may declare a list or a set of objects as an
// attribute, and still accept it as nested blocks.
func shapeOfType(ty cty.Type) *terraform.Shape {
	shape := &terraform.Shape{Nesting: terraform.NestingObject}
	switch {
	case ty == cty.NilType:
		return nil
	case ty == cty.DynamicPseudoType:
		return &terraform.Shape{Nesting: terraform.NestingDynamic}
	case ty.IsListType():
		shape.Nesting, shape.Block, ty = terraform.NestingList, true, ty.ElementType()
	case ty.IsSetType():
		shape.Nesting, shape.Block, ty = terraform.NestingSet, true, ty.ElementType()
	}
	if !ty.IsObjectType() {
		return nil
	}
	shape.Parts = map[string]*terraform.Shape{}
	for name, part := range ty.AttributeTypes() {
		if inner := shapeOfType(part); inner != nil {
			shape.Parts[name] = inner
		}
	}
	return shape
}
