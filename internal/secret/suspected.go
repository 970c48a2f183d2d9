package secret

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
)

var (
	// credentialText matches text that is a credential whatever its name: a private key, a URL with a password, or
	// a token with a well-known prefix.
	credentialText = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY|://[^/\s:@]*:[^/\s@]+@|` +
		`\b(gh[pousr]_|github_pat_|glpat-|glsa_|glc_|hv[sbr]\.|xox[abeprs]-|` +
		`[sr]k_(live|test)_|AIza|Bearer )[\w-]{16}|` +
		`\bsk-[\w-]{32}|\bA[KS]IA[A-Z0-9]{16}\b|\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.|hooks\.slack\.com/services/`)
	// assignment matches a setting inside a text: a line of a file, a flag, or part of a connection string.
	assignment = regexp.MustCompile(`([\w.-]+)["']?(?:[ \t]*=|:[ \t])[ \t]*["']?([^\s"',;&]+)`)
	// pointerOrSwitch matches values that are not credentials even if their name suggests one: on/off settings,
	// and references to a secret that is stored elsewhere.
	pointerOrSwitch = regexp.MustCompile(`(?i)^(true|false|yes|no|on|off|none|(en|dis)abled|required|optional)$|` +
		`^(arn:|projects/|\$[({])`)
	shortName = regexp.MustCompile(`(?i)(^|_)(pass|passwd|pwd|secret_key_base)$`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	separator = strings.NewReplacer("-", "_", ".", "_", "/", "_")
)

// ConcealSuspected marks the strings that look like credentials by their names or by their form, although no
// provider has called them sensitive. When in doubt, it marks the string.
func ConcealSuspected(value attr.Value) attr.Value { return concealUnder("", value) }

func concealUnder(name string, value attr.Value) attr.Value {
	switch {
	case value.IsWhollySensitive():
	case value.Kind() == attr.KindString && isSuspect(name, value.Text()):
		return value.AsSensitive()
	case value.Kind() == attr.KindList:
		items, under := value.Items(), name
		for i, item := range items {
			items[i], under = concealUnder(under, item), name
			if strings.HasPrefix(item.Text(), "-") { // a flag names the item after it
				under = item.Text()
			}
		}
		return attr.List(items...)
	case value.Kind() == attr.KindObject:
		fields := make(map[string]attr.Value, value.Len())
		for _, key := range value.Keys() {
			under := key
			if key == "value" { // as in an env block, or in a tag
				under = value.Get("name").Text() + value.Get("key").Text()
			}
			fields[key] = concealUnder(under, value.Get(key))
		}
		return attr.Object(fields)
	}
	return value
}

func isSuspect(name, text string) bool {
	if isCredential(name, text) || credentialText.MatchString(text) {
		return true
	}
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		if document, err := attr.Parse([]byte(trimmed)); err == nil {
			return ConcealSuspected(document).IsSensitive()
		}
	}
	return slices.ContainsFunc(assignment.FindAllStringSubmatch(text, -1), func(setting []string) bool {
		return len(setting[2]) >= MinLength && isCredential(setting[1], setting[2])
	})
}

// isCredential accepts a name in any style: DB_PASSWORD, dbPassword or x-api-key.
func isCredential(name, text string) bool {
	if name == "" || text == "" {
		return false
	}
	name = separator.Replace(wordStart.ReplaceAllString(name, "${1}_$2"))
	isKubernetesKey := strings.HasSuffix(name, "topology_key")
	return (IsCredentialName(name) && !isKubernetesKey || shortName.MatchString(name)) &&
		!pointerOrSwitch.MatchString(text)
}
