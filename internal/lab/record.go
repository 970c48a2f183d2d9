package lab

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var update = flag.Bool("update", false, "record fixtures and golden files again")

// Updating reports whether the tests were run with -update. A test package that imports the lab uses this function
// instead of defining the flag again.
func Updating() bool { return *update }

// Record plans the stack and saves Terraform's output in dir, as a fixture for tests that need no tools:
//
//	version.json   version -json
//	plan.jsonl     the stream of plan -json
//	plan.json      show -json of the plan, unless no plan file was written
//	state.json     state pull
//
// The configuration is saved beside them, and everything goes through Scrub.
func (s *Stack) Record(dir string, planArgs ...string) {
	s.t.Helper()
	dir, err := filepath.Abs(dir)
	check(s.t, err)
	check(s.t, os.RemoveAll(dir))
	save := func(name, text string) {
		s.t.Helper()
		s.Write(filepath.Join(dir, name), s.Scrub(text))
	}
	for name := range s.Snapshot().files {
		if configFile.MatchString(name) || name == ".terraform/modules/modules.json" {
			save(name, s.Read(name))
		}
	}
	planFile := filepath.Join(tempDir(s.t), "plan")
	save("version.json", s.Terraform("version", "-json").WantExit(0).Stdout)
	save("plan.jsonl", s.plan(append([]string{"-lock=false", "-out=" + planFile}, planArgs...)).Stdout)
	if s.Exists(planFile) {
		save("plan.json", s.Terraform("show", "-json", planFile).Stdout)
	}
	save("state.json", s.Terraform("state", "pull").Stdout)
}

// Scrub replaces this machine's paths and name in text that is to be committed.
func (s *Stack) Scrub(text string) string {
	s.t.Helper()
	text = strings.NewReplacer(s.Dir, "/stack", s.Home, "/home/user", s.Tmp,
		"/scratch", cache(s.t).Dir, "/tools").Replace(text)
	text = labDir.ReplaceAllString(text, "/scratch")
	if host, err := os.Hostname(); err == nil {
		text = strings.ReplaceAll(text, "@"+host, "@host")
	}
	return text
}

var labDir = regexp.MustCompile(regexp.QuoteMeta(filepath.Join(os.TempDir(), "lab")) + `\d+`)
