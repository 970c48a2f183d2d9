package repair

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tfrepair/internal/backend"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/progress"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/words"
)

// Versions is a state's history as the user sees it. All its text is masked.
type Versions struct {
	List []Version // newest first
	// Stored counts the versions, and Read those that were compared.
	Stored, Read int
	// Notes say what could not be read, and how to restore a soft-deleted state.
	Notes []string
}

// A Version is one stored copy of a state. Unless WasRead is set, it has only the data from the backend's list.
type Version struct {
	backend.Version
	WasRead        bool
	Problem        string // why this version, or the previous version, could not be read
	Serial         uint64
	Lineage        string
	Who, Operation string
	// Changes are the differences from the previous version. Restorable are the entries of this version that are
	// missing or different in the current state.
	Changes, Restorable []EntryChange
}

// An EntryChange is an entry in which two versions differ.
type EntryChange struct {
	Address    addrs.Address
	Action     EntryAction
	Attributes []executor.Attribute
}

// An EntryAction says how an entry differs.
type EntryAction string

// The ways in which an entry can differ.
const (
	EntryAdded   EntryAction = "added"
	EntryChanged EntryAction = "changed"
	EntryRemoved EntryAction = "removed"
)

// Versions lists the state's versions. Given an address, it lists only the versions that changed an object at or
// below that address. It reads the state, and makes no plan.
func (s *Session) Versions(ctx context.Context, address string) (*Versions, error) {
	versions, err := s.versions(s.masked(ctx), address)
	return versions, s.masker.MaskError(err)
}

func (s *Session) versions(ctx context.Context, address string) (*Versions, error) {
	progress.Say(ctx, progress.Phase, "Listing the state's versions")
	snapshot, err := s.look(ctx, runner.ScanOptions{NoPlan: true})
	if err != nil {
		return nil, err
	}
	source := s.newPass(snapshot).History()
	s.timeline, err = tfhistory.Open(ctx, source, 0)
	all := &Versions{}
	switch {
	case errors.Is(err, errors.ErrUnsupported), errors.Is(err, backend.ErrNoHistory):
		all.Notes = []string{err.Error()}
	case err != nil:
		return nil, err
	default:
		all = s.compareVersions(ctx, address)
	}
	if snapshot.StateErr != nil {
		all.Notes = append(all.Notes, "the current state cannot be read; `tfrepair check` says why")
	}
	copies, _ := source.Store.SoftDeleted(ctx) // optional: most backends keep no such copies
	const mostCopies = 10
	for _, deletion := range copies[:min(len(copies), mostCopies)] {
		all.Notes = append(all.Notes, tfhistory.DescribeSoftDeletion(deletion)+
			"; this command restores that copy in place of the current state:\n  "+fix.Shell(deletion.Restore...))
	}
	all.Notes = s.masker.MaskAll(all.Notes)
	return all, ctx.Err()
}

func (s *Session) compareVersions(ctx context.Context, address string) *Versions {
	var log []tfhistory.Revision
	all := &Versions{Stored: len(s.timeline.Versions)}
	if address == "" {
		log = s.timeline.Log(ctx)
		all.Stored = len(log)
	} else {
		log = s.timeline.Blame(ctx, func(addr addrs.Address) bool {
			rest, ok := strings.CutPrefix(addr.String(), address)
			return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	}
	all.List = lists.Map(log, s.presentRevision)
	all.Read, _ = s.timeline.Reach()
	if err := s.timeline.Failure(); err != nil {
		all.Notes = append(all.Notes, "not every version can be read: "+err.Error())
	}
	if address != "" && s.timeline.HasUnread() {
		all.Notes = append(all.Notes, fmt.Sprintf(
			"the search read %d of %s, so it may have missed older changes, and changes that were soon reverted",
			all.Read, words.Count(all.Stored, "version")))
	}
	return all
}

// ReadVersion reads and compares a version that the last call of Versions listed.
func (s *Session) ReadVersion(ctx context.Context, id string) (Version, error) {
	at, err := s.findVersion(id)
	if err != nil {
		return Version{}, err
	}
	return s.presentRevision(s.timeline.Revision(s.masked(ctx), at)), ctx.Err()
}

func (s *Session) findVersion(id string) (int, error) {
	if s.timeline == nil {
		return 0, errors.New("the state's versions have not been listed")
	}
	s.timeline.Renew()
	return s.timeline.Find(id)
}

func (s *Session) presentRevision(r tfhistory.Revision) Version {
	v := Version{Version: r.Version, WasRead: r.WasRead, Changes: s.presentChanges(r.Changes)}
	v.Run, v.Commit = secret.Clean(v.Run), secret.Clean(v.Commit)
	if r.Lock != nil {
		v.Who, v.Operation = s.masker.Mask(r.Lock.Who), s.masker.Mask(tfhistory.Operation(r.Lock.Operation))
	}
	if r.Err != nil {
		v.Problem = s.masker.Mask(r.Err.Error())
	}
	if r.State == nil {
		return v
	}
	v.Serial, v.Lineage = r.State.Serial, secret.Clean(r.State.Lineage)
	// Only the app restores entries, and the app always scans first.
	if s.pass != nil && s.pass.StateErr == nil {
		held := func(c tfhistory.Change) bool { return c.After != nil }
		v.Restorable = s.presentChanges(lists.Where(tfhistory.Compare(s.pass.State, r.State), held))
	}
	return v
}

func (s *Session) presentChanges(found []tfhistory.Change) []EntryChange {
	var changes []EntryChange
	for _, c := range found {
		change, mask := EntryChange{Address: c.Address, Action: EntryChanged}, s.masker.Mask
		if c.Before == nil {
			change.Action = EntryAdded
		} else if c.After == nil {
			change.Action = EntryRemoved
		}
		for _, d := range c.Diff() {
			change.Attributes = append(change.Attributes, executor.Attribute{
				Name: mask(d.Path.String()), Before: mask(d.Before.String()), After: mask(d.After.String()),
			})
		}
		changes = append(changes, change)
	}
	return changes
}
