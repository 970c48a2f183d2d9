package hcledit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// realign aligns the equals signs and comments in the group of attributes that an edit touched, as `terraform fmt`
// would. It does so only if they were aligned before the edit.
func realign(before, after string) string {
	old, edited := strings.Split(before, "\n"), strings.Split(after, "\n")
	head, tail := 0, 0 // the numbers of lines before and after the group
	for head < min(len(old), len(edited)) && old[head] == edited[head] {
		head++
	}
	for head+tail < min(len(old), len(edited)) && old[len(old)-1-tail] == edited[len(edited)-1-tail] {
		tail++
	}
	assigns := assignmentLines(before)
	for head > 0 && assigns[head-1] {
		head--
	}
	for tail > 0 && assigns[len(old)-tail] {
		tail--
	}
	if !slices.Equal(old[head:len(old)-tail], aligned(before)[head:len(old)-tail]) {
		return after
	}
	copy(edited[head:], aligned(after)[head:len(edited)-tail])
	return strings.Join(edited, "\n")
}

// aligned formats text line by line, but keeps each line's indentation.
func aligned(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range strings.Split(format(text), "\n") {
		lines[i] = indentOf(lines[i]) + strings.TrimLeft(line, " \t")
	}
	return lines
}

// assignmentLines returns the lines, counted from 0, that have an equals sign or are part of a heredoc. `terraform fmt`
// also aligns across a heredoc.
func assignmentLines(text string) map[int]bool {
	lines := map[int]bool{}
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.Pos{}) // the text has been parsed
	opened := 0
	for _, token := range tokens {
		switch line := token.Range.Start.Line; token.Type {
		case hclsyntax.TokenEqual:
			lines[line] = true
		case hclsyntax.TokenOHeredoc:
			opened = line
		case hclsyntax.TokenCHeredoc:
			for ; opened <= line; opened++ {
				lines[opened] = true
			}
		default:
		}
	}
	return lines
}
