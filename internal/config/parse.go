package config

import (
	"fmt"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// formatVersion changes only if an existing file would come to mean something else.
const formatVersion = 1

// document is the file as written. Each kind of block checks and converts itself.
type document struct {
	Ignores  []ignoreBlock   `hcl:"ignore,block"`
	Roots    []rootBlock     `hcl:"root,block"`
	Tokens   []tokenBlock    `hcl:"token,block"`
	Imports  []importIDBlock `hcl:"import_id,block"`
	Stateful []statefulBlock `hcl:"stateful,block"`
}

// Parse reads source as the configuration file at path.
func Parse(path string, source []byte, ruleIDs []string) (*File, error) {
	text, err := normalize(source)
	if err != nil {
		return nil, fmt.Errorf("decoding %s: %w", path, err)
	}
	doc, diags := decode(path, text)
	if diags.HasErrors() {
		return nil, firstError(path, diags)
	}

	file := &File{
		Path: path, tokens: map[string]Token{}, imports: map[string]ImportID{}, stateful: map[string]Stateful{},
	}
	seen := labels{}
	for _, block := range doc.Ignores {
		rule, more := block.convert(ruleIDs)
		file.ignores = append(file.ignores, rule)
		diags = diags.Extend(more)
	}
	for _, block := range doc.Roots {
		root, more := block.convert(filepath.Dir(path))
		file.Roots = append(file.Roots, root)
		diags = diags.Extend(more).Extend(seen.add("root", block.Name, block.Range))
	}
	for _, block := range doc.Tokens {
		token, more := block.convert()
		file.tokens[block.Type] = token
		diags = diags.Extend(more).Extend(seen.add("token", block.Type, block.Range))
	}
	for _, block := range doc.Imports {
		entry, more := block.convert()
		diags = diags.Extend(more)
		for _, entry.Type = range append([]string{block.Type}, block.Also...) {
			file.imports[entry.Type] = entry
			diags = diags.Extend(seen.add("import_id", entry.Type, block.Range))
		}
	}
	for _, block := range doc.Stateful {
		entry, more := block.convert()
		file.stateful[block.Type] = entry
		diags = diags.Extend(more).Extend(seen.add("stateful", block.Type, block.Range))
	}
	if diags.HasErrors() {
		return nil, firstError(path, diags)
	}
	return file, nil
}

func decode(path string, text []byte) (doc document, diags hcl.Diagnostics) {
	diags = checkDepth(path, text)
	if diags.HasErrors() {
		return doc, diags
	}
	parsed, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if diags.HasErrors() {
		return doc, diags
	}
	// The version is checked first, because a newer format would explain every other error.
	header := struct {
		Version float64   `hcl:"format_version,optional"`
		Range   hcl.Range `hcl:"format_version,attr_range"`
		Rest    hcl.Body  `hcl:",remain"`
	}{Version: formatVersion}
	diags = gohcl.DecodeBody(parsed.Body, nil, &header)
	if diags.HasErrors() {
		return doc, diags
	}
	if header.Version != formatVersion {
		return doc, problem(header.Range,
			"this tfrepair reads format_version %d, not %v; a newer format needs a newer tfrepair",
			formatVersion, header.Version)
	}
	diags = gohcl.DecodeBody(header.Rest, nil, &doc)
	return doc, diags
}

// labels records the line of each labelled block, to refuse a second block with the same label.
type labels map[[2]string]int

func (l labels) add(kind, name string, at hcl.Range) hcl.Diagnostics {
	if name == "" {
		return problem(at, "a %s block needs a name", kind)
	}
	key := [2]string{kind, name}
	if line, ok := l[key]; ok {
		return problem(at, "%s %q is already defined on line %d", kind, name, line)
	}
	l[key] = at.Start.Line
	return nil
}
