package detect

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
)

func (k *keeper) shapeAt(ctx context.Context, in nestedBlock) *terraform.Shape {
	shape := k.pass.ShapeOf(ctx, k.change)
	for i := 0; i < len(in.path); i += 2 {
		shape = shape.Part(in.path[i])
	}
	return shape
}

// enter goes into the nested block that a path starts with, and returns the rest of the path.
func (k *keeper) enter(ctx context.Context, in nestedBlock, path attr.Path) (nestedBlock, attr.Path, error) {
	name := path[0]
	if blocks := in.body.Blocks[name]; isObject(in.live.Get(name)) && len(blocks) == 1 && blocks[0].Iterator == "" {
		inner := in.inside(name, 0, 0, 0) // a single nested block has no index
		inner.planned, inner.live = in.planned.Get(name), in.live.Get(name)
		return inner, path[1:], nil
	}
	index, err := strconv.Atoi(path[1])
	if err != nil || len(path) < 3 {
		return in, nil, ErrNotALiteral
	}
	position, err := k.positionOf(ctx, in, name, index)
	if err != nil {
		return in, nil, err
	}
	return in.inside(name, position, index, index), path[2:], nil
}

// inside returns a nested block, given its index in the file, in the plan and in the live object.
func (b nestedBlock) inside(name string, position, planned, live int) nestedBlock {
	return nestedBlock{
		body:    b.body.Blocks[name][position],
		planned: b.planned.Get(name, strconv.Itoa(planned)), live: b.live.Get(name, strconv.Itoa(live)),
		path:      append(slices.Clip(b.path), name, strconv.Itoa(live)),
		written:   append(slices.Clip(b.written), name, strconv.Itoa(position)),
		positions: append(slices.Clip(b.positions), position),
	}
}

// positionOf returns the position in the file of the block that produces a planned item. A plan reorders the
// items of a set, so for a set it looks for the only block whose settings match the item.
func (k *keeper) positionOf(ctx context.Context, in nestedBlock, name string, index int) (int, error) {
	blocks, planned := in.body.Blocks[name], in.planned.Get(name)
	switch {
	case slices.ContainsFunc(blocks, isDynamic):
		return 0, ErrExpression
	case len(blocks) != planned.Len() || index >= len(blocks):
		return 0, ErrNotALiteral
	case len(blocks) == 1 || k.shapeAt(ctx, in).Part(name).Is(terraform.NestingList):
		return index, nil
	}
	var fitting []int
	for position, settings := range k.pass.Configured(k.addr).Settings.Get(in.written...).Get(name).Items() {
		if Describes(settings, planned.Get(strconv.Itoa(index))) {
			fitting = append(fitting, position)
		}
	}
	if len(fitting) != 1 {
		return 0, ErrNotALiteral
	}
	return fitting[0], nil
}

func isDynamic(block *tfconfig.Body) bool { return block.Iterator != "" }

// keepBlocks adds the nested blocks that the live object has gained, and removes the blocks that it has lost.
// A block with an unchanged name is edited in place, so that its expressions are kept.
func (k *keeper) keepBlocks(ctx context.Context, in nestedBlock, name string) error {
	blocks, planned, live := in.body.Blocks[name], in.planned.Get(name), in.live.Get(name)
	came, went := CameAndWent(planned, live)
	switch {
	case slices.ContainsFunc(blocks, isDynamic):
		return ErrExpression
	case len(blocks) != planned.Len() || len(came)+len(went) == 0:
		return ErrNotALiteral
	}
	var removed []int
	for _, index := range went {
		position, err := k.positionOf(ctx, in, name, index)
		if err != nil {
			return err
		}
		label := planned.Get(strconv.Itoa(index), "name").Text()
		i := slices.IndexFunc(came, func(j int) bool { return live.Get(strconv.Itoa(j), "name").Text() == label })
		if label == "" || i < 0 {
			removed = append(removed, position)
			continue
		}
		if err := k.keepAll(ctx, in.inside(name, position, index, came[i])); err != nil {
			return err
		}
		came = slices.Delete(came, i, i+1)
	}
	// An added block may be a removed block with a change. Writing it as literals would lose its references.
	if len(came) > 0 && slices.ContainsFunc(removed, func(position int) bool { return !isLiteral(blocks[position]) }) {
		return ErrExpression
	}
	return k.replaceBlocks(ctx, in, name, removed, came)
}

func (k *keeper) keepAll(ctx context.Context, in nestedBlock) error {
	for _, d := range attr.Diff(in.planned, in.live) {
		if Satisfies(d.After, d.Before) {
			continue
		}
		if len(d.Path) == 0 {
			return ErrSensitive
		}
		if err := k.keep(ctx, in, d.Path); err != nil {
			return err
		}
	}
	return nil
}

func (k *keeper) replaceBlocks(ctx context.Context, in nestedBlock, name string, removed, came []int) error {
	siblings := hcledit.Siblings{
		Type: k.addr.Type, Name: k.addr.Name, Path: append(slices.Clip(in.path), name), Positions: in.positions,
		Count: len(in.body.Blocks[name]),
	}
	at := in.body.Location
	if siblings.Count > 0 {
		at = in.body.Blocks[name][0].Location // an override file may hold them
	}
	slices.Sort(removed)
	for _, position := range slices.Backward(removed) {
		remove := hcledit.RemoveBlock{Siblings: siblings, Position: position}
		if err := k.writeInBlock(ctx, at, remove, attr.Value{}); err != nil {
			return err
		}
		siblings.Count--
	}
	for _, index := range came {
		item := in.live.Get(name, strconv.Itoa(index))
		add := hcledit.AddBlock{
			Siblings: siblings, Position: index, Block: blockOf(name, item, k.shapeAt(ctx, in).Part(name)),
		}
		if err := k.writeInBlock(ctx, at, add, item.Pruned()); err != nil {
			return err
		}
		siblings.Count++
	}
	return nil
}

// blockOf converts an object to a block, without the unset attributes. It keeps 0 and false,
// because the block may require such a setting, for example a port.
func blockOf(name string, object attr.Value, shape *terraform.Shape) hcledit.Nested {
	block := hcledit.Nested{Type: name, Arguments: attr.Object(nil)}
	for _, key := range object.Keys() {
		switch value, part := object.Get(key), shape.Part(key); {
		case value.IsEmpty(), part != nil && part.ReadOnly:
		case part != nil && part.Block && isObject(value):
			block.Blocks = append(block.Blocks, blockOf(key, value, part))
		case slices.ContainsFunc(value.Items(), isObject) && (part == nil || part.Block):
			block.Blocks = append(block.Blocks, lists.Map(value.Items(), func(item attr.Value) hcledit.Nested {
				return blockOf(key, item, part)
			})...)
		default:
			block.Arguments = block.Arguments.With(key, value)
		}
	}
	return block
}

func isLiteral(block *tfconfig.Body) bool {
	for _, argument := range block.Arguments {
		if _, ok := argument.Literal(); !ok {
			return false
		}
	}
	nested := slices.Concat(slices.Collect(maps.Values(block.Blocks))...)
	return !slices.ContainsFunc(nested, func(inner *tfconfig.Body) bool { return !isLiteral(inner) })
}
