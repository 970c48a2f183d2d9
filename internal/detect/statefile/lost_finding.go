package statefile

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// finding returns the result of the search, as an error or as a note.
func (s *search) finding() (detect.Finding, bool) {
	certain := lists.Where(s.entries, s.isCertain)
	harmful := lists.Where(certain, s.matters)
	if slices.ContainsFunc(harmful, s.needsError) {
		return s.lossFinding(certain), true
	}

	// The notes have a separate subject, so that a note may remain after a restore.
	note := detect.Finding{Subject: s.Workspace + "/history", Severity: detect.Info}
	handedOver := lists.Where(certain, func(e *entry) bool {
		return e.owner != nil && e.owner.Root != "" && !s.Covered(e.Address)
	})
	doubtful := lists.Where(s.entries, func(e *entry) bool {
		return e.loss.cause == unknownCause && e.status == missing && e.leftOut == "" && !s.Reported(e.Address)
	})
	switch {
	case len(harmful) > 0:
		note.Title, note.Evidence = "In an earlier version", s.evidence(harmful)
		note.Summary = "an earlier version of the state has " + fewOf(harmful)
		note.Advice = "To restore the entries instead of importing the objects, run:\n  " +
			fix.Shell("tfrepair", "--fix", "--allow", "review", "--use", string(fix.KindRestore))
	case len(handedOver) > 0:
		note.Title, note.Evidence = "Moved to another state", s.evidence(handedOver)
		note.Summary = "the plan creates " + fewOf(handedOver) + ", which moved from this state to another state"
		note.Advice = handedOver[0].owner.WorkspaceAdvice() +
			"If you intended that move, remove the blocks from this configuration."
	case s.Past.From != "":
		note.Title, note.Evidence = "Nothing to restore", s.evidence(s.entries)
		note.Summary = "version " + s.Past.From + " has no entry that the state lacks and the plan needs"
	case len(doubtful) > 0:
		note.Title, note.Evidence = "In an earlier version", s.evidence(doubtful)
		note.Summary = "an earlier version has " + fewOf(doubtful) + ", and nothing shows whether a destroy was " +
			"intended"
		note.Advice = "If no destroy was intended, run:\n  " +
			fix.Shell("tfrepair", "--fix", "--allow", "review", "--from", s.versionOf(doubtful[0].loss))
	default:
		return note, false
	}
	return note, true
}

// needsError reports whether this rule must report a lost entry as an error. A note is enough if another rule
// reports the missing object, and the user has not asked for the history.
func (s *search) needsError(e *entry) bool {
	return s.Adopt || s.Past.From != "" || s.Past.Use == fix.KindRestore ||
		e.status != missing || !s.Reported(e.Address)
}

// isCertain reports whether there is evidence that the loss of an entry was not intended.
func (s *search) isCertain(e *entry) bool {
	return s.Past.From != "" || e.loss.cause != unknownCause && e.loss.cause != applied
}

// matters reports whether this entry is enough reason for an error. A refresh corrects most
// values that were rolled back, but it cannot recover an ID or a secret.
func (s *search) matters(e *entry) bool {
	switch {
	case e.leftOut != "":
		return false
	case e.status == missing:
		return true
	case e.status == remade:
		return s.restores(e)
	}
	return isAnother(e.Object, s.State.Object(e.Address)) || len(s.lostSecrets(e)) > 0
}

func (s *search) lossFinding(entries []*entry) detect.Finding {
	restored := lists.Where(entries, s.restores)
	absent := lists.Where(restored, func(e *entry) bool { return e.status == missing })
	sideOf := func(state *tfstate.State) string {
		return fmt.Sprintf("serial %d, %s", state.Serial, words.Count(len(state.Managed()), "object"))
	}
	f := detect.Finding{
		Rule: "state-lost", Subject: s.Workspace, Severity: detect.Error, Evidence: s.evidence(entries),
		Summary: "the state has lost " + fewOf(absent) + ", which the next apply would create again",
		Advice: "Do not apply. If the entries were removed on purpose, ignore this finding. " +
			"If another root now manages the objects, run tfrepair --recursive from a directory above both roots, or " +
			"remove their blocks here.",
		Sides: detect.Sides{State: sideOf(s.State) + "; the earlier version: " + sideOf(entries[0].loss.Before)},
	}
	if len(absent) == 0 {
		f.Summary = "the state has lost the values of " + fewOf(lists.Where(entries, s.matters)) +
			", which an earlier version still has"
		f.Advice = "Do not apply. If the state was rolled back on purpose, ignore this finding."
	}
	conflicts := lists.Where(entries, func(e *entry) bool { return e.status == disputed && s.matters(e) })
	if len(conflicts) > 0 {
		f.Advice += " tfrepair cannot choose between the two versions of " + fewOf(conflicts) +
			": compare them with `tfrepair versions ADDRESS`, and pick one in the app's list of versions."
	}
	if len(restored) == 0 {
		f.Subject += "/conflict" // a conflict may remain after a restore
	} else {
		f.Fixes = s.fixes(entries)
	}
	asksForOther := s.Past.Use != "" && s.Past.Use != fix.KindRestore
	f.AllowsOtherFixes = asksForOther || s.Past.Hides != nil && s.Past.Hides(f)
	if !f.AllowsOtherFixes {
		f.Covers = addressesOf(restored)
	}
	return f
}

func fewOf(entries []*entry) string { return words.Few(words.Of(addressesOf(entries)), 3) }
