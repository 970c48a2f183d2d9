package tfstate

import (
	"encoding/json"
	"regexp"
	"strconv"
)

// A Head identifies a version of a state. The engine writes it at the top of the file, so it usually survives
// damage. OpenTofu does not encrypt it.
type Head struct {
	Serial  uint64
	Lineage string
}

var (
	serialField  = regexp.MustCompile(`"serial":\s*(\d+)`)
	lineageField = regexp.MustCompile(`"lineage":\s*"([^"]+)"`)
)

// HeadOf finds the head in a state, or in the beginning of one, without parsing the state. A field that is not
// found is zero.
func HeadOf(content []byte) (head Head) {
	if match := serialField.FindSubmatch(content); match != nil {
		head.Serial, _ = strconv.ParseUint(string(match[1]), 10, 64) // a number that is too large is not a valid serial
	}
	if match := lineageField.FindSubmatch(content); match != nil {
		head.Lineage = string(match[1])
	}
	return head
}

// IsWhole reports whether a document is a state that is neither truncated nor corrupt. Parse may still be unable
// to read it, because it has a later format or is encrypted.
func IsWhole(content []byte) bool {
	var header struct {
		Version   json.RawMessage `json:"version"`
		Encrypted json.RawMessage `json:"encrypted_data"`
	}
	return json.Unmarshal(content, &header) == nil && (header.Version != nil || header.Encrypted != nil)
}
