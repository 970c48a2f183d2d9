package journal

import (
	"os"
)

// MarkFutile records in an entry that the fix of a finding would fail again.
func (j *Journal) MarkFutile(id, finding string, futility Futility) error {
	entry, err := read(j.dir, id)
	if err != nil {
		return err
	}
	for _, record := range entry.Fixes {
		if record.Finding == finding {
			record.Futility = futility
		}
	}
	return j.Save(entry)
}

// CopyFrom copies an entry and its saved files from another journal into this journal.
func (j *Journal) CopyFrom(other *Journal, id string) error {
	original, err := read(other.dir, id)
	if err != nil {
		return err
	}
	files, err := os.ReadDir(other.dirOf(original))
	if err != nil {
		return err
	}
	entry := *original
	entry.journalDir, entry.Backend = j.dir, j.place.Backend
	entry.Place, entry.Environment = j.place.hash(j.place.BackendID), j.place.environment()
	for _, file := range files {
		if file.Name() == entryFile {
			continue
		}
		content, err := os.ReadFile(other.Path(original, file.Name()))
		if err != nil {
			return err
		}
		if err := j.Keep(&entry, file.Name(), content); err != nil {
			return err
		}
	}
	return j.Save(&entry)
}
