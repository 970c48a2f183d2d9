package executor_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
)

func lockFileWith(hashes ...string) string {
	return "# ours\r\nprovider \"registry.terraform.io/hashicorp/null\" {\r\n  version = \"3.2.0\"\r\n  hashes = [\r\n    \"" +
		strings.Join(hashes, "\",\r\n    \"") + "\",\r\n  ]\r\n}\r\n"
}

// relocking returns a root whose lock file has the hashes, a way to read that file, and the fix for it.
func relocking(t *testing.T, hashes ...string) (*fakeRoot, func() string, []fix.Step) {
	f := newFake(t)
	path := filepath.Join(f.dir, tfconfig.LockFile)
	f.must(os.WriteFile(path, []byte(lockFileWith(hashes...)), 0o600))
	read := func() string {
		content, err := os.ReadFile(path)
		f.must(err)
		return string(content)
	}
	request := terraform.LockRequest{Provider: addrs.ParseProvider("hashicorp/null", false), Version: "3.2.0"}
	return f, read, steps(fix.Relock{Providers: []terraform.LockRequest{request}})
}

func TestRelockOnlyAddsHashes(t *testing.T) {
	f, lockFile, relock := relocking(t, "h1:mac")
	f.hashes = []string{"zh:1", "h1:linux", "h1:mac"}
	preview := f.preview(relock)
	if lockFile() != lockFileWith("h1:mac") || f.count("init") > 0 || len(preview.Jobs[0].Diffs) != 1 {
		t.Fatalf("the preview shows %q, and left\n%s", preview.Jobs[0].Diffs, lockFile())
	}
	f.hashes = []string{"h1:changed-since"}
	f.run(preview)
	wantOutcomes(t, preview, "done")
	if lockFile() != lockFileWith("h1:linux", "h1:mac", "zh:1") || f.count("init") != 1 {
		t.Errorf("after %v the lock file is\n%s", f.calls, lockFile())
	}
	if f.undo(); lockFile() != lockFileWith("h1:mac") {
		t.Errorf("undo left\n%s", lockFile())
	}
}

func TestRelockRefusesARepublishedPackage(t *testing.T) {
	f, _, relock := relocking(t, "h1:mac", "zh:1", "zh:2")
	f.hashes = []string{"h1:linux", "zh:1", "zh:3"}
	wantError(t, f.preview(relock).Jobs[0].Refusal, executor.ErrUntrusted, "hashicorp/null 3.2.0")
}

func TestAFailedRelockLeavesTheLockFile(t *testing.T) {
	final := &tfdiags.CommandError{Diagnostics: tfdiags.Diagnostics{{Summary: "Incompatible provider version"}}}
	for failure, lasts := range map[error]bool{errors.New("connection reset"): false, final: true} {
		f, lockFile, relock := relocking(t, "h1:mac")
		f.hashes = []string{"h1:linux"}
		f.fail = func(call string) error { return map[string]error{"init": failure}[call] }
		preview := f.preview(relock)
		f.run(preview)
		job := preview.Jobs[0]
		if lockFile() != lockFileWith("h1:mac") || job.Wrote() || !job.FailedItself() || job.WouldFailAgain() != lasts {
			t.Errorf("%v: would fail again: %t, and the lock file is\n%s", job.Err, job.WouldFailAgain(), lockFile())
		}
	}
}
