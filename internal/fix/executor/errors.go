package executor

import (
	"errors"

	"tfrepair/internal/fix"
	"tfrepair/internal/refusal"
	"tfrepair/internal/service/vaultapi"
)

// The reasons for which a fix is refused in its preview, or stopped in its run.
const (
	ErrAddsDestroy      refusal.Reason = "the next plan would delete or replace something"
	ErrCancelsReplace   refusal.Reason = "the fix would cancel a triggered replacement"
	ErrReachesOthers    refusal.Reason = "the fix would change another environment"
	ErrChangesMore      refusal.Reason = "the fix would also change something else"
	ErrBreaksPlan       refusal.Reason = "the next plan would fail"
	ErrUndeclared       refusal.Reason = "the plan does more than the fix declared"
	ErrIneffective      refusal.Reason = "the plan does not make the change that the fix needs"
	ErrDiffReturns      refusal.Reason = "the diff comes back, or moves to another resource"
	ErrImportFails      refusal.Reason = "an object cannot be imported"
	ErrNeedsOther       refusal.Reason = "another fix must run first"
	ErrOverlaps         refusal.Reason = "another fix of the round changes the same object"
	ErrTakesSeveral     refusal.Reason = "an address refers to several objects"
	ErrWouldLose        refusal.Reason = "the fix would lose data from the state or the server"
	ErrNeedsPlaintext   refusal.Reason = "the backup would not be encrypted"
	ErrUntrusted        refusal.Reason = "a package does not match the checksums in the lock file"
	ErrNotInstallable   refusal.Reason = "init cannot install what the files ask for"
	ErrUnknownRoot      refusal.Reason = "the fix writes to a root that cannot be reached"
	ErrStateChanged     refusal.Reason = "someone else has written the state"
	ErrChanged          refusal.Reason = "a file or an object has changed"
	ErrNotStored        refusal.Reason = "the backend did not store the pushed state"
	ErrInterrupted      refusal.Reason = "it was interrupted"
	ErrNoSuchRepair     refusal.Reason = "there is no such repair to undo"
	ErrIrreversible     refusal.Reason = "no step of the repair can be reversed"
	ErrBuiltOn          refusal.Reason = "a later apply depends on the repair"
	ErrUnreadableRecord refusal.Reason = "the journal does not say what a step did"
)

// A RiskError is the refusal of a job that is riskier than was allowed.
type RiskError struct{ Risk fix.Risk }

func (e RiskError) Error() string { return "it needs --allow " + e.Risk.String() }

// An untouchedError is the failure of a step that is known to have changed nothing.
type untouchedError struct{ error }

func (u untouchedError) Unwrap() error { return u.error }

// changedNothing reports whether a failed remote write is known to have had no
// effect. A dropped connection or a 500 does not show that.
func changedNothing(err error) bool {
	_, untouched := errors.AsType[untouchedError](err)
	answer, answered := errors.AsType[*vaultapi.Error](err)
	return untouched || answered && answer.Status/100 == 4
}
