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

// blindSpot tells, in one finding at most, what a search that found nothing could not see.
// The failure, which may be nil, is that of the listing.
func (s *search) blindSpot(ctx context.Context, failure error) []detect.Finding {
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

// boundNote says how far the search went, if it left versions unread and they could change its answer.
func (s *search) boundNote() []detect.Finding {
	if s.timeline == nil || !s.timeline.HasUnread() || s.isSettled() {
		return nil
	}
	note := unreadHistory(errors.New(s.reach()))
	note.Summary = "the search for lost objects found none, and left older versions of the state unread"
	note.Advice = "If you miss an object or a value, `tfrepair versions ADDRESS` searches all of them."
	return []detect.Finding{note}
}

// isSettled reports whether the search has seen what it looked for: each
// created address as it left the state or, with no create, the rollback.
func (s *search) isSettled() bool {
	if len(s.creates) == 0 {
		return len(s.losses) > 0
	}
	states := s.timeline.States()
	return !slices.ContainsFunc(s.creates, func(addr addrs.Address) bool {
		return !slices.ContainsFunc(states, func(state *tfstate.State) bool { return state.Object(addr) != nil })
	})
}

// unreadHistory is only a note, since any plan that adds a resource may come here.
func unreadHistory(failure error) detect.Finding {
	note := detect.NotChecked("state-history", "the state's earlier versions for lost objects",
		errors.New(plainly(failure)))
	note.Severity = detect.Info
	if denied, ok := errors.AsType[*backend.DeniedError](failure); ok {
		note.Advice = "If this root was applied before, run again with the permission " + denied.Permission + "."
	}
	return note
}

// softDeleted is a warning only if the state shows a loss: a bucket may keep each overwritten copy in this way.
func (s *search) softDeleted(copies []backend.SoftDeletion) detect.Finding {
	severity := detect.Info
	if s.suspect {
		severity = detect.Warning
	}
	return detect.Finding{
		Subject: s.Workspace + "/soft-deleted", Severity: severity, Title: "Soft-deleted state",
		Summary:  "the backend still keeps a deleted copy of the state, which may hold what the plan would create",
		Evidence: detect.Listed(copies, tfhistory.DescribeSoftDeletion),
		Advice: "It cannot be read until it is restored, which replaces the present state. If objects were lost, " +
			"keep a copy of that one. Then restore the newest, and run tfrepair again:\n  " +
			fix.Shell(copies[0].Restore...),
	}
}

func unusableVersion(pass *detect.Pass, cause error) detect.Finding {
	return detect.Finding{
		Subject: pass.Workspace + "/from", Severity: detect.Error, Title: "Unusable version",
		Summary:  "the version that --from names cannot be read, so nothing is repaired",
		Evidence: []string{plainly(cause)},
	}
}
