// Package tfhistory searches the earlier versions of a state, and compares and
// merges them. A version is read only when it is needed, and is kept only in memory.
package tfhistory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"tfrepair/internal/backend"
	"tfrepair/internal/progress"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform/tfstate"
)

// The reasons for which a version is not read.
const (
	ErrNoSuchVersion refusal.Reason = "there is no such version"
	ErrDamaged       refusal.Reason = "the version is not a complete state"
	ErrBound         refusal.Reason = "the search has reached its limit"
)

// A Source is where a state's earlier versions are stored.
type Source struct {
	Store backend.History
	// Current is the state that the engine has just read, or nil if the read failed.
	Current *tfstate.State
	// Copies, which may be nil, lists additional versions that are stored on this machine.
	Copies func() []Copy
	// Decrypt, which may be nil, reads a version that OpenTofu has encrypted.
	Decrypt func(context.Context, []byte) (*tfstate.State, error)
	// Seen, which may be nil, is given each version that is read, so that its secrets can be masked.
	Seen func(*tfstate.State)
}

// A Copy is a version in a file.
type Copy struct {
	backend.Version
	Path string
}

// A Timeline is a state's versions, newest first. The first is the current version, which is a Deletion if no state is
// stored now. A Timeline is not safe for concurrent use.
type Timeline struct {
	Versions []backend.Version

	source  Source
	places  map[string]int // the index of each ID, including versions that equal their predecessor
	files   map[string]string
	reads   map[int]read
	allowed int // how many more calls to the backend are allowed
	locks   pastLocks
}

type read struct {
	state *tfstate.State
	err   error
}

// PageSize is how many versions one call lists.
const PageSize = 1000

// maxCalls limits the calls to the backend for one search, including the calls that list versions. Two more calls check
// whether the state exists and whether it is soft-deleted, which makes 40 in total. Pages beyond the first 5,000
// versions are not counted, so that a longer history can still be searched.
const maxCalls, maxCountedPages = 38, 6

// Open lists approximately the newest limit versions, or all versions if limit is 0.
func Open(ctx context.Context, source Source, limit int) (*Timeline, error) {
	versions, err := source.Store.Versions(ctx, limit)
	if err != nil {
		return nil, err
	}
	t := &Timeline{
		source: source, places: map[string]int{}, files: map[string]string{}, reads: map[int]read{},
		allowed: maxCalls - min(len(versions)/PageSize+1, maxCountedPages),
	}
	if len(versions) == 0 || !versions[0].Current {
		versions = slices.Insert(versions, 0, backend.Version{Current: true, Deletion: true})
	}
	if source.Copies != nil {
		for _, kept := range source.Copies() {
			versions, t.files[kept.ID] = append(versions, kept.Version), kept.Path
		}
		slices.SortStableFunc(versions[1:], func(a, b backend.Version) int { return b.Written.Compare(a.Written) })
	}
	for _, v := range versions {
		// Among consecutive equal versions, the oldest shows who wrote that content and when.
		if last := len(t.Versions) - 1; last >= 0 && v.Checksum != "" && v.Checksum == t.Versions[last].Checksum {
			v.Current = t.Versions[last].Current
			t.Versions[last] = v
		} else {
			t.Versions = append(t.Versions, v)
		}
		t.places[v.ID] = len(t.Versions) - 1
	}
	if source.Current != nil {
		t.reads[0] = read{state: source.Current}
	}
	return t, nil
}

// Renew resets the limit on calls, for another search.
func (t *Timeline) Renew() { t.allowed = maxCalls }

// Find returns the index of the version with an ID.
func (t *Timeline) Find(id string) (int, error) {
	if at, ok := t.places[id]; ok && id != "" {
		return at, nil
	}
	return 0, ErrNoSuchVersion.About(id, "the state has no version %s; `tfrepair versions` lists its versions", id)
}

// Read returns the version at an index. A deletion is an empty state.
func (t *Timeline) Read(ctx context.Context, at int) (*tfstate.State, error) {
	if known, ok := t.reads[at]; ok {
		return known.state, known.err
	}
	switch {
	case t.Versions[at].Deletion:
		return &tfstate.State{}, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case t.allowed <= 0:
		return nil, ErrBound.Errorf("the search stops after %d calls to the backend", maxCalls)
	}
	t.allowed--
	progress.Say(ctx, progress.Phase, fmt.Sprintf("Reading version %d of %d", at+1, len(t.Versions)))
	state, err := t.fetch(ctx, t.Versions[at].ID)
	if err == nil && t.source.Seen != nil {
		t.source.Seen(state)
	}
	if ctx.Err() == nil {
		t.reads[at] = read{state, err}
	}
	return state, err
}

func (t *Timeline) fetch(ctx context.Context, id string) (*tfstate.State, error) {
	var content []byte
	var err error
	if path, ok := t.files[id]; ok {
		content, err = os.ReadFile(path)
	} else {
		content, err = t.source.Store.ReadVersion(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	state, err := tfstate.Parse(content)
	switch {
	case err == nil:
		return state, nil
	case !tfstate.IsWhole(content):
		return nil, ErrDamaged.About(id, "version %s is truncated or corrupt", id)
	case t.source.Decrypt != nil && bytes.Contains(content, []byte(`"encrypted_data"`)):
		return t.source.Decrypt(ctx, content)
	}
	return nil, err
}

// state is like Read, but returns nil for a version that cannot be read, so that a search can skip it. Failure reports
// the error later.
func (t *Timeline) state(ctx context.Context, at int) *tfstate.State {
	state, _ := t.Read(ctx, at)
	return state
}

// Failure returns the read error of the newest version that is neither missing nor damaged, or nil.
func (t *Timeline) Failure() error {
	for at := range t.Versions {
		if err := t.reads[at].err; err != nil && !holdsNothing(err) {
			return err
		}
	}
	return nil
}

func holdsNothing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged)
}

// Reach returns how many versions were read, and the oldest of them.
func (t *Timeline) Reach() (count int, oldest backend.Version) {
	for at, v := range t.Versions {
		if t.reads[at].state != nil || v.Deletion {
			count, oldest = count+1, v
		}
	}
	return count, oldest
}

// HasUnread reports whether a listed version was left out of the search.
func (t *Timeline) HasUnread() bool {
	for at, v := range t.Versions {
		if _, tried := t.reads[at]; !tried && !v.Deletion {
			return true
		}
	}
	return false
}

// Before returns the nearest complete version that is older than the version at an index. Before the oldest version it
// returns an empty state.
func (t *Timeline) Before(ctx context.Context, at int) (int, *tfstate.State, error) {
	for at++; at < len(t.Versions); at++ {
		if state, err := t.Read(ctx, at); !holdsNothing(err) {
			return at, state, err
		}
	}
	return at, &tfstate.State{}, nil
}
