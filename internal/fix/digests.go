package fix

import (
	"maps"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/addrs"
)

func touchedBy(step Step) journal.Digests {
	effect := step.effect()
	touched := journal.Digests{Objects: map[addrs.Address]string{}}
	for _, addr := range effect.objects {
		touched.Objects[addr] = ""
	}
	if effect.file != "" {
		touched.Files = map[string]string{effect.file: ""}
	}
	return touched
}

// digests returns the present digests of the same objects and files.
func (x *Executor) digests(of journal.Digests) (journal.Digests, error) {
	now := journal.Digests{Objects: maps.Clone(of.Objects), Files: maps.Clone(of.Files)}
	for addr := range of.Objects {
		if now.Objects[addr] = ""; x.state.Object(addr) != nil {
			now.Objects[addr] = x.state.Object(addr).Digest()
		}
	}
	for file := range of.Files {
		if _, seen := x.files.seen[file]; !seen {
			if _, err := x.files.read(file); err != nil {
				return now, err
			}
		}
		now.Files[file] = x.files.seen[file]
	}
	return now, nil
}

func sameDigests(a, b journal.Digests) bool {
	return maps.Equal(a.Objects, b.Objects) && maps.Equal(a.Files, b.Files)
}
