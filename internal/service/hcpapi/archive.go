package hcpapi

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	slug "github.com/hashicorp/go-slug"

	"tfrepair/internal/refusal"
)

// MaxArchive is the largest configuration that is uploaded, in bytes after compression.
const MaxArchive = 256 << 20

// ErrNotUploaded means that a changed file is not among the files that are uploaded for a run.
const ErrNotUploaded refusal.Reason = "the file is not uploaded"

// Pack returns the archive that the CLI would upload of a directory, with some files
// changed. The changed files are named by absolute paths, and a nil content leaves a file out. As with
// a real edit, a change shows under every name that its file has.
func Pack(dir string, changed map[string][]byte) ([]byte, error) {
	var packed boundedBuffer
	if _, err := slug.Pack(dir, &packed, true); packed.full {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB for an upload; "+
			"list the files that the plan does not need in .terraformignore", dir, MaxArchive>>20)
	} else if err != nil {
		return nil, fmt.Errorf("packing %s: %w", dir, err)
	}
	if len(changed) == 0 {
		return packed.content.Bytes(), nil
	}
	source, err := gzip.NewReader(&packed.content)
	if err != nil {
		return nil, err
	}
	var result bytes.Buffer
	compressed, _ := gzip.NewWriterLevel(&result, gzip.BestSpeed) // the level is valid
	r := repacking{dir: dir, changed: changed, archive: tar.NewWriter(compressed), shown: map[string]bool{}}
	if err := r.copyAll(tar.NewReader(source)); err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(changed)) {
		if changed[file] != nil && !r.shown[file] {
			return nil, ErrNotUploaded.About(file, "%s is not among the files that are uploaded from %s", file, dir)
		}
	}
	err = errors.Join(r.archive.Close(), compressed.Close())
	return result.Bytes(), err
}

type boundedBuffer struct {
	content bytes.Buffer
	full    bool
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.full = b.full || b.content.Len()+len(data) > MaxArchive; b.full {
		return 0, io.ErrShortWrite
	}
	return b.content.Write(data)
}

type repacking struct {
	dir     string
	changed map[string][]byte
	archive *tar.Writer
	shown   map[string]bool
}

func (r *repacking) copyAll(source *tar.Reader) error {
	existing, folders := map[string]os.FileInfo{}, map[string]bool{}
	for file := range r.changed {
		if info, err := os.Stat(file); err == nil {
			existing[file] = info
		}
	}
	for {
		header, err := source.Next()
		if errors.Is(err, io.EOF) {
			return r.addNew(existing, folders)
		} else if err != nil {
			return err
		}
		// A linked directory that is packed in the link's place has no directory entry.
		folders[path.Dir(path.Clean(header.Name))] = true
		file := r.changeAt(header, existing)
		switch {
		case file == "":
			err = r.write(header, source)
		case r.changed[file] != nil:
			err = r.writeChanged(header, file)
		}
		if err != nil {
			return err
		}
	}
}

// changeAt returns the changed file that an entry is, or "".
func (r *repacking) changeAt(header *tar.Header, existing map[string]os.FileInfo) string {
	name := filepath.Join(r.dir, filepath.FromSlash(header.Name))
	if content, named := r.changed[name]; named && content == nil {
		return name
	}
	if info, err := os.Stat(name); err == nil && header.Typeflag == tar.TypeReg {
		for file, original := range existing {
			if r.changed[file] != nil && os.SameFile(info, original) {
				return file
			}
		}
	}
	return ""
}

// addNew puts each file that does not exist yet into its directory, under every name that the directory has in
// the archive.
func (r *repacking) addNew(existing map[string]os.FileInfo, folders map[string]bool) error {
	for file, content := range r.changed {
		home, err := os.Stat(filepath.Dir(file))
		if existing[file] != nil || content == nil || err != nil {
			continue
		}
		for folder := range folders {
			if info, err := os.Stat(filepath.Join(r.dir, folder)); err != nil || !os.SameFile(info, home) {
				continue
			}
			header := &tar.Header{Typeflag: tar.TypeReg, Name: path.Join(folder, filepath.Base(file)), Mode: 0o644}
			if err := r.writeChanged(header, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *repacking) writeChanged(header *tar.Header, file string) error {
	header.Size, r.shown[file] = int64(len(r.changed[file])), true
	return r.write(header, bytes.NewReader(r.changed[file]))
}

func (r *repacking) write(header *tar.Header, content io.Reader) error {
	if err := r.archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := io.Copy(r.archive, content)
	return err
}
