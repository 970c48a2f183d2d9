// Package recordings_test checks that the plans that the lab recorded for unit tests still match the stacks that they
// were recorded from. It needs no tools.
package recordings_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

// A source is a stack in the checkout, and what a test does to it before it records.
type source struct {
	dir   string
	edits []string // pairs of old and new text in main.tf
	added []string // files that the test writes
}

func from(name string, edits ...string) source {
	return source{dir: path.Join("testdata", "cases", name), edits: edits}
}

func plainToken(edits ...string) source {
	return from("token/grafana-create-before-destroy", append(edits, "create_before_destroy = true", "")...)
}

var secondToken = from("token/grafana-rotating-token",
	`name_prefix                   = "terraform"`, `name_prefix = "second"`)

// sources has the recordings by the names of their directories.
var sources = map[string]source{
	"orphan": from("kvs/store-not-in-state"),
	"race":   from("kvs/write-race"),
	"stale":  from("kvs/stale-store-etag"),

	"deployment": {dir: "test/drift/testdata/deployment"},
	"drift":      {dir: "test/state/testdata/drift", edits: []string{`["before"]`, `["after"]`}},

	"chain":           from("token/grafana-chain"),
	"expired":         from("token/grafana-cloud-expired"),
	"module":          from("token/grafana-expired-module"),
	"account-deleted": plainToken(),
	"deleted":         plainToken(),
	"healthy":         plainToken(),
	"revoked":         plainToken(),
	"renamed":         plainToken(`_token" "terraform"`, `_token" "ci"`, "_token.terraform", "_token.ci"),
	"pending":         secondToken,
	"pending-masked":  secondToken,
	"secret-id":       from("token/vault-approle-expired"),
	"vault-elsewhere": from("token/vault-token-expired"),
	"vault-expired":   from("token/vault-token-expired"),
	"vault-revoked":   {dir: "testdata/cases/token/vault-token-expired", added: []string{"witness.tf"}},
}

// caseless names the recordings that have no case: their configuration is written in a test, or exists only in the
// recording.
var caseless = []string{
	"dependents", "dependents-imported", "password", "password-imported", "hands", "losses", "provisioner",
	"provider-gone", "renames", "tainted", "fixed-date", "supplied", "creates", "stored", "triggered",
}

const recordAgain = "record it again by running its test with -update"

// recordings returns the directories that Stack.Record has made, wherever they are.
func recordings(t *testing.T) []string {
	t.Helper()
	var dirs []string
	for _, top := range []string{"internal", "test"} {
		err := filepath.WalkDir(lab.Checkout(t, top), func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Name() != "plan.jsonl" {
				return err
			}
			if _, err := os.Stat(filepath.Join(filepath.Dir(file), "version.json")); err == nil {
				dirs = append(dirs, filepath.Dir(file))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return dirs
}

// configuration returns the text of the .tf files in and below a directory.
func configuration(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".tf" {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestRecordingsMatchTheirCases(t *testing.T) {
	found := map[string]bool{}
	for _, dir := range recordings(t) {
		name := filepath.Base(dir)
		found[name] = true
		source, listed := sources[name]
		if !listed {
			if !slices.Contains(caseless, name) {
				t.Errorf("%s is a new recording; add it to sources or to caseless", dir)
			}
			continue
		}
		want, got := configuration(t, lab.Checkout(t, source.dir)), configuration(t, dir)
		want["main.tf"] = strings.NewReplacer(source.edits...).Replace(want["main.tf"])
		for _, file := range source.added {
			delete(got, file)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s is stale; %s (-%s +recording):\n%s", dir, recordAgain, source.dir, diff)
		}
	}
	for name := range sources {
		if !found[name] {
			t.Errorf("there is no recording named %s", name)
		}
	}
}
