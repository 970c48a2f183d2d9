package config

import (
	"bytes"
	"fmt"
	"os"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tfrepair/internal/refusal"
)

// The reasons for which a file is not read.
const (
	ErrNotAFile refusal.Reason = "it is not a regular file"
	ErrTooLarge refusal.Reason = "it is larger than the limit"
)

const (
	maxSize = 1 << 20
	// maxDepth keeps HCL's recursive parser from exhausting the stack.
	maxDepth = 64
)

func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading the configuration: %w", err)
	case !info.Mode().IsRegular():
		return nil, ErrNotAFile.Errorf("%s is not a regular file", path)
	case info.Size() > maxSize:
		return nil, ErrTooLarge.Errorf("%s is larger than the limit of %d MiB", path, maxSize>>20)
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	return source, nil
}

// normalize converts the encodings that editors and shells write to UTF-8 with LF line ends.
func normalize(source []byte) ([]byte, error) {
	var unmarked transform.Transformer = transform.Nop
	// The file starts with an ASCII character, so a zero in the first two bytes means UTF-16.
	switch bytes.IndexByte(source, 0) {
	case 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked), source)
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), err
}

func checkDepth(path string, text []byte) hcl.Diagnostics {
	tokens, _ := hclsyntax.LexConfig(text, path, hcl.InitialPos) // the parser repeats its diagnostics
	depth := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
			if depth > maxDepth {
				return problem(token.Range, "brackets are nested deeper than the limit of %d", maxDepth)
			}
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(depth-1, 0)
		default:
		}
	}
	return nil
}
