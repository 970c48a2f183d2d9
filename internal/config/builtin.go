package config

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// catalogueFiles holds the built-in entries. They have the same format as the user's file.
//
//go:embed catalogue/tokens.hcl catalogue/imports/*.hcl catalogue/stateful/*.hcl
var catalogueFiles embed.FS

var (
	builtinTokens   = newCatalogue("catalogue/tokens.hcl", func(f *File) map[string]Token { return f.tokens })
	builtinImports  = newCatalogue("catalogue/imports/*", func(f *File) map[string]ImportID { return f.imports })
	builtinStateful = newCatalogue("catalogue/stateful/*", func(f *File) map[string]Stateful { return f.stateful })
)

// A catalogue is the built-in entries of one kind, by resource type. Every check asks for each type in the
// state, so a catalogue parses a file only when a type that the file names is asked for.
type catalogue[T any] struct {
	files  func() []catalogueFile[T]
	byType sync.Map // of *T, which is nil if no file has the type
}

type catalogueFile[T any] struct {
	source  string
	entries func() map[string]T
}

func newCatalogue[T any](pattern string, entriesOf func(*File) map[string]T) *catalogue[T] {
	return &catalogue[T]{files: sync.OnceValue(func() (files []catalogueFile[T]) {
		// The files are compiled in and tested, so they can always be read and parsed.
		names, _ := fs.Glob(catalogueFiles, pattern)
		for _, name := range names {
			source, _ := catalogueFiles.ReadFile(name)
			files = append(files, catalogueFile[T]{string(source), sync.OnceValue(func() map[string]T {
				file, err := Parse(name, source, nil)
				if err != nil {
					panic(err)
				}
				return entriesOf(file)
			})})
		}
		return files
	})}
}

// entry returns the user's entry for a resource type, or else the built-in entry.
func (c *catalogue[T]) entry(users map[string]T, resourceType string) (entry T, ok bool) {
	if entry, ok = users[resourceType]; ok {
		return entry, true
	}
	stored, ok := c.byType.Load(resourceType)
	if !ok {
		stored, _ = c.byType.LoadOrStore(resourceType, c.find(resourceType))
	}
	if found, _ := stored.(*T); found != nil {
		return *found, true
	}
	return entry, false
}

func (c *catalogue[T]) find(resourceType string) *T {
	for _, file := range c.files() {
		if !strings.Contains(file.source, strconv.Quote(resourceType)) {
			continue
		}
		if entry, ok := file.entries()[resourceType]; ok {
			return &entry
		}
	}
	return nil
}

// all lists the entries in order of type. A user's entry replaces the built-in entry of the same type.
func (c *catalogue[T]) all(users map[string]T) []T {
	byType := map[string]T{}
	for _, file := range c.files() {
		maps.Copy(byType, file.entries())
	}
	maps.Copy(byType, users)
	entries := make([]T, 0, len(byType))
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		entries = append(entries, byType[name])
	}
	return entries
}
