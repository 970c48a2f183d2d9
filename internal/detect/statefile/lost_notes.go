package statefile

import (
	"cmp"
	"context"
	"errors"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfhistory"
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
	if unexplained && s.timeline.HasUnread() {
		note := unreadHistory(errors.New(s.reach()))
		note.Advice = "If this root was applied before, `tfrepair versions ADDRESS` searches all of them."
		return []detect.Finding{note}
	}
	return nil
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
