package backend

import (
	"regexp"
	"slices"
	"strings"
)

var (
	urlScheme = regexp.MustCompile(`^\w+://`)
	// keywordPair is one setting of a connection string that is not a URL. Its value
	// may be quoted, and a backslash escapes the next character.
	keywordPair  = regexp.MustCompile(`(?s)[^\s=]+\s*=\s*('(\\.|[^'\\])*'|(\\.|\S)*)`)
	passwordPair = regexp.MustCompile(`^(ssl)?password\s*=`)
)

// withoutPassword takes the password settings out of a URL's query, or out of a
// connection string of keywords. It returns any other text as it is.
func withoutPassword(connection string) string {
	if !urlScheme.MatchString(connection) {
		pairs := keywordPair.FindAllString(connection, -1)
		if pairs == nil {
			return connection
		}
		return strings.Join(slices.DeleteFunc(pairs, passwordPair.MatchString), " ")
	}
	address, query, _ := strings.Cut(connection, "?")
	pairs := slices.DeleteFunc(strings.Split(query, "&"), passwordPair.MatchString)
	if rest := strings.Join(pairs, "&"); rest != "" {
		return address + "?" + rest
	}
	return address
}
