package soak

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// secrets maps each text that must not be printed to the name of the secret that it belongs to.
type secrets map[string]string

// awkward has characters that Go, JSON, HCL, HTML, URLs and shells escape in different ways.
const awkward = `"&\<'% ${é`

// plant returns a new secret. Its start and its end never need escaping, so the oracle
// can find the secret however it was escaped.
func (s secrets) plant(name string) string {
	sum := sha256.Sum256(fmt.Append(nil, name, len(s)))
	head, tail := fmt.Sprintf("H%x", sum[:5]), fmt.Sprintf("%xT", sum[5:10])
	value := head + awkward + tail
	s[head], s[tail], s[base64.StdEncoding.EncodeToString([]byte(value))] = name, name, name
	return value
}

// leaks searches the texts for the secrets. The key of each text says where the text comes from.
func (s secrets) leaks(texts map[string]string) []Harm {
	var harms []Harm
	for _, place := range slices.Sorted(maps.Keys(texts)) {
		for _, mark := range slices.Sorted(maps.Keys(s)) {
			if strings.Contains(texts[place], mark) {
				harms = append(harms, secretPrinted.harm("%s contains the secret of %s", place, s[mark]))
			}
		}
	}
	return slices.Compact(harms)
}
