package fix

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A Job is a fix that was chosen for a finding, on its way through preview and
// run. All its text is masked.
type Job struct {
	Finding string // the finding's ID
	Fix     Fix
	// Limit is the highest risk that the job may turn out to have.
	Limit Risk

	// The preview fills in these.
	Risk     Risk
	Commands []string
	Changes  []Change // what the fix does
	Exposed  []Change // what the next plan will then want to do
	Diffs    []string // a unified diff for each edit
	Notes    []string // why the risk was raised, and what could not be previewed
	Undo     []string // the commands that would reverse it
	Lasting  []string // what nothing can reverse
	// Refusal is why the job will not run.
	Refusal error

	// The run fills in these, and puts real paths into Undo.
	Ran       bool
	JournalID string // "" if it stopped before its first write
	Err       error

	whatIf   whatIf
	grounds  []string // digests of whatever else the preview rests on
	guarded  *guardedPlan
	forecast *savedPlan
	record   *journal.Fix
}

// A Change is one thing that happens to one object.
type Change struct {
	Subject    string // an address, or a path in Vault
	Action     string
	Attributes []Attribute

	digest string // of the values in clear
}

// An Attribute is one changing value, rendered and masked.
type Attribute struct{ Name, Before, After string }

func (j *Job) does(addr addrs.Address, action string) {
	j.Changes = append(j.Changes, Change{Subject: addr.String(), Action: action})
}

// raise makes the job one to review, for the given reasons.
func (j *Job) raise(reasons ...string) {
	if len(reasons) > 0 {
		j.Risk, j.Notes = max(j.Risk, Review), append(j.Notes, reasons...)
	}
}

// Wrote reports whether the run may have changed anything that is still in place.
func (j *Job) Wrote() bool { return j.record != nil && j.record.Wrote() }

func (j *Job) live() bool { return j.Refusal == nil && j.Err == nil }

var errInterrupted = errors.New("it was interrupted; run tfrepair again to finish")

// stop ends the job: as a refusal in the preview, and as a failure in the run.
func (j *Job) stop(x *Executor, cause error) {
	if errors.Is(cause, context.Canceled) {
		cause = errInterrupted
	}
	if cause = x.Masker.MaskError(cause); j.Ran {
		j.Err = cause
	} else {
		j.Refusal = cause
	}
}

func liveJobs(jobs []*Job) []*Job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j *Job) bool { return !j.live() })
}

func (x *Executor) describe(subject, action string, differences []attr.Difference) Change {
	change := Change{Subject: subject, Action: action}
	hash := sha256.New()
	for _, d := range differences {
		fmt.Fprintf(hash, "%q %s %s\n", d.Path, d.Before.Reveal(), d.After.Reveal())
		change.Attributes = append(change.Attributes,
			Attribute{x.Masker.Mask(d.Path.String()), x.Masker.Mask(d.Before.String()), x.Masker.Mask(d.After.String())})
	}
	change.digest = string(hash.Sum(nil))
	return change
}

// describeAll describes those of a plan's changes that do something.
func (x *Executor) describeAll(changes []*tfplan.Change) []Change {
	var described []Change
	for _, change := range changes {
		if !change.MovedFrom.IsZero() {
			described = append(described, Change{Subject: change.Address.String(), Action: "move from " + change.MovedFrom.String()})
		}
		if !change.Action.Idle() {
			described = append(described, x.describeChange(change))
		}
	}
	return described
}

func (x *Executor) describeChange(change *tfplan.Change) Change {
	var differences []attr.Difference
	if change.Action != tfplan.Delete {
		differences = change.Diff()
	}
	return x.describe(nameOf(change), string(change.Action), differences)
}

func (c Change) same(d Change) bool {
	return c.Subject == d.Subject && c.Action == d.Action && c.digest == d.digest
}

func sameChanges(a, b []Change) bool { return slices.EqualFunc(a, b, Change.same) }
