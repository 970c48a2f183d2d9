package soak

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// secrets holds the texts that must not be printed, each with the name of its secret.
type secrets map[string]string

// awkward holds what Go, JSON, HCL, HTML, URLs and shells each escape in their own way.
const awkward = `"&\<'% ${é`

// plant returns a new secret. No escaping changes its two ends, so the oracle
// finds it without knowing how it was escaped.
func (s secrets) plant(name string) string {
	sum := sha256.Sum256(fmt.Append(nil, name, len(s)))
	head, tail := fmt.Sprintf("H%x", sum[:5]), fmt.Sprintf("%xT", sum[5:10])
	value := head + awkward + tail
	s[head], s[tail], s[base64.StdEncoding.EncodeToString([]byte(value))] = name, name, name
	return value
}

// leaks looks for the secrets in texts, which are given by where they were found.
func (s secrets) leaks(texts map[string]string) []Harm {
	var harms []Harm
	for _, place := range slices.Sorted(maps.Keys(texts)) {
		for _, mark := range slices.Sorted(maps.Keys(s)) {
			if strings.Contains(texts[place], mark) {
				harms = append(harms, secretPrinted.harm("%s holds the secret of %s", place, s[mark]))
			}
		}
	}
	return slices.Compact(harms)
}
