// Package refusal gives errors a reason that programs and tests can ask for, so
// that nothing depends on the wording that people read.
package refusal

import "fmt"

// A Reason says why something will not be done. Test for one with errors.Is.
type Reason string //nolint:errname // as with syscall.Errno, it is the constants that are the errors

func (r Reason) Error() string { return string(r) }

// Errorf returns an error with this reason, and with a message of its own.
func (r Reason) Errorf(format string, args ...any) error { return r.About("", format, args...) }

// About is Errorf for a refusal that has a subject.
func (r Reason) About(subject, format string, args ...any) error {
	return &Error{r, subject, fmt.Errorf(format, args...)}
}

// An Error is a Reason with its particulars.
type Error struct {
	Reason Reason
	// Subject is the address, file, path or root that it is about, if there is one.
	Subject string

	message error
}

func (e *Error) Error() string   { return e.message.Error() }
func (e *Error) Unwrap() []error { return []error{e.Reason, e.message} }
