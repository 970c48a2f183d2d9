package detect

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/hcledit"
)

// ErrOldValueUnknown means that what a literal held cannot be worked out from the object.
var ErrOldValueUnknown = errors.New("its earlier value cannot be worked out")

// PutBack returns the edit that gives a source its old value, or the reason why there is none.
func (p *Pass) PutBack(source eval.Source) (fix.Edit, error) {
	place, file := source.Place, source.Location.File
	switch {
	case len(place.Path) == 0:
		return fix.Edit{}, ErrNotALiteral
	case source.Old.HasUnknown():
		return fix.Edit{}, ErrOldValueUnknown
	case source.Old.IsSensitive() || p.quotesSecret(source.Old):
		return fix.Edit{}, ErrSensitive
	case p.isSharedFile(file):
		return fix.Edit{}, errors.New("other roots may read " + file)
	}
	var change hcledit.Change = hcledit.SetValue{Block: place.Block, Path: place.Path, Value: source.Old}
	if len(place.Block) == 3 {
		change = hcledit.SetAttribute{Type: place.Block[1], Name: place.Block[2], Path: place.Path, Value: source.Old}
		if source.Old.IsNull() {
			change = hcledit.RemoveAttribute{Type: place.Block[1], Name: place.Block[2], Path: place.Path}
		}
	}
	if err := p.Editable(file); err != nil {
		return fix.Edit{}, err
	}
	content, err := os.ReadFile(p.Original(file))
	if err != nil {
		return fix.Edit{}, err
	}
	edited, err := change.Apply(content)
	if err == nil && bytes.Equal(edited, content) {
		err = ErrOldValueUnknown
	}
	return fix.Edit{File: file, Changes: []hcledit.Change{change}}, err
}

// UnlikeElsewhere names a workspace for which to put a shared value back may be a change:
// one that does not have these objects as this workspace has them. It is "" if there is none.
func (p *Pass) UnlikeElsewhere(ctx context.Context, destructions []Destruction) string {
	workspaces := p.otherWorkspaces(ctx)
	for _, other := range workspaces.Read {
		for _, d := range destructions {
			object := other.State.Object(d.Address)
			if object == nil || slices.ContainsFunc(d.Forcing, func(path attr.Path) bool {
				return !Equivalent(object.Attributes().Get(path...), d.Before().Get(path...))
			}) {
				return other.Name
			}
		}
	}
	return strings.Join(workspaces.Unread, ", ")
}
