package adopt

import (
	"errors"
	"os"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/addrs"
)

// maxWrittenFile limits the size of a file that is read for a lost value.
const maxWrittenFile = 1 << 20

// A writtenFile is the file that an earlier apply of a local_file or local_sensitive_file has left on this machine.
type writtenFile struct {
	resource addrs.Address
	content  string
}

// filesOf returns the existing files to which the configuration writes a value of the resource.
func (x *search) filesOf(source addrs.Address) (files []writtenFile) {
	for _, consumer := range x.consumersOf(source) {
		addr := consumer.Resource
		if addr.Data || addr.Type != "local_file" && addr.Type != "local_sensitive_file" {
			continue
		}
		name := disk.Resolve(x.Dir, x.valuesOf(addr).Get("filename").Text())
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxWrittenFile {
			continue
		}
		if content, err := os.ReadFile(name); err == nil {
			files = append(files, writtenFile{addr, string(content)})
		}
	}
	return files
}

// readFiles returns what the written files have in place of a marked resource's values, and the files that have any.
func (x *search) readFiles(p *probe, source addrs.Address) (readings []reading, from []addrs.Address) {
	for _, file := range x.filesOf(source) {
		for _, r := range p.read(p.settings(file.resource).Get("content"), attr.String(file.content), nil) {
			if r.from == source {
				readings, from = append(readings, r), append(from, file.resource)
			}
		}
	}
	return readings, slices.Compact(from)
}

// confirmFiles fails unless an existing object has the value that was read from files. A file alone proves
// nothing: it may be a sample that came with the repository.
func (b classifier) confirmFiles(source addrs.Address) error {
	for _, consumer := range b.consumersOf(source) {
		for _, flow := range consumer.Flows {
			argument := flow.Argument[0]
			// An attribute that is known without the value, such as the algorithm of a key, confirms nothing.
			if flow.Attribute != "" && !b.Plan.Change(source).After().Get(flow.Attribute).HasUnknown() {
				continue
			}
			if r := b.recovered[consumer.Resource]; r != nil {
				if completed, ok := r.origin.(completedImport); ok && completed.confirms(argument) {
					return nil
				}
			} else if s := b.at[consumer.Resource]; s != nil && b.classify(s).outcome == found &&
				slices.Contains(s.compare().agree, argument) && !s.match.live().Get(argument).IsEmpty() {
				return nil
			}
		}
	}
	return errors.New("a file has a value that fits, but no existing object confirms that value")
}
