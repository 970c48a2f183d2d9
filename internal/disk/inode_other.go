//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

// HasHardLinks reports whether a file has more than one name. It is always false here, because this system's FileInfo
// has no link count.
func HasHardLinks(fs.FileInfo) bool { return false }

// copyOwner does nothing on this system, where a new file inherits its permissions from its directory.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
