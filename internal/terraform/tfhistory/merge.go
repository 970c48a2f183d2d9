package tfhistory

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// A Conflict has the states in a file that version control could not merge.
type Conflict struct {
	Ours, Theirs *tfstate.State
	// Base is nil unless the markers are in the diff3 style.
	Base *tfstate.State
}

// HasConflictMarkers reports whether a line starts with a conflict marker, which no line of valid JSON does.
func HasConflictMarkers(content []byte) bool {
	return bytes.HasPrefix(content, []byte("<<<<<<<")) || bytes.Contains(content, []byte("\n<<<<<<<"))
}

// ParseConflict splits a file with conflict markers into its states.
func ParseConflict(content []byte) (c Conflict, err error) {
	const shared, ours, base, theirs = 0, 1, 2, 3
	var texts [4][]byte
	in, hunks, bases := shared, 0, 0
	for line := range bytes.Lines(content) {
		switch marker := string(line[:min(len(line), 7)]); {
		case marker == "<<<<<<<" && in == shared:
			in, hunks = ours, hunks+1
		case marker == "|||||||" && in == ours:
			in, bases = base, bases+1
		case marker == "=======" && (in == ours || in == base):
			in = theirs
		case marker == ">>>>>>>" && in == theirs:
			in = shared
		case in == shared:
			for side := ours; side <= theirs; side++ {
				texts[side] = append(texts[side], line...)
			}
		default:
			texts[in] = append(texts[in], line...)
		}
	}
	var oursErr, theirsErr error
	c.Ours, oursErr = tfstate.Parse(texts[ours])
	c.Theirs, theirsErr = tfstate.Parse(texts[theirs])
	switch {
	case oursErr != nil || theirsErr != nil || in != shared:
		return c, errors.New("at least one side of the conflict is not a complete state that tfrepair can read")
	case c.Ours.Lineage != c.Theirs.Lineage:
		return c, fmt.Errorf("the two sides of the conflict are different states, with the lineages %s and %s",
			c.Ours.Lineage, c.Theirs.Lineage)
	case bases == hunks:
		c.Base, _ = tfstate.Parse(texts[base]) // without the base, more entries count as conflicts
	}
	return c, nil
}

// Merge returns one state with the changes of both sides, or the addresses that a person must resolve.
func (c Conflict) Merge() (merged *tfstate.State, conflicts []addrs.Address, err error) {
	// The result's serial must be above both.
	ours, theirs := c.Ours, c.Theirs
	if theirs.Serial > ours.Serial {
		ours, theirs = theirs, ours
	}
	base := cmp.Or(c.Base, &tfstate.State{})
	take, conflicts := Reconcile(base, ours, theirs)
	for _, object := range theirs.Objects {
		// Copying an instance copies all its objects, but Reconcile does not compare deposed objects.
		known := ours.HasAsDeposed(object) || base.HasAsDeposed(object)
		if object.Deposed != "" && !known && Same(ours.Object(object.Address), theirs.Object(object.Address)) {
			conflicts = append(conflicts, object.Address)
		}
	}
	if len(conflicts) > 0 {
		return nil, conflicts, nil
	}
	editor, err := ours.Edit()
	if err != nil {
		return nil, nil, err
	}
	if err := editor.Copy(theirs, take...); err != nil {
		return nil, nil, err
	}
	editor.CopyOutputs(theirs, ReconcileOutputs(base, ours, theirs)...)
	merged, err = editor.State()
	if err != nil {
		return nil, nil, err
	}
	// The file is in version control, where one long line would conflict with every change.
	var indented bytes.Buffer
	if err := json.Indent(&indented, merged.Raw, "", "  "); err != nil {
		return nil, nil, err
	}
	merged, err = tfstate.Parse(append(indented.Bytes(), '\n'))
	return merged, nil, err
}
