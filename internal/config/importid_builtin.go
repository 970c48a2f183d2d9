package config

import (
	"embed"
	"io/fs"
	"maps"
	"strconv"
	"strings"
	"sync"
)

// importsDir holds the built-in entries, in the format that docs/adoption.md describes.
//
//go:embed catalogue/imports/*.hcl
var importsDir embed.FS

// An importsFile is one file of the built-in entries.
type importsFile struct {
	source string
	parsed func() *File
}

var importsFiles = sync.OnceValue(func() (files []importsFile) {
	// The files are compiled in, so neither call can fail.
	names, _ := fs.Glob(importsDir, "catalogue/imports/*.hcl")
	for _, name := range names {
		data, _ := importsDir.ReadFile(name)
		source := string(data)
		files = append(files, importsFile{source, builtin(name, source)})
	}
	return files
})

// importsByType holds an ImportID for each type that was asked for. It is zero if no file has the type.
var importsByType sync.Map

// builtinImport parses only a file that names the type. Every check asks for each
// type in the state, and must not pay for the providers that it does not use.
func builtinImport(resourceType string) (ImportID, bool) {
	stored, ok := importsByType.Load(resourceType)
	if !ok {
		stored, _ = importsByType.LoadOrStore(resourceType, findBuiltinImport(resourceType))
	}
	entry, _ := stored.(ImportID)
	return entry, entry.Type != ""
}

func findBuiltinImport(resourceType string) ImportID {
	for _, file := range importsFiles() {
		if !strings.Contains(file.source, strconv.Quote(resourceType)) {
			continue
		}
		if entry, ok := file.parsed().imports[resourceType]; ok {
			return entry
		}
	}
	return ImportID{}
}

// builtinImports parses every file.
func builtinImports() map[string]ImportID {
	all := map[string]ImportID{}
	for _, file := range importsFiles() {
		maps.Copy(all, file.parsed().imports)
	}
	return all
}
