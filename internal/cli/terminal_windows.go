package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColor has the console interpret escape sequences, and reports whether it will.
func enableColor(file *os.File) bool {
	console, mode := windows.Handle(file.Fd()), uint32(0)
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
