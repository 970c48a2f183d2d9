//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

// HasHardLinks reports whether a file has more than one name. This system's FileInfo does not say.
func HasHardLinks(fs.FileInfo) bool { return false }

// copyOwner has nothing to do: here a new file takes its rights from its directory.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
