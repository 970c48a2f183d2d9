//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// HasHardLinks reports whether a file has more than one name.
func HasHardLinks(info fs.FileInfo) bool {
	inode, ok := info.Sys().(*syscall.Stat_t)
	return ok && inode.Nlink > 1
}

func copyOwner(file *os.File, from fs.FileInfo) error {
	inode, ok := from.Sys().(*syscall.Stat_t)
	if !ok {
		return nil
	}
	return file.Chown(int(inode.Uid), int(inode.Gid))
}
