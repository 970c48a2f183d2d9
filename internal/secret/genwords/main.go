// Genwords lists the words in the string literals of tfrepair's source, which the masker does not mask. Its
// arguments are the source directory and the file to write.
package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/secret"
)

func main() {
	text, err := vocabulary(os.DirFS(os.Args[1]))
	if err == nil {
		err = os.WriteFile(os.Args[2], []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func vocabulary(source fs.FS) (string, error) {
	words := map[string]bool{}
	err := fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, err error) error {
		switch {
		case name == "lab":
			return fs.SkipDir
		case err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return err
		}
		code, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, code, parser.SkipObjectResolution)
		if err == nil {
			addWords(words, file)
		}
		return err
	})
	return strings.Join(slices.Sorted(maps.Keys(words)), "\n") + "\n", err
}

func addWords(words map[string]bool, file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // the parser has accepted it
			for _, word := range secret.Word.FindAllString(strings.ToLower(text), -1) {
				if len(word) >= secret.MinLength {
					words[word] = true
				}
			}
		}
		_, isImport := node.(*ast.ImportSpec)
		return !isImport
	})
}
