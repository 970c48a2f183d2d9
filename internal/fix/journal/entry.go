package journal

import (
	"slices"
	"time"

	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
)

// The format versions. Version 2 adds OtherRoots and a step's Root. An entry is written in the lowest version that can
// represent it, so that an older tfrepair can read it whenever that is safe.
const (
	singleRootVersion = 1
	// FormatVersion is the highest version that this build can read.
	FormatVersion = 2
)

// A Status says how far an entry or a step got.
type Status string

// The statuses. If no repair is running, an entry that is still Started was interrupted, and a step that is still
// Started may or may not have taken effect.
const (
	Pending     Status = "pending"
	Started     Status = "started"
	Done        Status = "done"
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
	Undone      Status = "undone"
)

// EngineBackup is the file name of an entry's copy of the backup that the engine made of a local state. Not every entry
// has this file.
const EngineBackup = "earlier.tfstate"

// An Entry records one repair, which is a set of fixes that are undone together. The entry contains no secrets, but the
// files that are saved beside it do.
type Entry struct {
	FormatVersion int       `json:"format_version"`
	ID            string    `json:"id"`
	Time          time.Time `json:"time"`
	Root          string    `json:"root"`
	Backend       string    `json:"backend"`
	Workspace     string    `json:"workspace"`
	Status        Status    `json:"status"`
	// Place is the hash in the name of its journal's directory. Earlier releases did not record it.
	Place string `json:"place,omitempty"`
	// Environment is a hash of the environment variables that selected the state, or "" if none did.
	Environment string `json:"environment,omitempty"`
	// Backup names the saved copy of the state from before the first write.
	Backup string `json:"backup,omitempty"`
	// Undoes is the ID of the entry that this one reverses.
	Undoes string `json:"undoes,omitempty"`
	// OtherRoots lists the additional roots that the repair writes to.
	OtherRoots []OtherRoot `json:"other_roots,omitempty"`
	Fixes      []*Fix      `json:"fixes"`

	journalDir string // the journal directory that the entry was read from, or "" for a new entry
}

// An OtherRoot is an additional root that a repair writes to. It has a separate backup.
type OtherRoot struct {
	Name      string `json:"name"`
	Dir       string `json:"dir"`
	Backend   string `json:"backend"`
	Workspace string `json:"workspace"`
	Backup    string `json:"backup,omitempty"`
	// Place and Environment have the same meaning as in Entry.
	Place       string `json:"place,omitempty"`
	Environment string `json:"environment,omitempty"`
}

// NewOtherRoot records where a root's state is.
func NewOtherRoot(name string, place Place) OtherRoot {
	return OtherRoot{
		Name: name, Dir: place.Root, Backend: place.Backend, Workspace: place.Workspace,
		Place: place.hash(place.BackendID), Environment: place.environment(),
	}
}

// IsAt reports whether place identifies the state that the repair wrote to.
func (o OtherRoot) IsAt(place Place) bool {
	now := NewOtherRoot(o.Name, place)
	now.Backup = o.Backup
	return now == o
}

// BackupOf returns the file name of a root's saved state, or "" if there is none. The name of the entry's main root is
// "".
func (e *Entry) BackupOf(root string) string {
	if root == "" {
		return e.Backup
	}
	for _, other := range e.OtherRoots {
		if other.Name == root {
			return other.Backup
		}
	}
	return ""
}

// A Fix records what was done to repair one finding.
type Fix struct {
	Finding string  `json:"finding"`
	Kind    string  `json:"kind"`
	Risk    string  `json:"risk"`
	Title   string  `json:"title"`
	Basis   string  `json:"basis,omitempty"`
	Error   string  `json:"error,omitempty"`
	Steps   []*Step `json:"steps"`
	// Futility is set if the fix is known to fail again.
	Futility Futility `json:"futility,omitzero"`
}

// Futility says why a fix would fail again, and in which circumstances.
type Futility struct {
	Reason string `json:"reason"`
	// Attempts has one digest for each attempt, computed from the fix and from the root's files and variables.
	Attempts []string `json:"attempts"`
}

