package executor

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

// byFile groups the file edits among the tasks.
func byFile(tasks []*task) [][]*task {
	return lists.GroupBy(lists.Where(tasks, is[fileEdit]), func(k *task) string { return k.effect().file })
}

// rewriteAll makes the edits of one file. It parses the file once for each group of consecutive HCL edits.
func rewriteAll(ctx context.Context, content []byte, edits []*task) (_ []byte, err error) {
	var run edit
	for i, k := range edits {
		if step, ok := k.operation.(edit); ok {
			run.File, run.Changes = step.File, append(run.Changes, step.Changes...)
			if i+1 < len(edits) && is[edit](edits[i+1]) {
				continue
			}
			content, err = run.rewriteUnless(ctx.Err, content)
			run = edit{}
		} else {
			content, err = k.operation.(fileEdit).rewrite(content)
		}
		if err != nil {
			return nil, err
		}
	}
	return content, nil
}

// A fileWrite is the one write of a file that several edits share.
type fileWrite struct {
	*target
	edits    []*task
	original []byte
}

func (t *target) writeFile(ctx context.Context, edits []*task) {
	write := &fileWrite{target: t, edits: edits}
	for _, k := range edits {
		k.write = write
	}
	t.perform(ctx, edits, func() error { return write.run(ctx) })
}

func (w *fileWrite) run(ctx context.Context) (err error) {
	file := w.edits[0].effect().file
	w.original, err = w.files.read(file)
	if err != nil {
		return err
	}
	return w.replace(ctx, file, w.edits)
}

func (w *fileWrite) replace(ctx context.Context, file string, edits []*task) error {
	content, err := rewriteAll(ctx, w.original, edits)
	if err != nil {
		return err
	}
	return w.files.write(file, content)
}

// leaveOut writes the file again with the other edits only.
func (w *fileWrite) leaveOut(ctx context.Context, out *task) error {
	file := out.effect().file
	others := lists.Where(w.edits, func(k *task) bool { return k != out })
	if err := w.replace(ctx, file, others); err != nil {
		return err
	}
	w.edits = others
	for _, k := range others {
		k.record.After.Files[file] = w.files.seen[file]
	}
	return nil
}

type edit struct{ fix.Edit }

// The protected objects count as touched, so that undo notices if an apply has acted on the edit. After such an
// apply, removing the block of an imported resource would delete its object.
func (s edit) effect() effect {
	effect := onFile(s.File)
	effect.objects = s.Protects
	return effect
}

func (s edit) preview(_ context.Context, k *task) error {
	if err := k.target.Snapshot.Editable(s.File); err != nil {
		return err
	}
	document, err := k.target.files.document(s.File)
	if err != nil {
		return err
	}
	excerpts, err := document.Try(s.Changes)
	if err != nil {
		return fmt.Errorf("%s: %w", s.File, err)
	}
	diff, err := unifiedDiff(s.File, excerpts)
	if err != nil {
		return err
	}
	k.job.Diffs = append(k.job.Diffs, k.job.masker.Mask(diff))
	k.protects, k.mayDestroy = s.Protects, s.Replaces
	if len(s.Rehomes) > 0 {
		k.check = func(plan *tfplan.Plan) error { return findsRehomed(k, plan, s.Rehomes) }
	}
	return nil
}

// unifiedDiff has no context lines, since one may contain a secret that is not marked as sensitive.
func unifiedDiff(file string, excerpts []hcledit.Excerpt) (string, error) {
	whole, added := udiff.UnifiedDiff{From: file, To: file}, 0
	for _, excerpt := range excerpts {
		part, err := udiff.ToUnifiedDiff(file, file, excerpt.Before, alignedLines(excerpt.Before, excerpt.After), 0)
		if err != nil {
			return "", err
		}
		for _, hunk := range part.Hunks {
			hunk.FromLine += excerpt.Line
			hunk.ToLine += excerpt.Line + added
			whole.Hunks = append(whole.Hunks, hunk)
		}
		added += strings.Count(excerpt.After, "\n") - strings.Count(excerpt.Before, "\n")
	}
	return formatDiff(whole), nil
}

func (s edit) rewrite(content []byte) ([]byte, error) {
	return s.rewriteUnless(func() error { return nil }, content)
}

func (s edit) rewriteUnless(stop func() error, content []byte) ([]byte, error) {
	content, err := hcledit.ApplyAll(content, s.Changes, stop)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.File, err)
	}
	return content, nil
}

type revertFile struct{ fix.RevertFile }

func (s revertFile) effect() effect { return onFile(s.File) }

func (s revertFile) preview(_ context.Context, k *task) error {
	k.job.note("Any change that the edit of " + s.File + " removed from the plan will be planned again.")
	_, err := s.rewrite(nil)
	return err
}

func (s revertFile) rewrite([]byte) ([]byte, error) {
	if s.Saved == "" {
		return nil, nil
	}
	return os.ReadFile(s.Saved)
}

// archive is a command, not a fileEdit: the file must remain until the earlier steps have used it.
type archive struct{ fix.Archive }

func (s archive) effect() effect { return onFile(s.File) }

func (s archive) preview(_ context.Context, k *task) error {
	_, err := k.target.files.read(s.File)
	return err
}

func (s archive) run(_ context.Context, k *task) error { return k.target.files.write(s.File, nil) }
