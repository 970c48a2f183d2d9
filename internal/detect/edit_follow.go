package detect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/refusal"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
)

// ErrSharedValue means that something else also uses the literal that a value comes from.
const ErrSharedValue refusal.Reason = "something else would change with the value"

// follow writes a value to the literal that an expression gets it from: in a variable file, a local value, a module
// call or a variable's default. The parameter reader is the path in the evaluated block that uses the value.
func (k *keeper) follow(
	ctx context.Context, argument *tfconfig.Argument, rest, reader attr.Path, live attr.Value,
) error {
	source := k.pass.SourceOfArgument(k.addr, argument, rest, live)
	place, file := source.Place, source.Location.File
	isKey := len(rest) > 0 && len(place.Path) > 1 && (len(source.Inside) == 1 || live.IsNull())
	switch {
	case source.Kind == eval.FromOutside:
		return fmt.Errorf("%w that is given %s", ErrExpression, source.Outside)
	case source.Kind != eval.FromLiteral || len(place.Path) == 0 || source.Old.HasUnknown():
		return ErrExpression
	case live.IsSensitive(), source.Old.IsSensitive(), k.pass.quotesSecret(source.Old), isNamedLikeSecret(source):
		return ErrSensitive
	case strings.HasSuffix(file, ".json"):
		return ErrJSONFile
	case len(source.Inside) > 0 && (!isKey || !hasConstantKeys(source.Literal)), live.IsNull() && !isKey,
		slices.ContainsFunc(place.Path, isIndex):
		return ErrNotALiteral
	case k.pass.isSharedFile(file):
		return ErrSharedValue.About(file, "other roots may read %s", file)
	case k.pass.servesOtherWorkspaces(ctx, source):
		return ErrOtherWorkspace
	}
	if err := k.pass.Editable(file); err != nil {
		return err
	}
	readers := k.pass.Readers(source)
	if len(readers) == 0 {
		return ErrExpression // the users of the literal are not known
	}
	reader = reader[:len(reader)-min(len(source.Inside), len(rest))] // the literal is the map that gets a new key
	for _, other := range readers {
		if other.Resource != k.addr || !reader.Contains(other.Argument) {
			return ErrSharedValue.About(source.Location.String(), "%s also sets %s", source.Location, other)
		}
	}
	old, _ := source.Literal.Literal()
	set := hcledit.SetValue{
		Block: place.Block, Path: place.Path, Value: typedLike(old.Get(source.Inside...), source.Old), IsKey: isKey,
	}
	k.pending, k.location = append(k.pending, fileChange{file, set}), source.Location
	return nil
}

// isNamedLikeSecret reports whether a value passes through a name such as var.db_password.
func isNamedLikeSecret(source eval.Source) bool {
	return slices.ContainsFunc(source.Way, func(hop eval.Hop) bool {
		return secret.ConcealSuspected(attr.At(attr.Path{hop.Name}, source.Old)).IsSensitive()
	})
}

func isIndex(step string) bool { return strings.Trim(step, "0123456789") == "" }

// servesOtherWorkspaces reports whether another workspace may read a literal.
func (p *Pass) servesOtherWorkspaces(ctx context.Context, source eval.Source) bool {
	others := p.otherWorkspaces(ctx)
	return len(others.Read)+len(others.Unread) > 0 && !p.IsInOwnVarFile(source)
}
