package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// A question is a read-only command whose answer is a T. It runs through terraform-exec if that library can
// express it, and otherwise as a detached process.
type question[T any] struct {
	command
	// library runs the same command through terraform-exec. It is nil if the library cannot express the command.
	library func(context.Context, *tfexec.Terraform) (T, error)
	// parse reads the standard output of a detached run. It is nil if there is nothing to read.
	parse func(stdout []byte) (T, error)
}

// ask returns the answer to a question. A run that fails gives a CommandError.
func ask[T any](ctx context.Context, r *Root, q question[T]) (T, error) {
	answer, stderr, err := q.put(ctx, r)
	return answer, r.explain(q.command, err, nil, stderr)
}

// put runs the question. It is the only place that chooses between the two ways to run the engine.
func (q question[T]) put(ctx context.Context, r *Root) (answer T, stderr string, err error) {
	if q.library != nil && r.library != nil {
		stderr, err = r.library.run(ctx, q.command, func(tf *tfexec.Terraform) (err error) {
			answer, err = q.library(ctx, tf)
			return err
		})
		return answer, stderr, err
	}
	var captured bytes.Buffer
	var stdout io.Writer = &captured
	if q.output != nil {
		stdout = q.output
	}
	stderr, err = r.runDetached(ctx, q.command, stdout)
	if q.parse != nil && err == nil {
		answer, err = q.parse(captured.Bytes())
	}
	return answer, stderr, err
}

func decode[T any](stdout []byte) (*T, error) {
	var document T
	return &document, json.Unmarshal(stdout, &document)
}

// withStaticVars is Root.withStaticVars for a question. terraform-exec passes variables only to a plan, so a
// question that gets variables runs detached.
func (q question[T]) withStaticVars(r *Root) question[T] {
	if args := r.withStaticVars(q.args...); len(args) > len(q.args) {
		q.args, q.library = args, nil
	}
	return q
}

// isExit reports whether the engine ran, and ended with a failure.
func isExit(err error) bool {
	var exit *exec.ExitError
	return errors.As(err, &exit)
}
