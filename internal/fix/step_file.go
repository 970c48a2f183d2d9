package fix

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
)

// Edit changes one configuration file, or creates it.
type Edit struct {
	File    string // relative to the root module, as in a Location
	Changes []hcledit.Change
	// Protects lists the objects that the edit exists to save. It is refused if
	// the next plan would destroy one of them all the same.
	Protects []addrs.Address
	// Replaces lists the objects that the edit is meant to have replaced. It is
	// refused if it adds any other delete or replacement to the next plan.
	Replaces []addrs.Address
}

// Commands implements Step.
func (s Edit) Commands(terraform.Engine) []string {
	commands := make([]string, len(s.Changes))
	for i, change := range s.Changes {
		commands[i] = byHand("edit %s: %s", s.File, change)
	}
	return commands
}

// The protected objects count as touched, so that undo sees when an apply has
// acted on the edit: taking back an import block's resource would then delete it.
func (s Edit) effect() effect {
	effect := onFile(s.File)
	effect.objects = s.Protects
	return effect
}

func (s Edit) preview(_ context.Context, x *Executor, job *Job) error {
	if err := x.Snapshot.Editable(s.File); err != nil {
		return err
	}
	before, err := x.files.read(s.File)
	if err != nil {
		return err
	}
	after, err := s.apply(before)
	if err != nil {
		return err
	}
	// No context lines: one of them may hold a secret that nothing has marked.
	diff, err := udiff.ToUnified(s.File, s.File, string(before), udiff.Lines(string(before), string(after)), 0)
	if err != nil {
		return err
	}
	job.Diffs = append(job.Diffs, x.Masker.Mask(diff))
	job.whatIf.edits = append(job.whatIf.edits, s)
	job.whatIf.protected = append(job.whatIf.protected, s.Protects...)
	job.whatIf.replaced = append(job.whatIf.replaced, s.Replaces...)
	return nil
}

func (s Edit) run(_ context.Context, x *Executor, _ *Job) error {
	content, err := x.files.read(s.File)
	if err == nil {
		content, err = s.apply(content)
	}
	if err != nil {
		return err
	}
	return x.files.write(s.File, content)
}

func (s Edit) apply(content []byte) (_ []byte, err error) {
	for _, change := range s.Changes {
		if content, err = change.Apply(content); err != nil {
			return nil, fmt.Errorf("%s: cannot %s: %w", s.File, change, err)
		}
	}
	return content, nil
}

// merge also joins appended blocks, since each change parses the file anew.
func (s Edit) merge(other Step) (Step, bool) {
	next, ok := other.(Edit)
	if !ok || next.File != s.File {
		return nil, false
	}
	both := Edit{File: s.File}
	for _, change := range slices.Concat(s.Changes, next.Changes) {
		if added, ok := change.(hcledit.Append); ok && len(both.Changes) > 0 {
			if last, ok := both.Changes[len(both.Changes)-1].(hcledit.Append); ok {
				both.Changes[len(both.Changes)-1] = hcledit.Append{Blocks: slices.Concat(last.Blocks, added.Blocks)}
				continue
			}
		}
		both.Changes = append(both.Changes, change)
	}
	return both, true
}

// Archive moves a file out of the project and into the journal.
type Archive struct {
	File string // relative to the root module
}

// Commands implements Step.
func (s Archive) Commands(terraform.Engine) []string {
	return []string{byHand("move %s out of the project", s.File)}
}

func (s Archive) effect() effect { return onFile(s.File) }

func (s Archive) preview(_ context.Context, x *Executor, _ *Job) error {
	_, err := x.files.read(s.File)
	return err
}

func (s Archive) run(_ context.Context, x *Executor, _ *Job) error { return x.files.write(s.File, nil) }

// revertFile gives a file the content that the journal saved.
type revertFile struct {
	File  string
	Saved string // "" if there was no file
}

func (s revertFile) Commands(terraform.Engine) []string {
	if s.Saved == "" {
		return []string{Shell("rm", "--", s.File)}
	}
	return []string{Shell("cp", "--", s.Saved, s.File)}
}

func (s revertFile) effect() effect { return onFile(s.File) }

func (s revertFile) preview(_ context.Context, _ *Executor, job *Job) error {
	job.Notes = append(job.Notes, "Whatever the change to "+s.File+" kept out of the plan will be back in it.")
	_, err := s.content()
	return err
}

func (s revertFile) run(_ context.Context, x *Executor, _ *Job) error {
	content, err := s.content()
	if err != nil {
		return err
	}
	return x.files.write(s.File, content)
}

func (s revertFile) content() ([]byte, error) {
	if s.Saved == "" {
		return nil, nil
	}
	return os.ReadFile(s.Saved)
}

func onFile(file string) effect {
	return effect{file: file, inverse: &journal.Inverse{Action: journal.RevertFile, File: file}}
}
