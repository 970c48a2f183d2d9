package detect

import (
	"errors"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
)

// The reasons why a BlockEdit is refused.
var (
	ErrNoBlock     = errors.New("the resource block was not found")
	ErrJSONFile    = errors.New("tfrepair does not edit JSON files")
	ErrExpression  = errors.New("the value is an expression")
	ErrSharedBlock = errors.New("other instances or other root modules share the block")
	ErrSensitive   = errors.New("the value is sensitive")
	ErrNotALiteral = errors.New("the value cannot be written as one literal")
)

// A BlockEdit gathers changes to the attributes of one resource block.
type BlockEdit struct {
	Reach EditReach
	// Protects and Replaces are as in fix.Edit.
	Protects, Replaces []addrs.Address

	pass     *Pass
	addr     addrs.Address
	resource *tfconfig.Resource // nil if the instance is not declared
	writes   []fileChange
	ignored  []string
}

// A fileChange is a change with its file. The file is needed because an override file may set
// some of a block's arguments.
type fileChange struct {
	file   string
	change hcledit.Change
}

// EditBlock starts an edit to the block that declares an instance.
func (p *Pass) EditBlock(addr addrs.Address) *BlockEdit {
	return &BlockEdit{Reach: p.EditReach(addr), pass: p, addr: addr, resource: p.Config.Resource(addr)}
}

// Set writes the object's values at the paths as literals. A null value removes its argument.
// Set writes all the values or none. It refuses to overwrite an expression, to reveal a
// secret, or to change the value for another instance.
func (e *BlockEdit) Set(object attr.Value, paths ...attr.Path) error {
	if e.resource == nil {
		return ErrNoBlock
	}
	var writes []fileChange
	for _, path := range paths {
		write, err := e.literal(object, path)
		if err != nil {
			return err
		}
		writes = append(writes, write)
	}
	if e.Reach.Shared() || e.Reach.Repeated {
		return ErrSharedBlock
	}
	e.writes = append(e.writes, writes...)
	return nil
}

func (e *BlockEdit) literal(object attr.Value, path attr.Path) (fileChange, error) {
	body, rest := innermostBlock(e.resource.Body, path)
	if len(rest) > 2 || len(body.Blocks[rest[0]]) > 0 {
		return fileChange{}, ErrNotALiteral // the nested block would have to be guessed
	}
	file := body.Location.File
	whole, part := body.Arguments[rest[0]], body.Argument(rest...)
	_, isLiteral := part.Literal()
	switch {
	case whole == nil:
		// The block does not set this map, so the whole map is written and not only one key.
		path = path[:len(path)-len(rest)+1]
		if slices.ContainsFunc(object.Get(path...).Items(), isObject) {
			return fileChange{}, ErrNotALiteral // these are blocks
		}
	case len(rest) == 2 && part == whole, part != nil && !isLiteral:
		return fileChange{}, ErrExpression
	default:
		file = whole.Location.File
	}
	switch value := object.Get(path...); {
	case value.IsSensitive(), e.pass.quotesSecret(value):
		return fileChange{}, ErrSensitive
	case value.HasUnknown(), value.IsNull() && part == nil: // an unset argument has the provider's default
		return fileChange{}, ErrNotALiteral
	case value.IsNull():
		return fileChange{file, hcledit.RemoveAttribute{Type: e.addr.Type, Name: e.addr.Name, Path: path}}, nil
	default:
		change := hcledit.SetAttribute{Type: e.addr.Type, Name: e.addr.Name, Path: path, Value: value}
		return fileChange{file, change}, nil
	}
}

// quotesSecret reports whether a value that is not marked sensitive contains a known secret,
// such as a password that someone pasted into a description.
func (p *Pass) quotesSecret(value attr.Value) bool {
	type key struct{}
	masker := Memo(p, key{}, func() *secret.Masker {
		masker := &secret.Masker{}
		masker.Learn(p.Secrets)
		return masker
	})
	return slices.ContainsFunc(value.Strings(), masker.Finds)
}

func isObject(v attr.Value) bool { return v.Kind() == attr.KindObject }

// innermostBlock follows a path through the nested blocks that occur once and are not dynamic.
// It returns the last such block and the rest of the path.
func innermostBlock(body *tfconfig.Body, path attr.Path) (*tfconfig.Body, attr.Path) {
	for len(path) > 2 && path[1] == "0" {
		blocks := body.Blocks[path[0]]
		if len(blocks) != 1 || blocks[0].Blocks["content"] != nil {
			break
		}
		body, path = blocks[0], path[2:]
	}
	return body, path
}

// Steps returns one edit for each file, or the reason why a file cannot be edited.
func (e *BlockEdit) Steps() ([]fix.Step, error) {
	if e.resource == nil {
		return nil, ErrNoBlock
	}
	changes := slices.Clip(e.writes)
	if len(e.ignored) > 0 {
		ignore := hcledit.IgnoreChanges{Type: e.addr.Type, Name: e.addr.Name, Attributes: e.ignored}
		changes = append(changes, fileChange{e.lifecycleFile(), ignore})
	}
	var steps []fix.Step
	byFile := lists.GroupBy(changes, func(c fileChange) string { return c.file })
	for i, group := range byFile {
		edit := fix.Edit{File: group[0].file}
		if strings.HasSuffix(edit.File, ".json") {
			return nil, ErrJSONFile
		}
		if err := e.pass.Editable(edit.File); err != nil {
			return nil, err
		}
		edit.Changes = lists.Map(group, func(c fileChange) hcledit.Change { return c.change })
		if i == len(byFile)-1 { // Protects and Replaces are true only after the last file is edited
			edit.Protects, edit.Replaces = e.Protects, e.Replaces
		}
		steps = append(steps, edit)
	}
	return steps, nil
}

// lifecycleFile returns the file that has the effective ignore_changes, which may be an override file.
func (e *BlockEdit) lifecycleFile() string {
	if list := e.resource.Argument("lifecycle", "0", "ignore_changes"); list != nil {
		return list.Location.File
	}
	return e.resource.Location.File
}
