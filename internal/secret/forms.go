package secret

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
)

// A form is one way in which a secret can be written in a text.
type form struct {
	text string
	// onlyQuoted is set for a part of a secret that is a name, such as a user's.
	onlyQuoted bool
}

// Each of the escapers writes a text as it would appear between quotes in some language or format.
var escapers = []func(string) string{
	func(text string) string { return unquoted(strconv.Quote(text)) }, // Go's %q
	func(text string) string { return unquoted(strconv.QuoteToASCII(text)) },
	func(text string) string { return escapeJSON(text, true) },
	func(text string) string { return escapeJSON(text, false) },
	strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "${", "$${", "%{", "%%{").Replace, // HCL
	strings.NewReplacer("'", `'\''`).Replace,                                                            // a shell
	strings.NewReplacer("'", "''").Replace,                                                              // SQL and YAML
	escapeBytes,
	url.QueryEscape,
	url.PathEscape,
	func(text string) string { return url.User(text).String() },
	html.EscapeString,
	escapeXML,
}

// encodings returns the encoded forms of a secret that a server may quote in an error. An error often quotes a
// JSON body, and the secret is then escaped twice.
func encodings(secret string) []string {
	all := []string{
		base64.RawStdEncoding.EncodeToString([]byte(secret)), base64.RawURLEncoding.EncodeToString([]byte(secret)),
	}
	if url.QueryEscape(secret) == secret {
		return all // most secrets have nothing to escape
	}
	for _, escape := range escapers {
		once := escape(secret)
		all = append(all, once, unquoted(strconv.Quote(once)), escapeJSON(once, true))
	}
	return all
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

func escapeJSON(text string, escapeHTML bool) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(text) // a string always encodes
	return unquoted(strings.TrimSpace(out.String()))
}

// escapeBytes spells each byte outside printable ASCII in hexadecimal, as Go's time package does.
func escapeBytes(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b < ' ' || b >= utf8.RuneSelf:
			fmt.Fprintf(&out, `\x%02x`, b)
		case b == '"' || b == '\\':
			out.WriteString(`\` + string(rune(b)))
		default:
			out.WriteByte(b)
		}
	}
	return out.String()
}

func escapeXML(text string) string {
	var out bytes.Buffer
	_ = xml.EscapeText(&out, []byte(text)) // a write to a buffer cannot fail
	return out.String()
}

// minLineLength is the length of the shortest line of a secret document that is masked by itself. A line such as
// "}" also appears in other text.
const minLineLength = 16

// forms lists the ways in which a message may quote a secret: as it is, encoded,
// rewrapped, or one line or one JSON string of it at a time.
func forms(secret string) []form {
	texts := append(encodings(secret), secret, strings.Join(strings.Fields(secret), " "))
	for line := range strings.Lines(secret) {
		if len(strings.TrimSpace(line)) >= minLineLength {
			texts = append(texts, line)
		}
	}
	all := lists.Map(texts, func(text string) form { return form{text: text} })
	if strings.HasPrefix(secret, "{") {
		doc, _ := attr.Parse([]byte(secret)) // any other text has no fields
		all = append(all, fieldForms(doc)...)
	}
	return all
}

func fieldForms(doc attr.Value) []form {
	var all []form
	for _, name := range doc.Keys() {
		switch field := doc.Get(name); {
		case field.Kind() == attr.KindObject:
			all = append(all, fieldForms(field)...)
		case namingField.MatchString(name) && !slices.ContainsFunc(field.Items(), isNested):
			all = append(all, lists.Map(field.Strings(), func(text string) form { return form{text, true} })...)
		default:
			for _, text := range field.Strings() {
				all = append(all, forms(text)...)
			}
		}
	}
	return all
}

func isNested(item attr.Value) bool { return item.Len() > 0 }
