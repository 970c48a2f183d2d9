package secret

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

// escapers each give a text as it stands between the quotes of some language.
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

// encodings returns the forms in which a secret travels to a server and comes
// back in an error. An error often quotes a JSON body, which escapes it twice.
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
	_ = xml.EscapeText(&out, []byte(text)) // a buffer takes every write
	return out.String()
}
