package addrs

import (
	"fmt"
)

// A Location is a place in the configuration. File is relative to the root
// module, with forward slashes.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// IsZero reports whether the location is unknown.
func (l Location) IsZero() bool { return l.File == "" }

// String returns file:line.
func (l Location) String() string {
	if l.IsZero() {
		return ""
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}
