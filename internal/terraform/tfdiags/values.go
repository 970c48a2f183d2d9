package tfdiags

import (
	"encoding/json"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
)

// A Value is the engine's description of one reference in a failed expression.
type Value struct {
	Reference string `json:"traversal"` // such as var.names
	Statement string `json:"statement"` // such as `is "a"`, or "is a list of string, known only after apply"
}

// Values is a list of Value that can be compared with ==. The engine hides only values that are marked sensitive, so
// the list may contain a secret. It therefore prints only its length.
type Values struct{ encoded string }

func valuesOf(values []tfjson.DiagnosticExpressionValue) Values {
	if len(values) == 0 {
		return Values{}
	}
	encoded, _ := json.Marshal(values) // it holds only strings
	return Values{string(encoded)}
}

// Reveal returns the list, unmasked.
func (v Values) Reveal() []Value {
	var values []Value
	_ = json.Unmarshal([]byte(v.encoded), &values) // this fails only for the empty list, which is encoded as ""
	return values
}

// Equal is ==, for callers that compare by reflection.
func (v Values) Equal(other Values) bool { return v == other }

// Format implements fmt.Formatter, so that no verb prints a value.
func (v Values) Format(out fmt.State, _ rune) { fmt.Fprintf(out, "(%d values)", len(v.Reveal())) }
