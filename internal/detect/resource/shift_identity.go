package resource

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// An identity is the configured values that distinguish a column's instances. Only configured values
// count, because an update in place keeps the ID of the old object at that index.
type identity struct {
	paths []attr.Path
	// isName is set if the values are the object's name, and not its settings.
	isName bool
	// id is the argument that the provider uses as the object's ID, if there is one.
	id string
}

var nameLike = regexp.MustCompile(`(?i)(^|_)(name|path|bucket|identifier|username|email)$`)

func identityOf(pass *detect.Pass, c *column) identity {
	paths := c.ownPaths(pass)
	for _, path := range paths {
		isID := func(change *tfplan.Change) bool {
			id := change.Before().Get("id").Text()
			return id != "" && change.Before().Get(path...).Text() == id
		}
		if len(path) == 1 && len(c.before) > 0 && every(c.before, isID) {
			isScope := func(p attr.Path) bool { return len(p) == 1 && slices.Contains(detect.Scopes, p[0]) }
			return identity{append([]attr.Path{path}, lists.Where(paths, isScope)...), true, path[0]}
		}
	}
	paths = lists.Where(paths, func(path attr.Path) bool {
		return varies(c.before, (*tfplan.Change).Before, path) || varies(c.after, (*tfplan.Change).After, path)
	})
	entry, _ := pass.Project.ImportID(c.first.Type)
	names := lists.Where(paths, func(path attr.Path) bool {
		return nameLike.MatchString(path[len(path)-1]) || len(path) == 1 && entry.Uses(path[0])
	})
	if named := (identity{paths: names, isName: true}); named.tellsApart(c) {
		return named
	}
	return identity{paths: paths, isName: detect.IsLogical(c.first.Type)}
}

func every(changes map[int]*tfplan.Change, holds func(*tfplan.Change) bool) bool {
	for _, change := range changes {
		if !holds(change) {
			return false
		}
	}
	return true
}

func varies(changes map[int]*tfplan.Change, side func(*tfplan.Change) attr.Value, path attr.Path) bool {
	seen := map[string]bool{}
	for _, change := range changes {
		seen[side(change).Get(path...).Canonical()] = true
	}
	return len(seen) > 1
}

// ownPaths lists the known values that the block computes itself. A value that comes from the same index
// of another block moves with that block, and so is no evidence about this block.
func (c *column) ownPaths(pass *detect.Pass) []attr.Path {
	resource := pass.Config.Resource(c.first)
	if resource == nil {
		return nil
	}
	found := map[string]attr.Path{}
	for _, change := range c.after {
		addWorkedOut(found, nil, resource.Body, change.After())
	}
	_, borrowed := c.takesFrom(pass)
	ignored := pass.IgnoredChanges(c.first)
	paths := lists.Map(slices.Sorted(maps.Keys(found)), func(name string) attr.Path { return found[name] })
	return lists.Where(paths, func(path attr.Path) bool {
		isKnown := func(change *tfplan.Change) bool { return !change.After().Get(path...).HasUnknown() }
		return !borrowed[path[0]] && !ignored.CoversPartOf(path) && every(c.after, isKnown)
	})
}

func addWorkedOut(found map[string]attr.Path, at attr.Path, body *tfconfig.Body, planned attr.Value) {
	for _, name := range planned.Keys() {
		path := append(slices.Clip(at), name)
		if _, isLiteral := body.Arguments[name].Literal(); body.Arguments[name] != nil && !isLiteral {
			addLeaves(found, path, planned.Get(name))
		}
		for _, block := range body.Blocks[name] {
			if content := block.Blocks["content"]; block.Iterator != "" && len(content) == 1 {
				block = content[0]
			}
			addWorkedOut(found, path, block, planned.Get(name))
			for i, item := range planned.Get(name).Items() {
				addWorkedOut(found, append(slices.Clip(path), strconv.Itoa(i)), block, item)
			}
		}
	}
}

func addLeaves(found map[string]attr.Path, path attr.Path, value attr.Value) {
	// The keys of a sensitive map are secret too, and a path is shown.
	if value.Kind() != attr.KindObject || value.IsSensitive() {
		found[path.String()] = path
		return
	}
	for _, name := range value.Keys() {
		addLeaves(found, append(slices.Clip(path), name), value.Get(name))
	}
}

// of returns a key that is equal for objects with the same identity. The key is "" if the identity has no
// text: an equal length or size is no reason to give one user the password of another.
func (id identity) of(object attr.Value) string {
	values := lists.Map(id.paths, func(path attr.Path) attr.Value { return object.Get(path...) })
	// A counter in keepers is stored as a string, but raising it is a rotation and not a rename.
	isText := func(text string) bool { return strings.Trim(text, "0123456789") != "" || text != "" && id.id != "" }
	if !slices.ContainsFunc(attr.List(values...).Strings(), isText) {
		return ""
	}
	return strings.Join(lists.Map(values, attr.Value.Canonical), "\n")
}

// describe names an object in a message, with its secrets masked.
func (id identity) describe(object attr.Value) string {
	const most = 2
	return strings.Join(lists.Map(id.paths[:min(most, len(id.paths))], func(path attr.Path) string {
		return path.String() + " " + object.Get(path...).String()
	}), ", ")
}

func (id identity) tellsApart(c *column) bool {
	return len(id.indexes(valuesOf(c.before, (*tfplan.Change).Before))) == len(c.before) &&
		len(id.indexes(valuesOf(c.after, (*tfplan.Change).After))) == len(c.after)
}

func valuesOf(changes map[int]*tfplan.Change, side func(*tfplan.Change) attr.Value) map[int]attr.Value {
	values := make(map[int]attr.Value, len(changes))
	for i, change := range changes {
		values[i] = side(change)
	}
	return values
}

// indexes returns the index of each identity that exactly one object has.
func (id identity) indexes(objects map[int]attr.Value) map[string]int {
	indexes, repeated := map[string]int{}, []string{""}
	for i, object := range objects {
		text := id.of(object)
		if _, seen := indexes[text]; seen {
			repeated = append(repeated, text)
		}
		indexes[text] = i
	}
	for _, text := range repeated {
		delete(indexes, text)
	}
	return indexes
}

// An indexMap maps the old index of an object to its new index.
type indexMap map[int]int

// follow finds the index at which each object is declared now. The map also has the objects that keep their index.
func (id identity) follow(objects map[int]attr.Value, c *column) indexMap {
	declared := valuesOf(c.after, (*tfplan.Change).After)
	found, places := indexMap{}, id.indexes(declared)
	for text, from := range id.indexes(objects) {
		if to, ok := places[text]; ok {
			found[from] = to
		}
	}
	for i, object := range objects {
		if text := id.of(object); text != "" && text == id.of(declared[i]) {
			found[i] = i
		}
	}
	return found
}

// moved lists the old indexes that change, in order.
func (m indexMap) moved() []int {
	return lists.Where(indexesOf(m), func(i int) bool { return m[i] != i })
}

func (m indexMap) of(index int) int {
	if to, ok := m[index]; ok {
		return to
	}
	return index
}
