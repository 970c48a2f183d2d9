package backend

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
)

// local keeps a state in a file. Its versions are that file and the engine's
// copies beside it, and a version's ID is its file's name.
type local struct{ general }

func (b local) file() string {
	if b.Workspace == "default" {
		return disk.Resolve(b.Dir, cmp.Or(b.Settings.Get("path").Text(), "terraform.tfstate"))
	}
	workspaces := disk.Resolve(b.Dir, cmp.Or(b.Settings.Get("workspace_dir").Text(), "terraform.tfstate.d"))
	return filepath.Join(workspaces, b.Workspace, "terraform.tfstate")
}

func (b local) Identity() Identity {
	return Identity{ID: b.general.Identity().ID, StateFile: b.file()}
}

func (local) Traits() Traits {
	return Traits{
		WhyHolderLives: "The holder is still running: a local lock is released when its process ends, and " +
			"force-unlock cannot release it.",
	}
}

func (b local) Exists(context.Context) (bool, error) {
	_, err := os.Stat(b.file())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (b local) Workspaces(context.Context) ([]string, error) {
	b.Workspace = "any"
	entries, err := os.ReadDir(filepath.Dir(filepath.Dir(b.file())))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return workspacesIn(lists.Map(lists.Where(entries, fs.DirEntry.IsDir), fs.DirEntry.Name), "", ""), nil
}

func (b local) ReadWorkspace(_ context.Context, name string) ([]byte, error) {
	b.Workspace = name
	content, err := os.ReadFile(b.file())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// Lock checks the kernel's lock on the file. The .lock.info file remains after its holder is killed, and locks nothing.
func (b local) Lock(context.Context) (*Lock, error) {
	file, err := os.Open(b.file())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	pid, held, err := lockHolder(file)
	if !held {
		return nil, err
	}
	dir, name := filepath.Split(b.file())
	record, _ := os.ReadFile(filepath.Join(dir, "."+strings.TrimPrefix(name, ".")+".lock.info"))
	lock := parseLock(record)
	lock.PID = pid
	return lock, nil
}

// versionSuffix matches the text after the state file's name in a version's file name: an
// apply or a push leaves ".backup", and `state rm` or `state mv` ".TIME.backup".
var versionSuffix = regexp.MustCompile(`^((\.\d+)?\.backup)?$`)

func (b local) isVersion(name string) bool {
	suffix, ok := strings.CutPrefix(name, filepath.Base(b.file()))
	return ok && versionSuffix.MatchString(suffix)
}

func (b local) Versions(context.Context, int) ([]Version, error) {
	dir, current := filepath.Split(b.file())
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var versions []Version
	for _, entry := range entries {
		name := entry.Name()
		if !b.isVersion(name) {
			continue
		}
		info, err := os.Stat(filepath.Join(dir, name)) // unlike entry.Info, this follows a link
		if err != nil {
			return nil, err
		}
		versions = append(versions, Version{
			ID: name, Written: info.ModTime(), Size: info.Size(), Current: name == current,
		})
	}
	return newestFirst(versions), nil
}

func (b local) ReadVersion(_ context.Context, id string) ([]byte, error) {
	if !b.isVersion(id) {
		return nil, noVersion(id)
	}
	return os.ReadFile(filepath.Join(filepath.Dir(b.file()), id))
}

func (b local) Backup() ([]byte, error) { return os.ReadFile(b.file() + ".backup") }