// A Step is one write.
type Step struct {
	// Root is the name of one of OtherRoots, or "" for the entry's main root.
	Root     string   `json:"root,omitempty"`
	Commands []string `json:"commands"`
	Status   Status   `json:"status"`
	// Before and After have a digest of each object and file that the step changed, or "" if it did not exist. Undo
	// uses them to detect later changes. In a step that is only Started, After is the expected result.
	Before Digests `json:"before,omitzero"`
	After  Digests `json:"after,omitzero"`
	// Inverse reverses the step. If it is nil, Irreversible says why the step cannot be undone.
	Inverse      *Inverse `json:"inverse,omitempty"`
	Irreversible string   `json:"lasting,omitempty"`
}

// Digests identifies the content of state objects and project files.
type Digests struct {
	Objects map[addrs.Address]string `json:"objects,omitempty"`
	Files   map[string]string        `json:"files,omitempty"`
	// Entries has a more detailed digest of the same objects, for a step that changes more than their attribute values.
	// Earlier releases ignore it and compare only Objects.
	Entries map[addrs.Address]string `json:"entries,omitempty"`
	// State is the digest of the state's content, after a step that replaces the file of a local state.
	State string `json:"state,omitempty"`
}

// An Inverse is a step in the form in which it is stored.
type Inverse struct {
	Action    InverseAction   `json:"action"`
	Addresses []addrs.Address `json:"addresses,omitempty"`

	// For Reinstate. Earlier releases do not restore outputs.
	Outputs []string `json:"outputs,omitempty"`

	// For RevertFile. Saved is "" if the file did not exist.
	File  string `json:"file,omitempty"`
	Saved string `json:"saved,omitempty"`

	// For Remount.
	Provider      addrs.ProviderConfig `json:"provider,omitzero"`
	Namespace     string               `json:"namespace,omitempty"`
	FullNamespace string               `json:"full_namespace,omitempty"`
	From          string               `json:"from,omitempty"`
	To            string               `json:"to,omitempty"`
	Accessor      string               `json:"accessor,omitempty"`

	// For RestoreRevision, with Provider and Saved.
	Server  string         `json:"server,omitempty"`
	Record  kubeapi.Record `json:"record,omitzero"`
	Follows string         `json:"follows,omitempty"`
}

// An InverseAction says what an Inverse does.
type InverseAction string

// The inverse actions.
const (
	Forget     InverseAction = "forget"
	Taint      InverseAction = "taint"
	Move       InverseAction = "move"      // from the first address to the second
	Reinstate  InverseAction = "reinstate" // the addresses, as they are in the backup
	RevertFile InverseAction = "revert-file"
	Remount    InverseAction = "remount"

	RestoreRevision InverseAction = "restore-revision" // of a Helm release
)

// Wrote reports whether any step of the entry may have changed something.
func (e *Entry) Wrote() bool { return slices.ContainsFunc(e.Fixes, (*Fix).Wrote) }

// Wrote reports whether any step of the fix may have changed something.
func (f *Fix) Wrote() bool { return slices.ContainsFunc(f.Steps, (*Step).Wrote) }

// Wrote reports whether the step may have changed something.
func (s *Step) Wrote() bool { return s.Status == Done || s.Status == Started }

// Imported lists the objects that the fix has added to the state of the entry's main root.
func (f *Fix) Imported() (addresses []addrs.Address) {
	for _, step := range f.Steps {
		if step.Wrote() && step.Root == "" && step.Inverse != nil && step.Inverse.Action == Forget {
			addresses = append(addresses, step.Inverse.Addresses...)
		}
	}
	return addresses
}

// Reversible returns the steps of a fix that can be reversed, last step first. The list stops at a step that has no
// inverse, because that step is safe only while the steps before it stay in effect.
func (f *Fix) Reversible() []*Step {
	var steps []*Step
	for _, step := range slices.Backward(f.Steps) {
		if !step.Wrote() {
			continue
		}
		if step.Inverse == nil {
			break
		}
		steps = append(steps, step)
	}
	return steps
}
