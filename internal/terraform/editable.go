package terraform

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/disk"
)

// TerragruntManifest lists the files that Terragrunt has copied into a directory.
const TerragruntManifest = ".terragrunt-module-manifest"

// Original takes a file name that is relative to the root, and returns the path of the user's file. If the root
// is Terragrunt's copy of a unit, that is the file in the unit.
func (r Root) Original(file string) string {
	path := disk.Resolve(r.Dir, file)
	isSource := slices.Contains([]string{".tf", ".tofu", ".tfvars"}, filepath.Ext(strings.TrimSuffix(path, ".json")))
	if name, copied := r.inCopy(path); copied && isSource {
		return filepath.Join(r.TerragruntUnit, name)
	}
	return path
}

func (r Root) inCopy(path string) (name string, copied bool) {
	name, err := filepath.Rel(r.Dir, path)
	return name, r.TerragruntUnit != "" && err == nil && filepath.IsLocal(name)
}

// Editable returns the reason why a file, named relative to the root, must not be edited: it is a copy, and the
// next init or run would overwrite the change.
func (s *Snapshot) Editable(file string) error {
	path := disk.Resolve(s.Dir, file)
	inCache := slices.Contains(strings.Split(filepath.ToSlash(path), "/"), ".terragrunt-cache")
	hasManifest := func() bool {
		return disk.Exists(filepath.Join(s.Dir, TerragruntManifest)) ||
			disk.Exists(filepath.Join(s.Dir, ".terragrunt-source-manifest"))
	}
	_, copied := s.inCopy(path)
	switch {
	case strings.HasPrefix(path, s.DataDir+string(filepath.Separator)):
		return fmt.Errorf("%s belongs to a downloaded module; make the change in its source", file)
	case s.Original(file) != path:
		return s.originalEditable(file)
	case inCache, copied, s.TerragruntUnit == "" && hasManifest():
		return fmt.Errorf("%s is Terragrunt's copy; make the change in the unit's source", file)
	}
	return nil
}

// originalEditable allows an edit only if the copy, which the plans read, is the same as the original.
func (s *Snapshot) originalEditable(file string) error {
	if name, copied := s.inCopy(s.Backend.StateFile); copied && disk.Exists(filepath.Join(s.TerragruntUnit, name)) {
		return fmt.Errorf("after any edit, Terragrunt would copy the unit's %s over the state in its cache; "+
			"give the unit a backend first", name)
	}
	copied, copyErr := os.ReadFile(disk.Resolve(s.Dir, file))
	original, originalErr := os.ReadFile(s.Original(file))
	switch {
	case copyErr == nil && originalErr != nil:
		return fmt.Errorf("%s is only in Terragrunt's copy of the unit; "+
			"make the change in the source that generates the file", file)
	case (copyErr == nil) != (originalErr == nil), !bytes.Equal(copied, original):
		return fmt.Errorf("%s differs between the unit and Terragrunt's copy of it; "+
			"make the change in the unit, and run tfrepair again", file)
	}
	return nil
}
