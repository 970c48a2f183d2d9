// Package hcledit edits Terraform files. Each edit is a value that can be shown, compared and applied later. An edit
// replaces as few bytes as possible, so it preserves comments, layout, line endings and a byte-order mark. Package
// hclwrite would reformat the whole file.
package hcledit

import (
	"errors"

	"tfrepair/internal/refusal"
)

// The reasons why a change cannot be applied to a file.
const (
	ErrSyntax      refusal.Reason = "the file has a syntax error"
	ErrNoSuchPlace refusal.Reason = "the file has no such block or argument"
	ErrAmbiguous   refusal.Reason = "the change matches more than one part of the file"
	ErrConflict    refusal.Reason = "the file already has a different block"
	ErrInvalid     refusal.Reason = "the change is not valid"
)

// A Change is one edit to one file.
type Change interface {
	// Apply returns the edited file and leaves src as it is. Applying a change
	// to its own result changes nothing.
	Apply(src []byte) ([]byte, error)
	// String is a short imperative phrase that contains no secret.
	String() string
}

// The reasons for a refusal that callers can act on.
var (
	// ErrJSON means that the file is a .tf.json file, which is usually
	// generated and has no layout to keep.
	ErrJSON = errors.New("the file is in JSON syntax, which tfrepair does not edit: " +
		"make the change in the tool that generates the file")
	// ErrNotLiteral means that the edit would overwrite a reference or a function call, and so remove a dependency that
	// the author intended.
	ErrNotLiteral = errors.New("the value is computed by an expression, not written as a literal")
	// ErrSensitive means that the edit would put a secret in a source file.
	ErrSensitive = errors.New("the value is sensitive and must not be written to a file")
	// ErrUnknown means that the value is known only after apply.
	ErrUnknown = errors.New("the value is known only after apply")
)
