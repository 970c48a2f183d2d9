package tfhistory

import (
	"time"

	"tfrepair/internal/backend"
)

// Moment formats the time of a version or a lock.
func Moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }

// DescribeSoftDeletion says, as a clause, when a copy was deleted and until when it is kept.
func DescribeSoftDeletion(deletion backend.SoftDeletion) string {
	text := "the copy " + deletion.ID + " was deleted"
	if !deletion.Deleted.IsZero() {
		text += " at " + Moment(deletion.Deleted)
	}
	if deletion.Deadline.IsZero() {
		return text + ", and the backend does not say how long it is kept"
	}
	return text + ", and is deleted permanently after " + Moment(deletion.Deadline)
}
