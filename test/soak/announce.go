package soak

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/lab"
)

// announcements are what a report said, to be asked about one address at a time.
type announcements []lab.Root

// of returns the findings of a site's own report.
func (a announcements) of(s site) []lab.Finding {
	for _, root := range a {
		if root.Dir == s.root && root.Workspace == s.workspace {
			return root.Findings
		}
	}
	return nil
}

// warned reports whether an error or a warning about the address was left open, or its fix failed.
func (a announcements) warned(s site, address string) bool {
	return slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		unresolved := f.Severity != "info" && (f.Status == "open" || f.Status == "failed")
		return unresolved && (f.Address == address || f.Status == "failed" && names(f.Reason, address))
	})
}

// ran reports whether a fix that ran is about the address, or names it in its steps.
func (a announcements) ran(s site, address string) bool {
	return slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		return f.Applied != nil && (f.Address == address || slices.ContainsFunc(f.Fixes, func(fix lab.Fix) bool {
			return fix.Kind == f.Applied.Kind && names(strings.Join(fix.Steps, "\n"), address)
		}))
	})
}

// exposed reports whether a fix that ran said that the next plan does one of these things to the address.
func (a announcements) exposed(s site, address string, actions ...action) bool {
	return slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		return f.Applied != nil && slices.ContainsFunc(f.Applied.Exposed, func(c lab.Change) bool {
			return c.Subject == address && slices.Contains(actions, action(c.Action))
		})
	})
}

// failedOver reports whether a fix was marked as failed because of the address.
func (a announcements) failedOver(s site, address string) bool {
	return slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		return f.Status == "failed" && names(f.Reason, address)
	})
}

// reaches reports whether an edit in another workspace of the root said that it changes the address here.
func (a announcements) reaches(s site, address string) bool {
	for _, root := range a {
		if root.Dir != s.root || root.Workspace == s.workspace {
			continue
		}
		for _, f := range root.Findings {
			if f.Applied != nil && slices.ContainsFunc(f.Evidence, func(line string) bool {
				return names(line, s.workspace) && names(line, address)
			}) {
				return true
			}
		}
	}
	return false
}

// names does not take an address for a longer one that begins or ends with it.
func names(text, address string) bool {
	return regexp.MustCompile(`(^|[^\w.])` + regexp.QuoteMeta(address) + `($|[^\w.\[]|\.(\s|$))`).MatchString(text)
}
