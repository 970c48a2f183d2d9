package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"tfrepair/internal/repair"
	"tfrepair/internal/report"
)

// outputError explains a failure to write the output. A closed pipe, as with head, is not a failure: the exit
// code should still describe the root.
func outputError(err error) error {
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return fmt.Errorf("writing the output: %w", err)
}

func (p *program) publish(r report.Report) error {
	p.progress.pause()
	err := r.Write(p.stdout, p.format,
		report.Options{Style: p.style(), Verbose: p.verbose, Version: p.build.Version, Rules: repair.Rules()})
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" && p.format == report.GitHub {
		// The annotations are already written, so this error should not fail the step.
		if err := appendSummary(path, r, p.verbose); err != nil {
			p.progress.note("the step summary was not written: " + err.Error())
		}
	}
	return outputError(err)
}

func appendSummary(path string, r report.Report, verbose bool) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	used, _ := file.Seek(0, io.SeekEnd) // a pipe has no size
	_, err = file.WriteString(r.Summary(int(used), verbose) + "\n")
	return errors.Join(err, file.Close())
}
