// Package journal keeps the record of repairs, and the backups taken before
// them, in a private directory outside the project.
package journal

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const entryFile = "entry.json"

// A Journal holds the repairs of one state: one root, backend and workspace.
type Journal struct {
	dir   string
	place Place
}

// A Place identifies a state.
type Place struct {
	Root      string
	Backend   string // its type
	BackendID string // only its hash is kept
	Workspace string
}

// DefaultDir returns the platform's directory for state that is no cache.
func DefaultDir() (string, error) {
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "tfrepair"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("finding a place for the journal: %w; name one with --state-dir", err)
	}
	switch runtime.GOOS {
	case "windows":
		local := cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local"))
		return filepath.Join(local, "tfrepair"), nil
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "tfrepair"), nil
	default:
		return filepath.Join(home, ".local", "state", "tfrepair"), nil
	}
}

// Open returns the journal of a place under stateDir, or under DefaultDir if
// that is "". Nothing is created until something is written.
func Open(stateDir string, place Place) (_ *Journal, err error) {
	if stateDir == "" {
		stateDir, err = DefaultDir()
	} else {
		stateDir, err = filepath.Abs(stateDir)
	}
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", place.Root, place.BackendID, place.Workspace))
	return &Journal{filepath.Join(stateDir, fmt.Sprintf("%s-%x", filepath.Base(place.Root), sum[:8])), place}, nil
}

// ErrBusy means that another process is writing to the same state.
var ErrBusy = errors.New("another tfrepair is repairing this root; wait for it to finish, then run again")

// Place returns whose journal this is.
func (j *Journal) Place() Place { return j.place }

// Lock keeps other tfrepairs on this machine from repairing until release is
// called or the process dies.
func (j *Journal) Lock() (release func(), err error) {
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return nil, unwritable(err)
	}
	lock := flock.New(filepath.Join(j.dir, "lock"))
	if held, err := lock.TryLock(); err != nil {
		return nil, unwritable(err)
	} else if !held {
		return nil, ErrBusy
	}
	return func() { _ = lock.Close() }, nil
}

// Busy reports whether a repair is running.
func (j *Journal) Busy() bool {
	release, err := j.Lock()
	if err == nil {
		release()
	}
	return errors.Is(err, ErrBusy)
}

// NewEntry returns an entry that has an ID and is not saved yet.
func (j *Journal) NewEntry(now time.Time) *Entry {
	suffix := make([]byte, 2)
	_, _ = rand.Read(suffix) // documented never to fail
	return &Entry{
		FormatVersion: singleRootVersion, ID: fmt.Sprintf("%s-%x", now.UTC().Format("20060102-150405"), suffix),
		Time: now.UTC(), Root: j.place.Root, Backend: j.place.Backend, Workspace: j.place.Workspace,
		Status: Started,
	}
}

// Save writes an entry, replacing its earlier form.
func (j *Journal) Save(entry *Entry) error {
	if len(entry.OtherRoots) > 0 {
		entry.FormatVersion = FormatVersion
	}
	data, err := json.MarshalIndent(entry, "", "  ")
	if err != nil {
		return err
	}
	return j.Keep(entry, entryFile, append(data, '\n'))
}

// Keep saves a file beside an entry. After a crash it is whole or absent.
func (j *Journal) Keep(entry *Entry, name string, data []byte) error {
	return unwritable(writeAtomically(j.Path(entry, name), data))
}

// Path returns where a file of an entry is kept.
func (j *Journal) Path(entry *Entry, name string) string {
	return filepath.Join(j.dir, entry.ID, filepath.Base(name))
}

// Entries returns the repairs, newest first. An entry that cannot be read does
// not hide the others: they are returned together with the error.
func (j *Journal) Entries() ([]*Entry, error) {
	dirs, err := os.ReadDir(j.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []*Entry
	for _, dir := range dirs {
		if !dir.IsDir() {
			continue
		}
		if entry, unreadable := j.read(dir.Name()); unreadable == nil {
			entries = append(entries, entry)
		} else if !errors.Is(unreadable, fs.ErrNotExist) { // a run was killed before it wrote anything
			err = errors.Join(err, unreadable)
		}
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return b.Time.Compare(a.Time) })
	return entries, err
}

func (j *Journal) read(id string) (*Entry, error) {
	path := filepath.Join(j.dir, id, entryFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var entry Entry
	err = json.Unmarshal(data, &entry)
	switch {
	case entry.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("%s has format version %d, which needs a newer tfrepair", path, entry.FormatVersion)
	case err != nil || entry.ID != id:
		return nil, fmt.Errorf(
			"%s is damaged; move its directory away, and restore from the backup in it by hand if you need to", path)
	}
	return &entry, nil
}

func unwritable(err error) error {
	if err != nil {
		return fmt.Errorf("the journal cannot be written, and nothing is repaired without it: %w; "+
			"choose another place with --state-dir", err)
	}
	return nil
}

func writeAtomically(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".partial-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	if parent, err := os.Open(dir); err == nil {
		_ = parent.Sync() // makes the rename durable, where the system can
		_ = parent.Close()
	}
	return nil
}
