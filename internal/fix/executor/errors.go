package executor

import (
	"errors"
	"fmt"

	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
)

// A Reason says why the executor will not do something. Test for one with errors.Is.
type Reason string //nolint:errname // as with syscall.Errno, it is the constants that are the errors

func (r Reason) Error() string { return string(r) }

// The reasons for which a fix is refused in its preview, or stopped in its run.
const (
	ErrAddsDestroy      Reason = "the next plan would delete or replace something"
	ErrCancelsReplace   Reason = "it would cancel a triggered replacement"
	ErrBreaksPlan       Reason = "the next plan would fail"
	ErrUndeclared       Reason = "its plan does more than the fix declared"
	ErrIneffective      Reason = "its plan does not do what the fix is for"
	ErrImportFails      Reason = "an object cannot be imported"
	ErrNeedsOther       Reason = "it needs another fix first"
	ErrOverlaps         Reason = "another fix of the round changes the same object"
	ErrTakesSeveral     Reason = "an address stands for several objects"
	ErrWouldLose        Reason = "it would lose what the state or the server holds"
	ErrNeedsPlaintext   Reason = "the backup would not be encrypted"
	ErrUnknownRoot      Reason = "it writes to a root that cannot be reached"
	ErrStateChanged     Reason = "someone else has written the state"
	ErrChanged          Reason = "a file or an object has changed"
	ErrNotStored        Reason = "the backend does not hold what was pushed"
	ErrInterrupted      Reason = "it was interrupted"
	ErrNoSuchRepair     Reason = "there is no such repair to undo"
	ErrIrreversible     Reason = "no step of the repair can be reversed"
	ErrBuiltOn          Reason = "something applied since depends on the repair"
	ErrUnreadableRecord Reason = "the journal does not say what a step did"
)

// An Error is a Reason with its particulars.
type Error struct {
	Reason Reason
	// Subject is the address, file, path or root that it is about, if there is one.
	Subject string

	message error
}

func refuse(reason Reason, subject, format string, args ...any) error {
	return &Error{reason, subject, fmt.Errorf(format, args...)}
}

func (e *Error) Error() string   { return e.message.Error() }
func (e *Error) Unwrap() []error { return []error{e.Reason, e.message} }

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
