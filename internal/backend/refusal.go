package backend

import (
	"regexp"
	"strings"
	"time"
)

// lockInfo matches the record in a diagnostic that was put on one line. The
// summary alone proves nothing: it also stands over a damaged local state.
var lockInfo = regexp.MustCompile(
	`Lock Info: ID: (\S*) ?Path: .*?Operation: (\S*) ?Who: (.*?) ?Version: (\S*) ?Created: (\S+ \S+ \S+)`)

// LockIn returns what the engine's error, on one line, says of the lock's holder,
// which may be nothing. It returns nil if the error is not about a held lock.
func (t Traits) LockIn(refusal string) *Lock {
	var record, holder *Lock
	if m := lockInfo.FindStringSubmatch(refusal); m != nil {
		created, _ := time.Parse("2006-01-02 15:04:05 -0700", m[5])
		record = &Lock{ID: m[1], Operation: m[2], Who: m[3], Version: m[4], Created: created}
	} else if strings.Contains(refusal, "Lock Info:") {
		record = &Lock{} // a record that cannot be read locks the state all the same
	}
	if t.holderID != nil {
		message, _, _ := strings.Cut(refusal, "Lock Info:") // or an empty ID would read as "Lock"
		if m := t.holderID.FindStringSubmatch(message); m != nil {
			holder = &Lock{ID: m[1]}
		}
	}
	switch {
	case record == nil:
		return holder
	case !t.LockInfoIsCallers, holder != nil && holder.ID == record.ID:
		return record
	case holder != nil:
		return holder
	}
	return &Lock{}
}
