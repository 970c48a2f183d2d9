package repair

import (
	"tfrepair/internal/detect"
)

// Counts has the number of findings of each severity and status.
type Counts struct {
	// Errors, Warnings and Notes are the unresolved findings, by severity.
	Errors, Warnings, Notes int
	Fixed, Failed, Ignored  int
	// Partial is set if a note says that tfrepair skipped checks that could have found an error.
	Partial bool
}

// Add counts one finding.
func (c *Counts) Add(id string, severity detect.Severity, status Status) {
	c.Partial = c.Partial || id == detect.LoginElsewhereID
	switch {
	case status == StatusFixed:
		c.Fixed++
	case status == StatusIgnored:
		c.Ignored++
	case severity == detect.Error:
		c.Errors++
	case severity == detect.Warning:
		c.Warnings++
	default:
		c.Notes++
	}
	if status == StatusFailed {
		c.Failed++
	}
}

// Healthy reports whether there is no unresolved error or warning.
func (c Counts) Healthy() bool { return c.Errors+c.Warnings == 0 }
