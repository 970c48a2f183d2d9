package hcledit

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const byteOrderMark = "\ufeff"

// A file is parsed source. The byte offsets in body index text.
type file struct {
	mark    string // the byte-order mark, if the file has one
	text    string
	newline string
	body    *hclsyntax.Body
	// items caches the index of each map. See itemsOf.
	items map[*hclsyntax.ObjectConsExpr]map[string]hclsyntax.ObjectConsItem
}

func parse(src []byte) (*file, error) {
	text, marked := strings.CutPrefix(string(src), byteOrderMark)
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, ErrJSON
	}
	parsed, diags := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		// The detail is left out, because it may quote source code that contains a secret.
		return nil, ErrSyntax.Errorf("syntax error on line %d: %s", diags[0].Subject.Start.Line,
			strings.ToLower(diags[0].Summary))
	}
	f := &file{text: text, newline: "\n", items: map[*hclsyntax.ObjectConsExpr]map[string]hclsyntax.ObjectConsItem{}}
	f.body, _ = parsed.Body.(*hclsyntax.Body) // ParseConfig makes no other kind
	if marked {
		f.mark = byteOrderMark
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		f.newline = "\r\n"
	}
	return f, nil
}

// A splice replaces the bytes from start up to end. The zero splice changes nothing.
type splice struct {
	start, end int
	text       string
}

func insertAt(offset int, text string) splice { return splice{offset, offset, text} }

// spliced applies sorted splices to a text that starts at offset in its file.
func spliced(text string, offset int, splices []splice) string {
	var out strings.Builder
	at := 0
	for _, s := range splices {
		out.WriteString(text[at : s.start-offset])
		out.WriteString(s.text)
		at = s.end - offset
	}
	return out.String() + text[at:]
}

// widened returns a splice with the same effect as s that covers the larger range to.
func (f *file) widened(s splice, to hcl.Range) splice {
	whole := splice{to.Start.Byte, to.End.Byte, f.text[to.Start.Byte:to.End.Byte]}
	if s != (splice{}) {
		whole.text = spliced(whole.text, whole.start, []splice{s})
	}
	return whole
}

// editResource applies the splice that plan makes for one resource block.
func editResource(src []byte, typ, name string, plan func(*file, *hclsyntax.Block) (splice, error)) ([]byte, error) {
	f, err := parse(src)
	if err != nil {
		return nil, err
	}
	block, err := f.resource(typ, name)
	if err != nil {
		return nil, err
	}
	s, err := plan(f, block)
	if err != nil || s == (splice{}) {
		return src, err
	}
	start, end := block.Range().Start.Byte, block.Range().End.Byte
	edited := realign(f.text[start:end], f.text[start:s.start]+s.text+f.text[s.end:end])
	if _, err := parse([]byte(edited)); err != nil {
		return nil, ErrAmbiguous.Errorf("the block's layout is too unusual to edit safely: %w", err)
	}
	return []byte(f.mark + f.text[:start] + edited + f.text[end:]), nil
}

func (f *file) resource(typ, name string) (*hclsyntax.Block, error) {
	for _, block := range f.body.Blocks {
		if block.Type == "resource" && len(block.Labels) == 2 && block.Labels[0] == typ && block.Labels[1] == name {
			return block, nil
		}
	}
	return nil, ErrNoSuchPlace.Errorf("the file has no resource %q %q", typ, name)
}

func (f *file) lineStart(offset int) int { return strings.LastIndexByte(f.text[:offset], '\n') + 1 }

// indentAt returns the indentation of the line that contains offset.
func (f *file) indentAt(offset int) string { return indentOf(f.text[f.lineStart(offset):]) }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// startsLine reports whether only indentation comes before offset on its line.
func (f *file) startsLine(offset int) bool {
	return f.lineStart(offset)+len(f.indentAt(offset)) == offset
}

// nextLine returns the start of the line after offset, if only a comma and comments are in between.
func (f *file) nextLine(offset int) (int, bool) {
	rest := f.text[offset:]
	for {
		rest = strings.TrimLeft(rest, " \t\r,")
		if !strings.HasPrefix(rest, "/*") {
			break
		}
		_, rest, _ = strings.Cut(rest[len("/*"):], "*/")
	}
	line, after, found := strings.Cut(rest, "\n")
	blank := line == "" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
	return len(f.text) - len(after), found && blank
}

// hasCommentAfter reports whether the rest of the line may contain a comment.
func (f *file) hasCommentAfter(offset int) bool {
	line, _, _ := strings.Cut(f.text[offset:], "\n")
	return strings.ContainsAny(line, "#/")
}

// afterComma returns the offset past the comma that follows offset, if one does.
func (f *file) afterComma(offset int) (int, bool) {
	rest, found := strings.CutPrefix(strings.TrimLeft(f.text[offset:], " \t"), ",")
	if !found {
		return offset, false
	}
	return len(f.text) - len(rest), true
}
