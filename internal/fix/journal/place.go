package journal

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// A Place identifies a state.
type Place struct {
	Root      string
	Backend   string // its type
	BackendID string // only its hash is kept
	Workspace string
	// FromEnv distinguishes states that are selected by environment variables. Such states share one journal directory,
	// because the directory's name must not change between releases. Only the hash of FromEnv is kept.
	FromEnv string
	// FormerID is the BackendID that earlier releases used, which may have contained a password. The directory with
	// that ID is still read, but is never created.
	FormerID string
}

func (p Place) hash(backendID string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.Root, backendID, p.Workspace))
	return fmt.Sprintf("%x", sum[:8])
}

func (p Place) dirName(backendID string) string {
	return filepath.Base(p.Root) + "-" + p.hash(backendID)
}

func (p Place) environment() string {
	if p.FromEnv == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(p.FromEnv))
	return fmt.Sprintf("%x", sum[:8])
}

// DefaultDir returns the platform's directory for persistent application data.
func DefaultDir() (string, error) {
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "tfrepair"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("finding a directory for the journal: %w; set one with --state-dir", err)
	}
	switch runtime.GOOS {
	case "windows":
		local := cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local"))
		return filepath.Join(local, "tfrepair"), nil
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "tfrepair"), nil
	default:
		return filepath.Join(home, ".local", "state", "tfrepair"), nil
	}
}
