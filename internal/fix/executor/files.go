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
)

// projectFiles reads and writes files of the project, and notices when someone
// else changes one that a preview was made from. A nil content is no file.
type projectFiles struct {
	root string
	seen map[string]string // digests
}

func (p *projectFiles) read(file string) ([]byte, error) {
	content, err := os.ReadFile(disk.Resolve(p.root, file))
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
	if _, err := p.read(file); err != nil {
		return err
	}
	path := disk.Resolve(p.root, file)
	var err error
	switch {
	case content == nil:
		err = os.Remove(path)
	case strings.Contains(filepath.Base(path), ".tfstate"):
		err = disk.Replace(path, content, 0o600)
	default:
		err = disk.Replace(path, content, 0o666) // less the umask, as an editor would
	}
	if err == nil {
		p.seen[file] = digestOf(content)
	}
	return err
}

func digestOf(content []byte) string {
	if content == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}
