package tfdiags

import (
	"encoding/json"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
)

// A Value is what the engine says of one reference in a failed expression.
type Value struct {
	Reference string `json:"traversal"` // such as var.names
	Statement string `json:"statement"` // such as `is "a"`, or "is a list of string, known only after apply"
}

// Values is a list of Value that can be compared with ==. The engine hides only
// what is marked sensitive, so the list may hold a secret, and prints as a count.
type Values struct{ encoded string }

func valuesOf(values []tfjson.DiagnosticExpressionValue) Values {
	if len(values) == 0 {
		return Values{}
	}
	encoded, _ := json.Marshal(values) // it holds only strings
	return Values{string(encoded)}
}

// Reveal returns the list, in clear.
func (v Values) Reveal() []Value {
	var values []Value
	_ = json.Unmarshal([]byte(v.encoded), &values) // only the empty list is no JSON
	return values
}

// Equal is ==, for callers that compare by reflection.
func (v Values) Equal(other Values) bool { return v == other }

// Format implements fmt.Formatter, so that no verb prints a value.
func (v Values) Format(out fmt.State, _ rune) { fmt.Fprintf(out, "(%d values)", len(v.Reveal())) }
