package backend

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"
)

// A Lock is the engine's record of who holds a state. Any field may be missing.
type Lock struct {
	ID, Operation, Who, Version string
	Created                     time.Time
	// PID is the holder's process, if it is known to run on this machine.
	PID int `json:"-"`
	// A Hosted backend adds the holder's Reason, the Run that holds the lock, and Advice on how to release it.
	// Queues is set if other runs wait for the lock instead of failing.
	Reason, Run, Advice string `json:"-"`
	Queues              bool   `json:"-"`
}

func parseLock(record []byte) *Lock {
	var lock Lock
	_ = json.Unmarshal(record, &lock) // an unreadable record still locks the state
	return &lock
}

// lockInfo matches the record in a diagnostic that was put on one line. The diagnostic's summary does not prove
// a lock, because a damaged local state gives the same summary.
var lockInfo = regexp.MustCompile(
	`Lock Info: ID: (\S*) ?Path: .*?Operation: (\S*) ?Who: (.*?) ?Version: (\S*) ?Created: (\S+ \S+ \S+)`)

// LockIn returns the lock that the engine's error describes. The error must be on one line, and the Lock may be
// empty. It returns nil if the error is not about a held lock.
func (t Traits) LockIn(refusal string) *Lock {
	var record, holder *Lock
	if m := lockInfo.FindStringSubmatch(refusal); m != nil {
		created, _ := time.Parse("2006-01-02 15:04:05 -0700", m[5])
		record = &Lock{ID: m[1], Operation: m[2], Who: m[3], Version: m[4], Created: created}
	} else if strings.Contains(refusal, "Lock Info:") {
		record = &Lock{} // an unreadable record still locks the state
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
