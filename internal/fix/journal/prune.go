package journal

import (
	"errors"
	"os"
	"time"
)

// A repair and its backup are removed when the repair is older than KeepFor and is not among the KeepLast newest
// repairs of its journal.
const (
	KeepFor  = 30 * 24 * time.Hour
	KeepLast = 20
)

// Prune removes old repairs. Entries that cannot be read are never removed.
func (j *Journal) Prune(now time.Time) error {
	entries, _ := j.Entries()
	var err error
	for _, entry := range entries[min(KeepLast, len(entries)):] {
		if now.Sub(entry.Time) > KeepFor {
			err = errors.Join(err, os.RemoveAll(j.dirOf(entry)))
		}
	}
	return err
}
