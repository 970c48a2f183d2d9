package resource

import (
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
)

// keeping returns the edit that makes the configuration accept the outside
// changes, or the reason why there is none.
func keeping(pass *detect.Pass, addr addrs.Address, found []departure) (fixes []fix.Fix, why string) {
	resource := pass.Config.Resource(addr)
	if resource == nil {
		return nil, "its block was not found"
	}
	live, shared := pass.Plan.Change(addr).Before(), isShared(pass, addr)
	var edits editList
	var ignored []string
	for _, d := range found {
		switch {
		case !agrees(d.configured, d.stored):
			return nil, "an edit would overwrite your own change to " + d.path.String()
		case mirrors[d.path[0]] != "":
			return nil, d.path.String() + " comes from the provider's settings"
		}
		if file, change := writing(resource, addr, live, d); change != nil && !shared {
			edits.add(file, change)
		} else if entry := ignoreEntry(resource, live, d.path); !slices.Contains(ignored, entry) {
			ignored = append(ignored, entry)
		}
	}
	var deeds []string
	if len(edits) > 0 {
		deeds = append(deeds, "write the live value")
	}
	if len(ignored) > 0 {
		edits.add(lifecycleFile(resource), hcledit.IgnoreChanges{Type: addr.Type, Name: addr.Name, Attributes: ignored})
		deeds = append(deeds, "ignore changes to "+strings.Join(ignored, ", "))
	}
	keep := fix.Fix{Kind: fix.KindEdit, Risk: fix.Review, Title: "Keep the change: " + strings.Join(deeds, " and ")}
	if shared {
		keep.Title += " in every instance"
	} else if pass.Workspace != "default" {
		keep.Title += ", for every workspace"
	}
	for _, edit := range edits {
		if strings.HasSuffix(edit.File, ".json") {
			return nil, "tfrepair does not edit JSON files"
		}
		if err := pass.Editable(edit.File); err != nil {
			return nil, err.Error()
		}
		keep.Steps = append(keep.Steps, edit)
	}
	return []fix.Fix{keep}, ""
}

type instanceCounts struct{}

// isShared reports whether other instances may come from the same block. One
// made by `count = var.enabled ? 1 : 0` has its block to itself; one from a
// module outside the root may share it with other roots.
func isShared(pass *detect.Pass, addr addrs.Address) bool {
	block := addr.Block()
	if pass.Config.Shared(block) || strings.HasPrefix(pass.Config.Location(addr).File, "../") || (pass.Targeted || pass.Plan.Failed()) && addr != block {
		return true
	}
	return detect.Memo(pass, instanceCounts{}, func() map[addrs.Address]int {
		counts := map[addrs.Address]int{}
		for _, change := range pass.Plan.Changes {
			counts[change.Address.Block()]++
		}
		return counts
	})[block] > 1
}

// An editList has one edit a file: an override file may hold some of a resource's arguments.
type editList []fix.Edit

func (l *editList) add(file string, change hcledit.Change) {
	i := slices.IndexFunc(*l, func(e fix.Edit) bool { return e.File == file })
	if i < 0 {
		i, *l = len(*l), append(*l, fix.Edit{File: file})
	}
	(*l)[i].Changes = append((*l)[i].Changes, change)
}

// writing returns the change that writes a live value into the block, or nil
// if that would overwrite an expression, reveal a secret, or take a guess at
// which of several nested blocks is meant.
func writing(resource *tfconfig.Resource, addr addrs.Address, live attr.Value, d departure) (file string, change hcledit.Change) {
	body, rest := resource.Body, d.path
	for len(rest) > 2 && rest[1] == "0" && len(body.Blocks[rest[0]]) == 1 && body.Blocks[rest[0]][0].Blocks["content"] == nil {
		body, rest = body.Blocks[rest[0]][0], rest[2:]
	}
	if len(rest) > 2 || len(body.Blocks[rest[0]]) > 0 {
		return "", nil
	}
	path, value, file := d.path, d.live, body.Location.File
	whole, part := body.Arguments[rest[0]], body.Argument(rest...)
	_, isLiteral := part.Literal()
	switch {
	case whole == nil:
		path = d.path[:len(d.path)-len(rest)+1]
		if value = live.Get(path...); slices.ContainsFunc(value.Items(), func(v attr.Value) bool { return v.Kind() == attr.KindObject }) {
			return "", nil // these are blocks
		}
	case len(rest) == 2 && part == whole, part != nil && !isLiteral:
		return "", nil
	default:
		file = whole.Location.File
	}
	switch {
	case value.IsSensitive() || d.live.IsSensitive():
		return "", nil
	case value.IsNull() && part != nil:
		return file, hcledit.RemoveAttribute{Type: addr.Type, Name: addr.Name, Path: path}
	case value.IsNull():
		return "", nil // the configured value is the provider's default
	}
	return file, hcledit.SetAttribute{Type: addr.Type, Name: addr.Name, Path: path, Value: value}
}

// ignoreEntry returns the narrowest entry of ignore_changes that is sure to be
// valid. A key needs brackets, as tags.Name is accepted and does nothing; a
// block may be in a set, which cannot be indexed.
func ignoreEntry(resource *tfconfig.Resource, live attr.Value, path attr.Path) string {
	name := path[0]
	if len(path) > 1 && len(resource.Blocks[name]) == 0 && live.Get(name).Kind() == attr.KindObject {
		return name + "[" + hcledit.Quote(path[1]) + "]"
	}
	return name
}

// lifecycleFile returns the file whose ignore_changes is the one that counts.
func lifecycleFile(resource *tfconfig.Resource) string {
	if list := resource.Argument("lifecycle", "0", "ignore_changes"); list != nil {
		return list.Location.File
	}
	return resource.Location.File
}
