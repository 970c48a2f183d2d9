package executor

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
)

// A Job is a fix that was chosen for a finding, with the results of its preview and its run. All its text is
// masked.
type Job struct {
	Finding string // the finding's ID
	Fix     fix.Fix
	// Limit is the highest risk that the job may turn out to have.
	Limit fix.Risk

	// The preview fills in these.
	Risk            fix.Risk
	Commands        []string
	Changes         []Change // what the fix does
	NextPlanChanges []Change // the changes that the next plan will gain
	Diffs           []string // a unified diff for each edit
	Notes           []string // why the risk was raised, and what could not be previewed
	Undo            []string // the commands that would reverse it
	Irreversible    []string // the effects that cannot be reversed
	// ReleasesLock is the ID of the lock that the job releases, or "".
	ReleasesLock string
	// Refusal is why the job will not run.
	Refusal error

	// The run fills in these, and puts real paths into Undo.
	Ran       bool
	JournalID string // "" if it stopped before its first write
	Err       error

	masker       *secret.Masker
	tasks        []*task
	inputDigests []string // digests of other data that the preview depends on
	entry        *journal.Entry
	record       *journal.Fix // its part of the entry
}

// Wrote reports whether the run may have changed anything that is still in place.
func (j *Job) Wrote() bool { return j.record != nil && j.record.Wrote() }

// FailedItself reports whether the fix caused Err, and not an interruption or another writer.
func (j *Job) FailedItself() bool {
	_, locked := errors.AsType[runner.LockedError](j.Err)
	return j.Err != nil && j.JournalID != "" && !locked && !j.failedWith(ErrInterrupted, ErrStateChanged, ErrChanged)
}

// WouldFailAgain reports whether the root's files cause Err. An error from a server may be temporary.
func (j *Job) WouldFailAgain() bool {
	return j.FailedItself() &&
		j.failedWith(ErrNotInstallable, ErrAddsDestroy, ErrCancelsReplace, ErrReachesOthers, ErrDiffReturns)
}

func (j *Job) failedWith(reasons ...error) bool {
	return slices.ContainsFunc(reasons, func(reason error) bool { return errors.Is(j.Err, reason) })
}

func (j *Job) live() bool { return j.Refusal == nil && j.Err == nil }

func liveJobs(jobs []*Job) []*Job { return lists.Where(jobs, (*Job).live) }

// applies reports whether the job ends in an apply or a refresh.
func (j *Job) applies() bool {
	return slices.ContainsFunc(j.tasks, is[apply]) || slices.ContainsFunc(j.tasks, is[refresh])
}

func (j *Job) does(addr addrs.Address, action string) {
	j.Changes = append(j.Changes, Change{Subject: addr.String(), Action: action})
}

// note adds a note, unless an earlier speculative plan gave the same one.
func (j *Job) note(text string) {
	text = j.masker.Mask(text)
	if !slices.Contains(j.Notes, text) {
		j.Notes = append(j.Notes, text)
	}
}

// raise raises the job's risk to review if there are any reasons, and adds them as notes.
func (j *Job) raise(reasons ...string) {
	for _, reason := range reasons {
		j.Risk = max(j.Risk, fix.Review)
		j.note(reason)
	}
}

// keepWithinLimit refuses the job if its preview has made it too risky.
func (j *Job) keepWithinLimit() {
	if j.Risk > j.Limit {
		j.stop(RiskError{j.Risk})
	}
}

// stop ends a live job: as a refusal in the preview, and as a failure in the run.
func (j *Job) stop(cause error) {
	if errors.Is(cause, context.Canceled) {
		cause = ErrInterrupted.Errorf("the fix was interrupted; run tfrepair again to finish")
	}
	switch {
	case !j.live():
	case j.Ran:
		j.Err = j.masker.MaskError(cause)
	default:
		j.Refusal = j.masker.MaskError(cause)
	}
}

func stopAll(jobs []*Job, cause error) {
	for _, job := range jobs {
		job.stop(cause)
	}
}
