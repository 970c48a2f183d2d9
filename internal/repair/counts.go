package repair

import (
	"tfrepair/internal/detect"
)

// Counts says how many findings there are of each sort.
type Counts struct {
	// Errors, Warnings and Notes are the unresolved findings, by severity.
	Errors, Warnings, Notes int
	Fixed, Failed, Ignored  int
	// Partial is set if a note says that checks were left out that could have found an error.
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

// Healthy reports whether no error or warning stands.
func (c Counts) Healthy() bool { return c.Errors+c.Warnings == 0 }
