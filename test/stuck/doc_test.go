// Package stuck_test gets real stacks stuck in the ways that people report most,
// and has the built binary name the cause and repair it. docs/errors.md lists the errors.
package stuck_test
