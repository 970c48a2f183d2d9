// Package refusal gives errors a reason that programs and tests can check, so that no code depends on the wording of a
// message.
package refusal

import "fmt"

// A Reason says why something will not be done. Test for one with errors.Is.
type Reason string //nolint:errname // as with syscall.Errno, it is the constants that are the errors

func (r Reason) Error() string { return string(r) }

// Errorf returns an error with this reason and the formatted message.
func (r Reason) Errorf(format string, args ...any) error { return r.About("", format, args...) }

// About is Errorf for a refusal that has a subject.
func (r Reason) About(subject, format string, args ...any) error {
	return &Error{r, subject, fmt.Errorf(format, args...)}
}

// An Error is a Reason with a subject and a detailed message.
type Error struct {
	Reason Reason
	// Subject is the address, file, path or root that the error is about, or "".
	Subject string

	message error
}

func (e *Error) Error() string   { return e.message.Error() }
func (e *Error) Unwrap() []error { return []error{e.Reason, e.message} }
