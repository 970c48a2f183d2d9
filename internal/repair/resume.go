package repair

import (
	"slices"
	"time"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
)

// resumeWindow is how long the remaining steps of an unfinished repair keep their original risk. After that time,
// someone else may have started to use the object.
const resumeWindow = 24 * time.Hour

// resume keeps the risk at safe for the remaining steps of a safe repair that was interrupted. The first steps
// change how the rules see the object. For example, after tfrepair writes the config of a half-created mount, the
// mount looks like an ordinary orphan, and its import would need a review.
func (s *Session) resume(findings []Finding, repairs []Repair, now time.Time) {
	unfinished := map[string]*journal.Fix{}
	for _, repair := range slices.Backward(repairs) {
		for _, record := range repair.Fixes {
			if repair.Status == journal.Done || repair.Status == journal.Undone || now.Sub(repair.Time) > resumeWindow {
				delete(unfinished, record.Finding)
			} else if record.Wrote() && record.Basis != "" && record.Risk == fix.Safe.String() {
				unfinished[record.Finding] = record
			}
		}
	}
	for _, f := range findings {
		for i, offer := range f.Offers {
			record := unfinished[f.ID()]
			if record != nil && offer.Risk == fix.Review && record.Basis == s.masker.Mask(offer.fix.Basis) &&
				remains(record, offer.Steps) {
				f.Offers[i].Risk = fix.Safe
			}
		}
	}
}

// remains reports whether all the commands are among those that a fix did not finish.
func remains(record *journal.Fix, commands []string) bool {
	var left []string
	// Skip the first step: only an earlier step of this repair can have raised the risk.
	for _, step := range record.Steps[1:] {
		if step.Status != journal.Done {
			left = append(left, step.Commands...)
		}
	}
	return !slices.ContainsFunc(commands, func(command string) bool { return !slices.Contains(left, command) })
}
