package journal

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// decoded caches the last content of each entry file and the entry in it, by path. One run lists a journal several
// times, and an entry with hundreds of steps takes far longer to decode than to read. The cache compares content,
// because two quick saves can leave a file with the same size and time.
var decoded sync.Map

type decodedFile struct {
	content []byte
	entry   *Entry
}

// read returns an entry that the caller may change.
func read(journalDir, id string) (*Entry, error) {
	path := filepath.Join(journalDir, id, entryFile)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	cached, _ := decoded.Load(path)
	if last, ok := cached.(decodedFile); ok && bytes.Equal(last.content, content) {
		return last.entry.clone(), nil
	}
	entry := &Entry{journalDir: journalDir}
	err = json.Unmarshal(content, entry)
	switch {
	case entry.FormatVersion > FormatVersion:
		return nil, ErrTooNew.Errorf("%s has format version %d, which needs a newer tfrepair",
			path, entry.FormatVersion)
	case err != nil || entry.ID != id:
		return nil, ErrDamaged.Errorf("%s is damaged; move its directory out of the journal, "+
			"and restore the backup in it by hand if needed", path)
	}
	decoded.Store(path, decodedFile{content, entry})
	return entry.clone(), nil
}

// clone returns a copy that shares no slice, map or pointer with the entry.
func (e *Entry) clone() *Entry {
	entry := *e
	entry.OtherRoots = slices.Clone(e.OtherRoots)
	entry.Fixes = cloneEach(e.Fixes, func(f *Fix) {
		f.Futility.Attempts = slices.Clone(f.Futility.Attempts)
		f.Steps = cloneEach(f.Steps, (*Step).unshare)
	})
	return &entry
}

func (s *Step) unshare() {
	s.Commands, s.Before, s.After = slices.Clone(s.Commands), s.Before.clone(), s.After.clone()
	if s.Inverse != nil {
		s.Inverse = new(*s.Inverse)
		s.Inverse.Addresses, s.Inverse.Outputs = slices.Clone(s.Inverse.Addresses), slices.Clone(s.Inverse.Outputs)
	}
}

func (d Digests) clone() Digests {
	d.Objects, d.Files, d.Entries = maps.Clone(d.Objects), maps.Clone(d.Files), maps.Clone(d.Entries)
	return d
}

// cloneEach copies each item, and calls unshare on the copy.
func cloneEach[T any](items []*T, unshare func(*T)) []*T {
	copies := slices.Clone(items)
	for i, item := range copies {
		if item != nil { // a file that was edited by hand may have a null
			copies[i] = new(*item)
			unshare(copies[i])
		}
	}
	return copies
}
