package runner

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfdiags"
)

// explain turns a non-zero exit into a CommandError. Terraform writes some
// errors as text even when asked for JSON, so text is the fallback.
func (r *Root) explain(c command, err error, reported tfdiags.Diagnostics, text string) error {
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return err
	}
	errs := reported.Errors()
	if len(errs) == 0 {
		errs = diagnosticsIn(text)
	}
	if len(errs) == 0 {
		errs = tfdiags.Diagnostics{{Summary: exit.Error(), Detail: abridged(text)}}
	}
	return &tfdiags.CommandError{Command: r.Engine.Command() + " " + c.name(), Diagnostics: errs}
}

func diagnosticsIn(text string) tfdiags.Diagnostics {
	log, _ := runlog.Read(strings.NewReader(text)) // a nil Log is an empty one
	return lists.Map(log.Errors(), tfdiags.Logged)
}

// abridged keeps both ends of a long output, since the cause may be at either.
func abridged(text string) string {
	const kept = 15
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) > 2*kept {
		lines = slices.Concat(lines[:kept], []string{"..."}, lines[len(lines)-kept:])
	}
	return strings.Join(lines, "\n")
}
