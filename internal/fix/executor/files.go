package executor

import (
	"bytes"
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
		return nil, refuse(ErrChanged, file, "%s has changed since the preview; run again", file)
	}
	p.seen[file] = digestOf(content)
	return content, nil
}

// write changes a file in place. A temporary file to rename could be left in
// the project, and would cut links and lose the file's owner and mode.
func (p *projectFiles) write(file string, content []byte) error {
	old, err := p.read(file)
	if err != nil {
		return err
	}
	if content == nil {
		err = os.Remove(disk.Resolve(p.root, file))
	} else {
		err = overwrite(disk.Resolve(p.root, file), content, len(old))
	}
	if err == nil {
		p.seen[file] = digestOf(content)
	}
	return err
}

// overwrite keeps the file valid at every moment: one write covers all of the
// old content, with blank lines past the end of the new, and only then is it cut.
func overwrite(path string, content []byte, oldSize int) error {
	mode := fs.FileMode(0o666) // less the umask, as an editor would
	if strings.Contains(filepath.Base(path), ".tfstate") {
		mode = 0o600
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, mode)
	if err != nil {
		return err
	}
	padded := append(bytes.Clone(content), bytes.Repeat([]byte("\n"), max(0, oldSize-len(content)))...)
	_, err = file.Write(padded)
	if err == nil {
		err = errors.Join(file.Truncate(int64(len(content))), file.Sync())
	}
	return errors.Join(err, file.Close())
}

func digestOf(content []byte) string {
	if content == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}
