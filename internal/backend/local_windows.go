package backend

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// lockHolder reports whether a file is locked, which on Windows makes reading it
// fail. Windows does not say which process has the lock.
func lockHolder(file *os.File) (pid int, held bool, err error) {
	_, err = file.Read(make([]byte, 1))
	held = errors.Is(err, windows.ERROR_LOCK_VIOLATION)
	if held || errors.Is(err, io.EOF) {
		err = nil
	}
	return 0, held, err
}
