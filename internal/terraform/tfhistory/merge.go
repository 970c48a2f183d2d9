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

// A Conflict is the states in a file that version control could not merge.
type Conflict struct {
	Ours, Theirs *tfstate.State
	// Base is nil unless the markers are in the diff3 style.
	Base *tfstate.State
}

// HasConflictMarkers reports whether a line opens a conflict. No line of JSON can.
func HasConflictMarkers(content []byte) bool {
	return bytes.HasPrefix(content, []byte("<<<<<<<")) || bytes.Contains(content, []byte("\n<<<<<<<"))
}

// ParseConflict takes a file with conflict markers apart.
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
		return c, errors.New("its two sides are not both whole states that tfrepair can read")
	case c.Ours.Lineage != c.Theirs.Lineage:
		return c, fmt.Errorf("its sides are different states, of the lineages %s and %s",
			c.Ours.Lineage, c.Theirs.Lineage)
	case bases == hunks:
		c.Base, _ = tfstate.Parse(texts[base]) // without it, more entries need a person
	}
	return c, nil
}

// Merge returns one state with the changes of both sides, or the addresses that need a person.
func (c Conflict) Merge() (merged *tfstate.State, conflicts []addrs.Address, err error) {
	// The result's serial must be above both.
	ours, theirs := c.Ours, c.Theirs
	if theirs.Serial > ours.Serial {
		ours, theirs = theirs, ours
	}
	base := cmp.Or(c.Base, &tfstate.State{})
	take, conflicts := Reconcile(base, ours, theirs)
	for _, object := range theirs.Objects {
		// A copy takes all of an instance's objects, and a deposed one is in no comparison.
		known := ours.Deposes(object) || base.Deposes(object)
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
