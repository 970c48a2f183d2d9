package hcledit

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
)

// Quote returns a one-line HCL string literal that evaluates to s, for any s. Terraform normalises every string to NFC,
// and bytes that are not valid UTF-8 become U+FFFD.
func Quote(s string) string {
	var out strings.Builder
	out.WriteByte('"')
	for i, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case r == '{' && endsInSigil(s[:i]):
			out.WriteString(escapeBrace(s[:i]))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	return out.String() + `"`
}

func endsInSigil(s string) bool { return strings.HasSuffix(s, "$") || strings.HasSuffix(s, "%") }

// escapeBrace returns the escaped form of an opening brace that follows before, which ends in $ or %. The usual escape
// doubles that character, but HCL misreads it after another $ or %.
func escapeBrace(before string) string {
	last := len(before) - 1
	if endsInSigil(before[:last]) {
		return `\u007b`
	}
	return before[last:] + "{"
}

// reference checks that text is a plain reference, such as an address. It rebuilds the text from the parsed reference,
// so that no comment or line break in it is written to a file.
func reference(text string) (string, error) {
	steps, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return "", ErrInvalid.Errorf("%q is not an address: %s", text, strings.ToLower(diags[0].Summary))
	}
	return spell(steps), nil
}

func spell(steps hcl.Traversal) string {
	var out strings.Builder
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			out.WriteString(step.Name)
		case hcl.TraverseAttr:
			out.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			out.WriteString("[" + expression(attr.FromCty(step.Key)) + "]")
		}
	}
	return out.String()
}
