package hcledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfrepair/internal/attr"
)

// literal writes a value as `terraform fmt` would lay it out with no indentation.
func literal(v attr.Value) (string, error) {
	switch {
	case v.IsSensitive():
		return "", ErrSensitive
	case v.HasUnknown():
		return "", ErrUnknown
	}
	return format(expression(v)), nil
}

func format(text string) string { return string(hclwrite.Format([]byte(text))) }

func expression(v attr.Value) string {
	switch v.Kind() {
	case attr.KindString:
		return Quote(v.Text())
	case attr.KindNumber, attr.KindBool:
		return v.Text()
	case attr.KindList:
		items := make([]string, v.Len())
		for i, item := range v.Items() {
			items[i] = expression(item)
		}
		if slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, "\n") }) {
			return "[\n" + strings.Join(items, ",\n") + ",\n]"
		}
		return "[" + strings.Join(items, ", ") + "]"
	case attr.KindObject:
		if v.Len() == 0 {
			return "{}"
		}
		var out strings.Builder
		for _, name := range v.Keys() {
			fmt.Fprintf(&out, "%s = %s\n", objectKey(name), expression(v.Get(name)))
		}
		return "{\n" + out.String() + "}"
	default:
		return "null"
	}
}

// objectKey quotes a key unless it is valid without quotes. An unquoted "for" would start a for expression.
func objectKey(name string) string {
	if isIdentifier(name) && name != "for" {
		return name
	}
	return Quote(name)
}

// isIdentifier is stricter than HCL's test, whose scanner skips a leading byte-order mark.
func isIdentifier(name string) bool {
	return hclsyntax.ValidIdentifier(name) && !strings.HasPrefix(name, byteOrderMark)
}

// isLiteral reports whether an expression needs no variable and no function.
func isLiteral(expr hclsyntax.Expression) bool {
	_, diags := expr.Value(nil)
	return !diags.HasErrors() && len(expr.Variables()) == 0
}

// evaluatesTo reports whether a literal already has exactly this value.
func evaluatesTo(expr hclsyntax.Expression, want attr.Value) bool {
	got, _ := expr.Value(nil)
	return got.RawEquals(want.Cty())
}
