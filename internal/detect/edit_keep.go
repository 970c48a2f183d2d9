package detect

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// ErrOtherWorkspace means that a value cannot be written, since another workspace would get it too.
var ErrOtherWorkspace = errors.New("another workspace would get the value too")

// Keep edits the configuration to match the live object at a path, and returns the location of the edit. It
// goes into nested blocks, and follows an expression to the literal that the value comes from. It writes
// everything or nothing, and refuses if anything else would change with the value.
func (e *BlockEdit) Keep(ctx context.Context, change *tfplan.Change, path attr.Path) (addrs.Location, error) {
	if e.resource == nil {
		return addrs.Location{}, ErrNoBlock
	}
	k := &keeper{BlockEdit: e, change: change, pending: slices.Clone(e.writes)}
	top := nestedBlock{body: e.resource.Body, planned: change.After(), live: e.pass.concealedLive(change)}
	if err := k.keep(ctx, top, path); err != nil {
		return addrs.Location{}, err
	}
	e.writes = k.pending
	return k.location, nil
}

// concealedLive returns the live object with suspected credentials marked sensitive, so that they are not written to
// a file. A person who changed the object outside Terraform could not mark a value as sensitive.
func (p *Pass) concealedLive(change *tfplan.Change) attr.Value {
	type key struct{ *tfplan.Change }
	return Memo(p, key{change}, func() attr.Value { return secret.ConcealSuspected(change.Before()) })
}

// A keeper works out the writes for one path.
type keeper struct {
	*BlockEdit
	change   *tfplan.Change
	pending  []fileChange
	location addrs.Location
}

// A nestedBlock is a block in the file, with its part of the planned and of the live object.
type nestedBlock struct {
	body          *tfconfig.Body
	planned, live attr.Value
	// These locate the block: path in the live object, written in the evaluated block, and positions in the file.
	path, written attr.Path
	positions     []int
}

func (k *keeper) keep(ctx context.Context, in nestedBlock, path attr.Path) error {
	name, live := path[0], in.live.Get(path...)
	switch {
	case live.HasUnknown():
		return ErrNotALiteral
	case in.body.Arguments[name] != nil:
		return k.keepArgument(ctx, in, path)
	case len(in.body.Blocks[name]) > 0 && len(path) == 1:
		return k.keepBlocks(ctx, in, name)
	case len(in.body.Blocks[name]) > 0:
		inner, rest, err := k.enter(ctx, in, path)
		if err != nil {
			return err
		}
		return k.keep(ctx, inner, rest)
	case slices.ContainsFunc(in.live.Get(name).Items(), isObject):
		if len(path) > 1 || !in.planned.Get(name).IsEmpty() {
			return ErrNotALiteral // the provider has filled these in
		}
		if shape := k.shapeAt(ctx, in).Part(name); shape == nil || shape.Block {
			return k.keepBlocks(ctx, in, name)
		}
	}
	return k.addArgument(ctx, in, path)
}

// addArgument writes an argument that the block lacks. For a map, it writes only the keys that are kept.
func (k *keeper) addArgument(ctx context.Context, in nestedBlock, path attr.Path) error {
	live := in.live.Get(path...)
	if live.IsNull() || len(path) > 2 {
		return ErrNotALiteral // an unset argument has the provider's default
	}
	set := k.setting(in, path[:1], live)
	if len(path) == 2 {
		set.Value = attr.At(path[1:], live)
		k.pending = lists.Where(k.pending, func(write fileChange) bool {
			earlier, ok := write.change.(hcledit.SetAttribute)
			if ok && slices.Equal(earlier.Path, set.Path) {
				set.Value = earlier.Value.With(path[1], live)
				return false
			}
			return true
		})
	}
	return k.writeInBlock(ctx, in.body.Location, set, set.Value)
}

func (k *keeper) keepArgument(ctx context.Context, in nestedBlock, path attr.Path) error {
	argument, rest, live := in.body.Arguments[path[0]], path[1:], in.live.Get(path...)
	for len(rest) > 0 && argument.Child(rest[0]) != nil {
		argument, rest = argument.Child(rest[0]), rest[1:]
	}
	old, isLiteral := argument.Literal()
	switch {
	case len(rest) == 1 && hasConstantKeys(argument) && !live.IsNull():
		return k.writeInBlock(ctx, argument.Location, k.setting(in, path, live), live)
	case !isLiteral:
		return k.follow(ctx, argument, rest, slices.Concat(in.written, path), live)
	case len(rest) > 0:
		return ErrNotALiteral
	case live.IsNull():
		set := k.setting(in, path, live)
		remove := hcledit.RemoveAttribute{Type: set.Type, Name: set.Name, Path: set.Path, Positions: set.Positions}
		return k.writeInBlock(ctx, argument.Location, remove, live)
	}
	return k.writeInBlock(ctx, argument.Location, k.setting(in, path, typedLike(old, live)), live)
}

func hasConstantKeys(argument *tfconfig.Argument) bool {
	object, ok := argument.Expr.(*hclsyntax.ObjectConsExpr)
	return ok && !slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
		return argument.Part(item.KeyExpr).Text() == ""
	})
}

func (k *keeper) setting(in nestedBlock, path attr.Path, value attr.Value) hcledit.SetAttribute {
	return hcledit.SetAttribute{
		Type: k.addr.Type, Name: k.addr.Name, Path: slices.Concat(in.path, path), Positions: in.positions, Value: value,
	}
}

// writeInBlock adds a change to the resource block itself. The value is the one that the change puts in the file.
func (k *keeper) writeInBlock(ctx context.Context, at addrs.Location, change hcledit.Change, value attr.Value) error {
	switch {
	case value.IsSensitive() || k.pass.quotesSecret(value):
		return ErrSensitive
	case k.Reach.Shared():
		return ErrSharedBlock
	case len(k.pass.effectsElsewhere(ctx, at.File, change)) > 0:
		return ErrOtherWorkspace
	}
	k.pending, k.location = append(k.pending, fileChange{at.File, change}), at
	return nil
}

// typedLike gives a value the type of the literal that it replaces, where Terraform
// converts one to the other: replicas = 2 becomes 5, though the provider stores "5".
func typedLike(old, value attr.Value) attr.Value {
	switch kind := value.Kind(); {
	case kind == attr.KindList && old.Kind() == kind && old.Len() > 0:
		return attr.List(lists.Map(value.Items(), func(item attr.Value) attr.Value {
			return typedLike(old.Get("0"), item)
		})...)
	case kind == attr.KindString && (old.Kind() == attr.KindNumber || old.Kind() == attr.KindBool):
		// Terraform must convert the number back to the same text, which excludes 1.10 and 007.
		n, err := strconv.ParseInt(value.Text(), 10, 64)
		if old.Kind() == attr.KindNumber && err == nil && attr.Int(n).Text() == value.Text() {
			return attr.Int(n)
		}
		if old.Kind() == attr.KindBool && attr.Bool(value.True()).Text() == value.Text() {
			return attr.Bool(value.True())
		}
	case old.Kind() == attr.KindString && (kind == attr.KindNumber || kind == attr.KindBool):
		return attr.String(value.Text())
	}
	return value
}
