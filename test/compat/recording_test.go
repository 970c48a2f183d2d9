package compat_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// A recorded repair is an archive with these members:
//
//	before/, after/           the root's files on either side of the repair
//	before.json, after.json   its state
//	journal/                  the journal's directory
//	history.json              what the release's history printed
type recorded map[string]string

const (
	recordedRoot     = "/stack" // as the lab's Scrub leaves it
	recordedAccessor = "ACCESSOR"
)

func (w *world) archiveName(s scene) string {
	return path.Join("journals", s.name+"."+w.backend+".txtar")
}

// record runs a scene with the released binary, and saves the result.
func (w *world) record(s scene) {
	r := recorded{}
	s.breakIt(w)
	r.add("before", w.projectFiles())
	r["before.json"] = w.Terraform("state", "pull").Stdout // a damaged state gives nothing
	s.repair(w)
	r.add("after", w.projectFiles())
	r["after.json"] = w.State().Text
	r.add("journal", w.journalFiles())
	listed := w.Run("history", "--format", "json").WantExit(0).Stdout
	r["history.json"] = strings.ReplaceAll(listed, w.journalDir(), "journal")

	archive := &txtar.Archive{Comment: []byte("Recorded from tfrepair " + release + ". Do not edit.\n")}
	for _, name := range slices.Sorted(maps.Keys(r)) {
		text := w.Scrub(r[name])
		if w.accessor != "" {
			text = strings.ReplaceAll(text, w.accessor, recordedAccessor)
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			w.t.Fatalf("%s does not end its last line, so the archive would alter it", name)
		}
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text)})
	}
	writeFixture(w.t, w.archiveName(s), txtar.Format(archive))
}

// replay puts the root, its servers and its journal as the release left them.
func (w *world) replay(s scene) recorded {
	if s.serve != nil {
		s.serve(w)
	}
	r := readRecorded(w.t, w.archiveName(s), strings.NewReplacer(recordedRoot, w.Dir, recordedAccessor, w.accessor))
	for name, text := range r.below("after") {
		w.Write(name, text)
	}
	w.Init()
	if s.workspace != "" {
		w.enterWorkspace(s.workspace)
	}
	if r["after.json"] != "" {
		state := filepath.Join(w.Home, "after.json")
		w.Write(state, r["after.json"])
		w.Terraform("state", "push", "-force", state).WantExit(0)
	}
	r.installJournal(w.t, w.journalDir())
	return r
}

func readRecorded(t *testing.T, name string, localise *strings.Replacer) recorded {
	t.Helper()
	r := recorded{}
	for _, file := range txtar.Parse([]byte(readFixture(t, name))).Files {
		r[file.Name] = localise.Replace(string(file.Data))
	}
	return r
}

func (r recorded) installJournal(t *testing.T, dir string) {
	t.Helper()
	for name, text := range r.below("journal") {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

func (r recorded) add(dir string, files map[string]string) {
	for name, text := range files {
		r[path.Join(dir, name)] = text
	}
}

func (r recorded) below(dir string) map[string]string {
	files := map[string]string{}
	for name, text := range r {
		if rest, found := strings.CutPrefix(name, dir+"/"); found {
			files[rest] = text
		}
	}
	return files
}

// projectFiles leaves out the backend file and Terraform's working files.
func (w *world) projectFiles() map[string]string {
	files := filesBelow(w.t, w.Dir)
	maps.DeleteFunc(files, func(name, _ string) bool {
		return name == backendFile || strings.HasPrefix(name, ".terraform") ||
			strings.HasPrefix(name, "terraform.tfstate")
	})
	return files
}

// journalFiles leaves out the journal's lock file.
func (w *world) journalFiles() map[string]string {
	files := filesBelow(w.t, w.journalDir())
	delete(files, "lock")
	return files
}

func filesBelow(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	}))
	return files
}
