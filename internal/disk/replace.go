package disk

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace replaces a file's content, or fails and leaves the file unchanged. The file keeps its mode, its owner and
// every link to it. A new file gets the mode perm, minus the umask.
func Replace(path string, content []byte, perm fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0) // a rename alone would ignore a read-only mode
	if errors.Is(err, fs.ErrNotExist) {
		return writeBeside(path, content, perm, nil)
	}
	if err != nil {
		return err
	}
	old, err := file.Stat()
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if HasHardLinks(old) {
		return overwrite(path, content, old.Size())
	}
	err = writeBeside(path, content, old.Mode().Perm(), old)
	if errors.Is(err, fs.ErrPermission) { // another user owns the directory or the file
		return overwrite(path, content, old.Size())
	}
	return err
}

// writeBeside writes a temporary file and renames it to path. old is nil if there is no file at path yet.
func writeBeside(path string, content []byte, perm fs.FileMode, old fs.FileInfo) error {
	dir := filepath.Dir(path)
	// Terraform reads no file whose name starts with a dot.
	partial := filepath.Join(dir, ".tfrepair-partial-"+rand.Text())
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if old != nil {
		err = errors.Join(copyOwner(file, old), file.Chmod(perm))
	}
	if err == nil {
		_, err = file.Write(content)
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	if parent, err := os.Open(dir); err == nil {
		_ = parent.Sync() // makes the rename durable, where the system can
		_ = parent.Close()
	}
	return nil
}

// overwrite writes a file in place, for cases where a rename would break its hard links or change its owner. It first
// extends the file with blank lines, so that a full disk stops the write before the old content changes.
func overwrite(path string, content []byte, oldSize int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	size := int64(len(content))
	_, err = file.WriteAt(blankLines(size-oldSize), oldSize)
	if err := errors.Join(err, file.Sync()); err != nil {
		return errors.Join(err, file.Truncate(oldSize), file.Close())
	}
	// One write covers all of the old content, so the file is valid at every moment.
	_, err = file.WriteAt(append(bytes.Clone(content), blankLines(oldSize-size)...), 0)
	if err == nil {
		err = errors.Join(file.Truncate(size), file.Sync())
	}
	return errors.Join(err, file.Close())
}

func blankLines(count int64) []byte { return bytes.Repeat([]byte("\n"), int(max(0, count))) }
