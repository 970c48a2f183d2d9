package hcledit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const standardIndent = "  "

// A layout places new text in one resource block, in that block's style.
type layout struct {
	*file
	step string // one level of indentation
}

func (f *file) layoutOf(block *hclsyntax.Block) layout {
	outer := f.indentAt(block.TypeRange.Start.Byte)
	for _, item := range itemRanges(block.Body) {
		if step, ok := strings.CutPrefix(f.indentAt(item.Start.Byte), outer); ok && step != "" {
			return layout{f, step}
		}
	}
	return layout{f, standardIndent}
}

// itemRanges lists a body's attributes and blocks in source order.
func itemRanges(body *hclsyntax.Body) []hcl.Range {
	var items []hcl.Range
	for _, attribute := range body.Attributes {
		items = append(items, attribute.SrcRange)
	}
	for _, block := range body.Blocks {
		items = append(items, block.Range())
	}
	slices.SortFunc(items, func(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte })
	return items
}

// hang re-indents text from the standard layout, for a position on a line with the given indentation.
func (l layout) hang(indent, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		depth := len(indentOf(line)) / len(standardIndent)
		lines[i+1] = indent + strings.Repeat(l.step, depth) + strings.TrimLeft(line, " ")
	}
	return strings.Join(lines, l.newline)
}

// line is like hang, for text that starts and ends a line.
func (l layout) line(indent, text string) string { return indent + l.hang(indent, text) + l.newline }

// addAttribute adds an attribute after the attributes at the start of the block.
func (l layout) addAttribute(block *hclsyntax.Block, text string) splice {
	after := block.OpenBraceRange.End.Byte
	for _, item := range itemRanges(block.Body) {
		if len(block.Body.Blocks) > 0 && item == block.Body.Blocks[0].Range() {
			break
		}
		after = item.End.Byte
	}
	line := l.line(l.innerIndent(block), text)
	if next, ok := l.nextLine(after); ok {
		return insertAt(next, line)
	}
	return l.unfold(block, line)
}

// addBlock adds a nested block at the end of a block, after a blank line.
func (l layout) addBlock(block *hclsyntax.Block, text string) splice {
	lines := l.line(l.innerIndent(block), text)
	closing := block.CloseBraceRange.Start.Byte
	setOff := l.startsLine(closing) && strings.HasSuffix(l.text[:l.lineStart(closing)], "\n"+l.newline)
	if !setOff && len(itemRanges(block.Body)) > 0 {
		lines = l.newline + lines
	}
	if l.startsLine(closing) {
		return insertAt(l.lineStart(closing), lines)
	}
	return l.unfold(block, lines)
}

func (l layout) innerIndent(block *hclsyntax.Block) string {
	return l.indentAt(block.TypeRange.Start.Byte) + l.step
}

// unfold spreads a one-line block over several lines, and adds lines at its end. HCL requires this for a block with
// more than one item.
func (l layout) unfold(block *hclsyntax.Block, lines string) splice {
	start, end := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	inside := strings.TrimRight(l.text[start:end], " \t")
	if _, unfolded := l.nextLine(start); !unfolded && inside != "" {
		inside = l.newline + l.innerIndent(block) + strings.TrimLeft(inside, " \t")
	}
	return splice{start, end, inside + l.newline + lines + l.indentAt(block.TypeRange.Start.Byte)}
}

// addElement adds an element at the end of a list or a map. The new element gets a separate line if the last element
// has one.
func (l layout) addElement(brackets hcl.Range, elements []hcl.Range, text string) splice {
	open := brackets.Start.Byte + 1
	isList := l.text[brackets.Start.Byte] == '['
	if len(elements) == 0 {
		indent := l.indentAt(open)
		next, ownLine := l.nextLine(open)
		switch {
		case ownLine && isList:
			return insertAt(next, l.line(indent+l.step, text+","))
		case ownLine:
			return insertAt(next, l.line(indent+l.step, text))
		case isList:
			return insertAt(open, text)
		}
		return insertAt(open, " "+l.hang(indent, text)+" ")
	}
	last := elements[len(elements)-1]
	end, indent := last.End.Byte, l.indentAt(last.Start.Byte)
	next, ownLine := l.nextLine(end)
	_, comma := l.afterComma(end)
	switch {
	case !ownLine:
		return insertAt(end, ", "+l.hang(indent, text))
	case comma:
		return insertAt(next, l.line(indent, text+","))
	case isList:
		return splice{end, next, "," + l.text[end:next] + l.line(indent, text)}
	}
	return insertAt(next, l.line(indent, text))
}

// remove removes an attribute or an element of a map. A comment on the same line stays.
func (l layout) remove(item hcl.Range) splice {
	start := item.Start.Byte
	end, comma := l.afterComma(item.End.Byte)
	rest := strings.TrimLeft(l.text[end:], " \t")
	if after, bare := strings.CutPrefix(strings.TrimPrefix(rest, "\r"), "\n"); bare && l.startsLine(start) {
		return splice{l.lineStart(start), len(l.text) - len(after), ""}
	}
	if before, last := strings.CutSuffix(strings.TrimRight(l.text[:start], " \t"), ","); last && !comma {
		return splice{len(before), end, ""}
	}
	return splice{start, len(l.text) - len(rest), ""}
}
