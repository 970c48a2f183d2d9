package executor

import (
	"context"
	"fmt"
	"os"

	"github.com/aymanbagabas/go-udiff"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/hcledit"
)

// byFile groups the file edits among the tasks.
func byFile(tasks []*task) [][]*task {
	return lists.GroupBy(lists.Where(tasks, is[fileEdit]), func(k *task) string { return k.effect().file })
}

// rewriteAll makes the edits of one file. It joins appended blocks, since each
// change parses the file anew.
func rewriteAll(ctx context.Context, content []byte, edits []*task) (_ []byte, err error) {
	var joined []fileEdit
	for _, k := range edits {
		next := k.operation.(fileEdit)
		if last := len(joined) - 1; last >= 0 {
			if both, ok := joinAppends(joined[last], next); ok {
				joined[last] = both
				continue
			}
		}
		joined = append(joined, next)
	}
	for _, step := range joined {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		content, err = step.rewrite(content)
		if err != nil {
			return nil, err
		}
	}
	return content, nil
}

func joinAppends(first, second fileEdit) (both edit, ok bool) {
	var blocks []hcledit.Block
	for _, step := range []fileEdit{first, second} {
		both, ok = step.(edit)
		if !ok || len(both.Changes) != 1 {
			return both, false
		}
		added, ok := both.Changes[0].(hcledit.Append)
		if !ok {
			return both, false
		}
		blocks = append(blocks, added.Blocks...)
	}
	both.Changes = []hcledit.Change{hcledit.Append{Blocks: blocks}}
	return both, true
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

// The protected objects count as touched, so that undo sees when an apply has
// acted on the edit: taking back an import block's resource would then delete it.
func (s edit) effect() effect {
	effect := onFile(s.File)
	effect.objects = s.Protects
	return effect
}

func (s edit) preview(_ context.Context, k *task) error {
	if err := k.target.Snapshot.Editable(s.File); err != nil {
		return err
	}
	before, err := k.target.files.read(s.File)
	if err != nil {
		return err
	}
	after, err := s.rewrite(before)
	if err != nil {
		return err
	}
	// No context lines: one of them may hold a secret that nothing has marked.
	diff, err := udiff.ToUnified(s.File, s.File, string(before), udiff.Lines(string(before), string(after)), 0)
	if err != nil {
		return err
	}
	k.job.Diffs = append(k.job.Diffs, k.job.masker.Mask(diff))
	k.protects, k.mayDestroy = s.Protects, s.Replaces
	return nil
}

func (s edit) rewrite(content []byte) (_ []byte, err error) {
	for _, change := range s.Changes {
		content, err = change.Apply(content)
		if err != nil {
			return nil, fmt.Errorf("%s: cannot %s: %w", s.File, change, err)
		}
	}
	return content, nil
}

type revertFile struct{ fix.RevertFile }

func (s revertFile) effect() effect { return onFile(s.File) }

func (s revertFile) preview(_ context.Context, k *task) error {
	k.job.note("Whatever the change to " + s.File + " kept out of the plan will be back in it.")
	_, err := s.rewrite(nil)
	return err
}

func (s revertFile) rewrite([]byte) ([]byte, error) {
	if s.Saved == "" {
		return nil, nil
	}
	return os.ReadFile(s.Saved)
}

// archive is a command, not a fileEdit: the file must stay until the steps before
// it have made use of it.
type archive struct{ fix.Archive }

func (s archive) effect() effect { return onFile(s.File) }

func (s archive) preview(_ context.Context, k *task) error {
	_, err := k.target.files.read(s.File)
	return err
}

func (s archive) run(_ context.Context, k *task) error { return k.target.files.write(s.File, nil) }
