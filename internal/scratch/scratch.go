// Package scratch keeps a run's temporary files. Plans and variable files contain secrets, so they are kept in a
// private directory. The run removes the directory when it exits. If the run is killed, the next run removes it.
package scratch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"github.com/gofrs/flock"

	"tfrepair/internal/refusal"
)

const (
	prefix     = "tfrepair-run-"
	ownerFile  = "owner"  // locked while the run is alive
	rootFile   = "root"   // names the root module that the run works on
	outputFile = "output" // locked while a child process that writes is alive
)

// A Dir is the private temporary directory of one run on one root module.
type Dir struct {
	path  string
	owner *flock.Flock
	names atomic.Int64
}

// New makes a directory for work on the given root module, after removing
// those that killed runs have left behind.
func New(root string) (*Dir, error) {
	sweep()
	var err error
	// Another run's sweep may remove the new directory before this run has locked it.
	for range 5 {
		var dir *Dir
		dir, err = create(root)
		if err == nil {
			return dir, nil
		}
	}
	return nil, fmt.Errorf("creating a temporary directory (set TMPDIR to use another location): %w", err)
}

func create(root string) (*Dir, error) {
	path, err := os.MkdirTemp("", prefix)
	if err != nil {
		return nil, err
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dir := &Dir{path: path, owner: flock.New(filepath.Join(path, ownerFile))}
	err = dir.owner.Lock()
	if err == nil {
		err = os.WriteFile(filepath.Join(path, rootFile), []byte(root), 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	return dir, nil
}

// Path returns a path in the directory that no earlier call returned.
func (d *Dir) Path(name string) string {
	return filepath.Join(d.path, fmt.Sprintf("%d-%s", d.names.Add(1), name))
}

// WriteFile saves data in a new file, and returns the file's path.
func (d *Dir) WriteFile(name string, data []byte) (string, error) {
	path := d.Path(name)
	err := os.WriteFile(path, data, 0o600)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		err = ErrFull.Errorf(
			"the disk of the temporary directory %s is full; free some space, or set TMPDIR to another directory",
			filepath.Dir(d.path))
	}
	return path, err
}

// ErrFull means that the temporary directory has no room.
const ErrFull refusal.Reason = "the temporary directory is full"

// CheckRoom returns ErrFull if not even a small file can be written, and otherwise nil.
func (d *Dir) CheckRoom() error {
	const small = 64 << 10
	// The data is random, because some file systems need no space to store zeros.
	data := make([]byte, small)
	_, _ = rand.Read(data) // documented never to fail
	path, err := d.WriteFile("probe", data)
	_ = os.Remove(path)
	if errors.Is(err, ErrFull) {
		return err
	}
	return nil
}

// Output returns the file for the standard output of a child process that writes. The child inherits a lock on the
// file. A later run uses the lock to detect that the child is still running after tfrepair was killed.
func (d *Dir) Output() (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(d.path, outputFile), os.O_CREATE|os.O_TRUNC|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := lockInheritably(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Close removes the directory.
func (d *Dir) Close() error { return errors.Join(d.owner.Close(), os.RemoveAll(d.path)) }
