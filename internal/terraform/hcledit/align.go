package hcledit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// realign lines up the equals signs and comments of the run of attributes that
// an edit touched, as `terraform fmt` would, if they were lined up before.
func realign(before, after string) string {
	old, edited := strings.Split(before, "\n"), strings.Split(after, "\n")
	head, tail := 0, 0 // lines that are outside the run, at either end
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

// aligned formats text line by line, but leaves each line its own indentation.
func aligned(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range strings.Split(format(text), "\n") {
		lines[i] = indentOf(lines[i]) + strings.TrimLeft(line, " \t")
	}
	return lines
}

// assignmentLines tells which lines, counted from 0, hold an equals sign or
// carry on from one in a heredoc, across which fmt also aligns.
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
