package tfstate

import (
	"encoding/json"

	"tfrepair/internal/attr"
)

func (s *State) storedOutputs() fields {
	var doc struct{ Outputs fields }
	_ = json.Unmarshal(s.Raw, &doc) // Raw is empty, or Parse has already accepted it
	return doc.Outputs
}

// Outputs returns the value of each output of the root module. None is marked as sensitive.
func (s *State) Outputs() map[string]attr.Value {
	values := map[string]attr.Value{}
	for name, output := range s.storedOutputs() {
		values[name] = attr.OfJSON(output).Get("value")
	}
	return values
}

// OutputDigests identifies the content of each output without revealing it.
func (s *State) OutputDigests() map[string]string {
	digests := map[string]string{}
	for name, output := range s.storedOutputs() {
		digests[name] = digest([]byte(attr.OfJSON(output).Canonical()))
	}
	return digests
}

// CopyOutputs replaces the outputs with their entries in another state. It removes an output that the other state
// lacks.
func (e *Editor) CopyOutputs(from *State, names ...string) {
	if len(names) == 0 {
		return
	}
	var own fields
	if json.Unmarshal(e.doc.fields["outputs"], &own) != nil || own == nil {
		own = fields{}
	}
	source := from.storedOutputs()
	for _, name := range names {
		own.setOrDelete(name, source[name], source[name] != nil)
	}
	e.doc.fields["outputs"] = encode(own)
}

// Continue gives the copy the lineage of another state, unless the copy already has a lineage.
func (e *Editor) Continue(from *State) {
	if e.base.Lineage == "" && from.Lineage != "" {
		e.doc.fields["lineage"] = encode(from.Lineage)
	}
}
