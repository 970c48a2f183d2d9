package statefile

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
)

// unreadVersions reports, in at most one finding, the versions that a search without
// results could not read. failure is the error of the listing, or nil.
func (s *search) unreadVersions(ctx context.Context, failure error) []detect.Finding {
	if failure == nil {
		failure = s.timeline.Failure()
	}
	unexplained := s.suspect && len(s.losses) == 0
	// After a destroy the state is empty too, but its serial has risen.
	mayBeDestroyed := len(s.State.Managed()) == 0 && s.State.Serial > 1
	if (failure != nil || unexplained) && !mayBeDestroyed {
		copies, err := s.History().Store.SoftDeleted(ctx)
		if len(copies) > 0 {
			return []detect.Finding{s.softDeleted(copies)}
		}
		failure = cmp.Or(failure, err)
	}
	if failure != nil {
		return []detect.Finding{unreadHistory(failure)}
	}
	return s.boundNote()
}

// boundNote says how many versions the search read, if the unread versions could change its result.
func (s *search) boundNote() []detect.Finding {
	if s.timeline == nil || !s.timeline.HasUnread() || s.isSettled() {
		return nil
	}
	note := unreadHistory(errors.New(s.reach()))
	note.Summary = "the search for lost objects found none, and left older versions of the state unread"
	note.Advice = "If an object or a value is missing, `tfrepair versions ADDRESS` searches all versions."
	return []detect.Finding{note}
}

// isSettled reports whether the search found its target: a version that has each address
// which the plan creates or, if the plan creates nothing, the rollback.
func (s *search) isSettled() bool {
	if len(s.creates) == 0 {
		return len(s.losses) > 0
	}
	states := s.timeline.States()
	return !slices.ContainsFunc(s.creates, func(addr addrs.Address) bool {
		return !slices.ContainsFunc(states, func(state *tfstate.State) bool { return state.Object(addr) != nil })
	})
}

// unreadHistory is only a note, because any plan that adds a resource can cause it.
func unreadHistory(failure error) detect.Finding {
	note := detect.NotChecked("state-history", "the state's earlier versions for lost objects",
		errors.New(withoutPath(failure)))
	note.Severity = detect.Info
	if denied, ok := errors.AsType[*backend.DeniedError](failure); ok {
		note.Advice = "If this root was applied before, run tfrepair again with the permission " +
			denied.Permission + "."
	}
	return note
}

// softDeleted is a warning only if the state shows a loss, because a bucket may
// keep every overwritten state as a soft-deleted copy.
func (s *search) softDeleted(copies []backend.SoftDeletion) detect.Finding {
	severity := detect.Info
	if s.suspect {
		severity = detect.Warning
	}
	return detect.Finding{
		Subject: s.Workspace + "/soft-deleted", Severity: severity, Title: "Soft-deleted state",
		Summary: "the backend still keeps a deleted copy of the state, " +
			"which may have the objects that the plan would create",
		Evidence: detect.Listed(copies, tfhistory.DescribeSoftDeletion),
		Advice: "The copy cannot be read until it is restored, which replaces the current state. If objects were " +
			"lost, back up the current state. Then restore the newest copy, and run tfrepair again:\n  " +
			fix.Shell(copies[0].Restore...),
	}
}

func unusableVersion(pass *detect.Pass, cause error) detect.Finding {
	return detect.Finding{
		Subject: pass.Workspace + "/from", Severity: detect.Error, Title: "Unusable version",
		Summary:  "the version that --from names cannot be read, so nothing is repaired",
		Evidence: []string{withoutPath(cause)},
	}
}
