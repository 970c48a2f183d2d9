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

// ErrOldValueUnknown means that the earlier value of a literal cannot be derived from the object.
var ErrOldValueUnknown = errors.New("the earlier value cannot be determined")

// PutBack returns the edit that restores a source's old value, or the reason why no edit can.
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

// UnlikeElsewhere names a workspace that restoring a shared value may change, or returns "". That is a
// workspace in which one of these objects is missing or has other values than in this workspace.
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
