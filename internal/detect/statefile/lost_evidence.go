package statefile

import (
	"cmp"
	"fmt"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/words"
)

func (s *search) evidence(entries []*entry) []string {
	var lines []string
	for _, group := range lists.GroupBy(entries, lossOf) {
		l := group[0].loss
		lines = append(lines, s.describeLoss(l), fmt.Sprintf("version %s, with serial %d, is from before that write",
			s.versionOf(l), l.Before.Serial))
		// The entries that need the user's decision come first, so that a long list does not hide them.
		isDoubled := func(e *entry) bool { return e.status == remade || e.status == disputed }
		lines = append(lines, detect.Listed(lists.Where(group, isDoubled), s.describe)...)
		lines = append(lines,
			detect.Listed(lists.Where(group, func(e *entry) bool { return !isDoubled(e) }), s.describe)...)
	}
	lines = append(lines, detect.Listed(s.unread, func(rival string) string {
		return "the objects may belong to a state that could not be read: " + rival
	})...)
	return append(lines, s.reach())
}

// reach says how far the search went.
func (s *search) reach() string {
	count, oldest := s.timeline.Reach()
	text := fmt.Sprintf("the search read %d of the %s that it listed", count,
		words.Count(len(s.timeline.Versions), "version"))
	if !oldest.Written.IsZero() {
		text += ", back to " + tfhistory.Moment(oldest.Written)
	}
	if err := s.timeline.Failure(); err != nil {
		text += ", and could not read one: " + withoutPath(err)
	}
	return text
}

// describeLoss says who did what and when, as far as that is known.
func (s *search) describeLoss(l *loss) string {
	text := map[cause]string{
		unknownCause:  "an unrecorded operation removed entries",
		applied:       "an apply removed entries",
		removed:       "`state rm` or an edit removed entries",
		objectsRemain: "a write removed entries whose objects still exist",
		pushed: fmt.Sprintf("another state was pushed, with serial %d in place of serial %d",
			l.After.Serial, l.Before.Serial),
		raced:   fmt.Sprintf("two runs wrote at once, and serial %d overwrote the other run's state", l.After.Serial),
		deleted: "the state was deleted, emptied or replaced by another",
		undone:  "`tfrepair undo` reversed a restore",
	}[l.cause]
	when := s.timeline.Versions[l.Newer].Written
	if s.Backend.StateFile != "" && l.cause != deleted {
		when = s.timeline.Versions[l.Older].Written // a backup is made by the write that follows it
	}
	if !when.IsZero() {
		text += " at " + tfhistory.Moment(when)
	}
	if l.writer != nil && l.writer.Who != "" {
		text += fmt.Sprintf("; it was %s by %s", cmp.Or(tfhistory.Operation(l.operation()), "a write"), l.writer.Who)
	}
	if origin := s.timeline.Versions[l.Newer].Origin(); origin != "" {
		text += "; that was " + origin
	}
	if origin := s.timeline.Versions[l.Older].Origin(); origin != "" {
		text += "; the version before came from " + origin
	}
	return text
}

func (s *search) describe(e *entry) string {
	name := e.Address.String()
	switch {
	case e.leftOut != "":
		return name + " is left out: " + e.leftOut
	case e.status == missing && detect.IsLogical(e.Address.Type):
		return "only that version has " + name + ", which exists only in a state"
	case e.status == missing:
		return "only that version has " + describeObject(e.Object)
	}
	differences := tfhistory.Change{Before: e.Object, After: s.State.Object(e.Address)}.Diff()
	both := " (" + words.Few(words.Of(differences), 3) + ")"
	switch {
	case e.status == rolledBack:
		return name + " was rolled back" + both
	case e.status == disputed:
		return "both runs changed " + name + both + ", and the current entry is kept"
	case !s.mayRestore(e):
		return name + " was created again since" + both + "; the new object is kept, " +
			"and the earlier object may still exist"
	}
	outcome := "so the new secret is kept"
	if s.restores(e) {
		outcome = "so the earlier secret is restored"
	} else if len(e.oldConsumers)+len(e.newConsumers) == 0 {
		outcome += ", unless you give --from"
	}
	return fmt.Sprintf("%s was created again since%s; the earlier secret is %s and the new secret is %s, %s",
		name, both, describeConsumers(e.oldConsumers), describeConsumers(e.newConsumers), outcome)
}

func describeConsumers(consumers []addrs.Address) string {
	if len(consumers) == 0 {
		return "in no object that can be read"
	}
	return "in " + words.Few(words.Of(consumers), 3)
}
