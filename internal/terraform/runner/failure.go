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

// explain turns a non-zero exit into a CommandError. Terraform writes some errors as text even with -json, so the
// text is parsed if no event reported an error.
func (r *Root) explain(c command, err error, reported tfdiags.Diagnostics, text string) error {
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return err
	}
	errs := reported.Errors()
	if len(errs) == 0 {
		errs = diagnosticsIn(text).Errors()
	}
	if len(errs) == 0 {
		errs = tfdiags.Diagnostics{{Summary: exit.Error(), Detail: abridged(text)}}
	}
	return &tfdiags.CommandError{Command: r.Engine.Command() + " " + c.name(), Diagnostics: errs}
}

func diagnosticsIn(text string) tfdiags.Diagnostics {
	log, _ := runlog.Read(strings.NewReader(text)) // a nil Log is an empty one
	return lists.Map(log.Diagnostics(), tfdiags.Logged)
}

// panicIn returns the output from the start of a provider's panic, or "" if there is no panic.
func panicIn(text string) string {
	if start := strings.Index(text, "panic: "); start >= 0 {
		return text[start:]
	}
	return ""
}

// abridged keeps the start and the end of a long output, because the cause may be in either place.
func abridged(text string) string {
	const kept = 15
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) > 2*kept {
		lines = slices.Concat(lines[:kept], []string{"..."}, lines[len(lines)-kept:])
	}
	return strings.Join(lines, "\n")
}
