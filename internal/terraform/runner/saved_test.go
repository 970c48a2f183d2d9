package runner

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tfrepair/internal/disk"
)

func TestAPlanThatNeverEndsIsRefusedAtTheLimit(t *testing.T) {
	if !disk.Exists("/dev/zero") {
		t.Skip("there is no endless file here")
	}
	if _, err := readAtMost("/dev/zero", 3<<20); !errors.Is(err, ErrPlanTooLarge) {
		t.Errorf("got %v", err)
	}
	file, content := filepath.Join(t.TempDir(), "plan"), bytes.Repeat([]byte("abc"), 1<<20)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := readAtMost(file, 3<<20); err != nil || !bytes.Equal(got, content) {
		t.Errorf("a file of just the limit gave %d bytes and %v", len(got), err)
	}
}
