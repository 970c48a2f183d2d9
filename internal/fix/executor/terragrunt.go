package executor

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform"
)

// writeWithCopy writes a file of a Terragrunt unit, and the copy of it that the engine reads. The user's file
// is written last. If tfrepair stops before that, Terragrunt's next run restores the copy.
func writeWithCopy(root terraform.Root, file string, before, content []byte) error {
	copied := disk.Resolve(root.Dir, file)
	// Without this record, Terragrunt makes its copy again even if the unit is put back as it was.
	err := os.Remove(filepath.Join(root.Dir, ".terragrunt-source-version"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if before == nil {
		if err := listInManifest(copied); err != nil {
			return fmt.Errorf("adding %s to Terragrunt's list of the files that it copied: %w", file, err)
		}
	}
	if err := writeOrRemove(copied, content); err != nil {
		return err
	}
	if err := writeOrRemove(root.Original(file), content); err != nil {
		return errors.Join(err, writeOrRemove(copied, before))
	}
	return nil
}

type manifestEntry struct {
	Path  string
	IsDir bool
}

// listInManifest makes Terragrunt treat a new file as one that it copied. Terragrunt removes only such files,
// so it would otherwise keep applying the copy after the user deleted the file.
func listInManifest(path string) error {
	manifest := filepath.Join(filepath.Dir(path), terraform.TerragruntManifest)
	listed, err := os.ReadFile(manifest)
	if err != nil {
		return err
	}
	var extended bytes.Buffer
	decoder, encoder := gob.NewDecoder(bytes.NewReader(listed)), gob.NewEncoder(&extended)
	for {
		var entry manifestEntry
		if err := decoder.Decode(&entry); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if err := encoder.Encode(entry); err != nil {
			return err
		}
		// Terragrunt may know the directory by a name that has a link in it.
		if dir := filepath.Dir(entry.Path); filepath.IsAbs(dir) && disk.SameFile(dir, filepath.Dir(manifest)) {
			path = filepath.Join(dir, filepath.Base(path))
		}
	}
	if err := encoder.Encode(manifestEntry{Path: path}); err != nil {
		return err
	}
	return disk.Replace(manifest, extended.Bytes(), 0o600)
}
