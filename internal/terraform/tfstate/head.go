package tfstate

import (
	"encoding/json"
	"regexp"
	"strconv"
)

// A Head is what names a state. The engine writes it at the top, so it usually
// survives damage, and OpenTofu leaves it in clear.
type Head struct {
	Serial  uint64
	Lineage string
}

var (
	serialField  = regexp.MustCompile(`"serial":\s*(\d+)`)
	lineageField = regexp.MustCompile(`"lineage":\s*"([^"]+)"`)
)

// HeadOf finds the head in a state or in its beginning, without parsing it. What it does not find is zero.
func HeadOf(content []byte) (head Head) {
	if match := serialField.FindSubmatch(content); match != nil {
		head.Serial, _ = strconv.ParseUint(string(match[1]), 10, 64) // too large a number is no serial
	}
	if match := lineageField.FindSubmatch(content); match != nil {
		head.Lineage = string(match[1])
	}
	return head
}

// IsWhole reports whether a document is a state that is neither cut short nor
// garbled. It may still be one that Parse cannot read: of a later format, or encrypted.
func IsWhole(content []byte) bool {
	var header struct {
		Version   json.RawMessage `json:"version"`
		Encrypted json.RawMessage `json:"encrypted_data"`
	}
	return json.Unmarshal(content, &header) == nil && (header.Version != nil || header.Encrypted != nil)
}
