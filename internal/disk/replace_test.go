//go:build unix

package disk_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tfrepair/internal/disk"
)

const original = "resource \"a\" \"b\" {}\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachWay runs test on a file that it reaches directly, and through each kind of link.
func eachWay(t *testing.T, test func(t *testing.T, name, file string)) {
	for way, link := range map[string]func(string, string) error{
		"plain": nil, "symbolic": os.Symlink, "hard": os.Link,
	} {
		t.Run(way, func(t *testing.T) {
			dir := t.TempDir()
			file := filepath.Join(dir, "main.tf")
			must(t, os.WriteFile(file, []byte(original), 0o600))
			must(t, os.Chmod(file, 0o662))
			name := file
			if link != nil {
				name = filepath.Join(t.TempDir(), "link.tf")
				must(t, link(file, name))
			}
			test(t, name, file)
			if entries, _ := os.ReadDir(dir); len(entries) != 1 {
				t.Errorf("the directory holds %v", entries)
			}
		})
	}
}

func wantContent(t *testing.T, want string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
		}
	}
}

func TestAFileKeepsItsModeItsOwnerAndItsLinks(t *testing.T) {
	eachWay(t, func(t *testing.T, name, file string) {
		owner := os.Getuid()
		if owner == 0 {
			owner = 4242
			must(t, os.Chown(file, owner, owner))
		}
		for _, content := range []string{original + original, "# shorter\n"} {
			must(t, disk.Replace(name, []byte(content), 0o600))
			wantContent(t, content, name, file)
		}
		info, err := os.Stat(file)
		must(t, err)
		if uid := info.Sys().(*syscall.Stat_t).Uid; info.Mode() != 0o662 || int(uid) != owner {
			t.Errorf("its mode is %s, and its owner %d", info.Mode(), uid)
		}
	})
}

func TestAWriteThatFindsNoRoomChangesNothing(t *testing.T) {
	eachWay(t, func(t *testing.T, name, file string) {
		// A limit on a file's size cuts a write short as a full disk does.
		var usual syscall.Rlimit
		must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: usual.Max}))
		err := disk.Replace(name, []byte(strings.Repeat("# longer\n", 100)), 0o600)
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		if err == nil {
			t.Error("the write was said to have worked")
		}
		wantContent(t, original, name, file)
	})
}
