package journal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/tfstate"
)

// dirs lists the directories that certainly belong to this journal: the current directory, and the directory that an
// earlier release created for the same settings. Nothing is moved between them.
func (j *Journal) dirs() []string {
	former := filepath.Join(filepath.Dir(j.dir), j.place.dirName(j.place.FormerID))
	if j.place.FormerID == "" || former == j.dir || !disk.Exists(former) {
		return []string{j.dir}
	}
	return []string{j.dir, former}
}

// NeedsLineage reports whether WithLineage may return more entries than Entries.
func (j *Journal) NeedsLineage() bool { return len(j.unclaimed()) > 0 }

// WithLineage returns the Entries, plus the entries that an earlier release recorded under another backend password. It
// recognises these by the lineage of their backups. A copy of a state has the same lineage, so the match is not
// certain: never act on such an entry unless the user has named it.
func (j *Journal) WithLineage(lineage string) ([]*Entry, error) {
	entries, err := j.Entries()
	if lineage == "" {
		return entries, err
	}
	sameState := func(entry *Entry) bool {
		backup, err := tfstate.ReadFile(j.Path(entry, entry.Backup))
		return err == nil && backup.Lineage == lineage
	}
	for _, found := range j.unclaimed() {
		if slices.ContainsFunc(found, sameState) {
			entries = append(entries, found...)
		}
	}
	return newestFirst(entries), err
}

// KnownOnlyByLineage reports whether WithLineage found the entry only by its lineage.
func (j *Journal) KnownOnlyByLineage(entry *Entry) bool {
	return !slices.Contains(j.dirs(), entry.journalDir)
}

// unclaimed returns the entries of each other directory that only earlier releases have written, and that has the same
// root, workspace and backend type as this journal.
func (j *Journal) unclaimed() [][]*Entry {
	if j.place.FormerID == "" {
		return nil
	}
	foreign := func(e *Entry) bool {
		return e.Place != "" || e.Root != j.place.Root || e.Backend != j.place.Backend ||
			e.Workspace != j.place.Workspace
	}
	stateDir, own := filepath.Dir(j.dir), j.dirs()
	siblings, _ := os.ReadDir(stateDir) // an unreadable directory cannot be matched to this state
	var journals [][]*Entry
	for _, sibling := range siblings {
		dir := filepath.Join(stateDir, sibling.Name())
		if !strings.HasPrefix(sibling.Name(), filepath.Base(j.place.Root)+"-") || slices.Contains(own, dir) {
			continue
		}
		if entries, _ := j.entriesIn(dir); len(entries) > 0 && !slices.ContainsFunc(entries, foreign) {
			journals = append(journals, entries)
		}
	}
	return journals
}
