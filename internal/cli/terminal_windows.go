package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColor asks the console to interpret escape sequences, and reports whether that succeeded.
func enableColor(file *os.File) bool {
	console, mode := windows.Handle(file.Fd()), uint32(0)
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
