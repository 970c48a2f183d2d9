//go:build unix

package scratch

import (
	"context"
	"errors"
	"os"
	"testing"

	"tfrepair/internal/progress"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func present(dir *Dir) bool {
	_, err := os.Stat(dir.path)
	return err == nil
}

func TestOnlyADeadRunsFilesAreSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var dirs [3]*Dir
	for i := range dirs {
		var err error
		dirs[i], err = New("/srv/module")
		must(t, err)
	}
	alive, dead, orphaned := dirs[0], dirs[1], dirs[2]
	child, err := orphaned.Output()
	must(t, err)
	must(t, errors.Join(dead.owner.Close(), orphaned.owner.Close()))

	must(t, AwaitOrphans(t.Context(), "/another/module"))
	if !present(alive) || present(dead) || !present(orphaned) {
		t.Fatalf("left: alive %t, dead %t, orphaned %t", present(alive), present(dead), present(orphaned))
	}
	if info, err := os.Stat(alive.path); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the directory is not private: %v", err)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := AwaitOrphans(cancelled, "/srv/module"); !errors.Is(err, context.Canceled) {
		t.Errorf("with the child alive, the wait ended with %v", err)
	}
	childExits := progress.With(t.Context(), func(progress.Event) { _ = child.Close() })
	must(t, AwaitOrphans(childExits, "/srv/module"))
	must(t, alive.Close())
	if present(orphaned) || present(alive) {
		t.Error("a directory outlived its child or its run")
	}
}
