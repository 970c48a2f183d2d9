package terraform

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/disk"
)

// Editable returns the reason why a file, named relative to the root, must not
// be edited: it is a copy, and the next init or run would drop the change.
func (s *Snapshot) Editable(file string) error {
	path := disk.Resolve(s.Dir, file)
	inCache := slices.Contains(strings.Split(filepath.ToSlash(path), "/"), ".terragrunt-cache")
	rootHas := func(name string) bool { return disk.Exists(filepath.Join(s.Dir, name)) }
	switch {
	case inCache, rootHas(".terragrunt-module-manifest"), rootHas(".terragrunt-source-manifest"):
		return fmt.Errorf("%s is Terragrunt's copy; make the change in the unit's source", file)
	case strings.HasPrefix(path, s.DataDir+string(filepath.Separator)):
		return fmt.Errorf("%s belongs to a downloaded module; make the change in its source", file)
	}
	return nil
}
