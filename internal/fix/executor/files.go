package executor

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/hcledit"
)

// projectFiles reads and writes files of the project, and notices when someone else changes a file that a
// preview was made from. A nil content means that the file does not exist.
type projectFiles struct {
	root terraform.Root
	seen map[string]string // digests
	// documents holds the files that have been parsed for a preview.
	documents map[string]*hcledit.Document
}

// document reads a file once, however many edits are previewed in it.
func (p *projectFiles) document(file string) (*hcledit.Document, error) {
	if p.documents[file] == nil {
		content, err := p.read(file)
		if err != nil {
			return nil, err
		}
		p.documents[file] = hcledit.Open(content)
	}
	return p.documents[file], nil
}

func filesOf(root terraform.Root) projectFiles {
	return projectFiles{root, map[string]string{}, map[string]*hcledit.Document{}}
}

func (p *projectFiles) read(file string) ([]byte, error) {
	content, err := os.ReadFile(p.root.Original(file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if seen, ok := p.seen[file]; ok && seen != digestOf(content) {
		return nil, ErrChanged.About(file, "%s has changed since the preview; run again", file)
	}
	p.seen[file] = digestOf(content)
	return content, nil
}

func (p *projectFiles) write(file string, content []byte) error {
	before, err := p.read(file)
	if err != nil {
		return err
	}
	if path := disk.Resolve(p.root.Dir, file); path == p.root.Original(file) {
		err = writeOrRemove(path, content)
	} else {
		err = writeWithCopy(p.root, file, before, content)
	}
	if err == nil {
		p.seen[file] = digestOf(content)
	}
	return err
}

func writeOrRemove(path string, content []byte) error {
	switch {
	case content == nil:
		return os.Remove(path)
	case strings.Contains(filepath.Base(path), ".tfstate"):
		return disk.Replace(path, content, 0o600)
	default:
		return disk.Replace(path, content, 0o666) // the umask applies, as it does for an editor
	}
}

func digestOf(content []byte) string {
	if content == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}
