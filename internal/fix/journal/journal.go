// Package journal keeps the record of repairs, and the backups taken before
// them, in a private directory outside the project.
package journal

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"tfrepair/internal/disk"
	"tfrepair/internal/refusal"
)

// The reasons for which an entry cannot be read.
const (
	ErrTooNew  refusal.Reason = "the entry needs a newer tfrepair"
	ErrDamaged refusal.Reason = "the entry is damaged"
)

const entryFile = "entry.json"

// A Journal holds the repairs of one state: one root, backend and workspace.
type Journal struct {
	dir   string
	place Place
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
	return &Journal{filepath.Join(stateDir, place.dirName(place.BackendID)), place}, nil
}

// ErrBusy means that another process is writing to the same state.
var ErrBusy = errors.New("another tfrepair is repairing this root; wait for it to finish, then run again")

// Dir returns where the journal is kept.
func (j *Journal) Dir() string { return j.dir }

// Place returns the state that this journal belongs to.
func (j *Journal) Place() Place { return j.place }

// Lock prevents other tfrepair processes on this machine from repairing the state, until release is called or this
// process ends.
func (j *Journal) Lock() (release func(), err error) {
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return nil, unwritable(err)
	}
	var locks []*flock.Flock
	release = func() {
		for _, lock := range locks {
			_ = lock.Close()
		}
	}
	for _, dir := range j.dirs() {
		lock := flock.New(filepath.Join(dir, "lock"))
		locks = append(locks, lock)
		if held, err := lock.TryLock(); !held {
			release()
			return nil, cmp.Or(unwritable(err), ErrBusy)
		}
	}
	return release, nil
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
		Place: j.place.hash(j.place.BackendID), Environment: j.place.environment(), Status: Started,
	}
}

// Save writes an entry, and replaces any earlier version of it.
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

// Keep saves a file beside an entry. After a crash, the file is either complete or absent.
func (j *Journal) Keep(entry *Entry, name string, data []byte) error {
	path := j.Path(entry, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return unwritable(err)
	}
	return unwritable(disk.Replace(path, data, 0o600))
}

// Path returns where a file of an entry is kept.
func (j *Journal) Path(entry *Entry, name string) string {
	return filepath.Join(j.dirOf(entry), filepath.Base(name))
}

func (j *Journal) dirOf(entry *Entry) string {
	return filepath.Join(cmp.Or(entry.journalDir, j.dir), entry.ID)
}

// Entries returns the repairs, newest first. If an entry cannot be read, Entries returns the other entries together
// with the error.
func (j *Journal) Entries() ([]*Entry, error) {
	var entries []*Entry
	var err error
	for _, dir := range j.dirs() {
		found, unreadable := j.entriesIn(dir)
		entries, err = append(entries, found...), errors.Join(err, unreadable)
	}
	return newestFirst(entries), err
}

func newestFirst(entries []*Entry) []*Entry {
	slices.SortFunc(entries, func(a, b *Entry) int { return b.Time.Compare(a.Time) })
	return entries
}

func (j *Journal) entriesIn(journalDir string) ([]*Entry, error) {
	dirs, err := os.ReadDir(journalDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []*Entry
	for _, dir := range dirs {
		if !dir.IsDir() {
			continue
		}
		entry, unreadable := read(journalDir, dir.Name())
		switch {
		case errors.Is(unreadable, fs.ErrNotExist): // a run was killed before it wrote anything
		case unreadable != nil:
			err = errors.Join(err, unreadable)
		case j.SurelyHas(entry) || entry.Environment == "":
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// SurelyHas reports whether an entry certainly belongs to this journal's state. An entry that recorded no environment
// may belong to any state that shares the directory.
func (j *Journal) SurelyHas(entry *Entry) bool { return entry.Environment == j.place.environment() }

func unwritable(err error) error {
	if err != nil {
		return fmt.Errorf("the journal cannot be written, and tfrepair repairs nothing without a journal: %w; "+
			"choose another directory with --state-dir", err)
	}
	return nil
}
