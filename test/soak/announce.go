package soak

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/lab"
)

// announcements are the roots of a report. Each method asks what the report said about one address.
type announcements []lab.Root

// of returns the findings that the report has for a site.
func (a announcements) of(s site) []lab.Finding {
	for _, root := range a {
		if root.Dir == s.root && root.Workspace == s.workspace {
			return root.Findings
		}
	}
	return nil
}

// covers reports whether tfrepair has diagnosed the site.
func (a announcements) covers(s site) bool {
	return slices.ContainsFunc(a, func(root lab.Root) bool { return s == site{root.Dir, root.Workspace} })
}

// warned reports whether an error or a warning about the address is still open, or its fix failed.
func (a announcements) warned(s site, address string) bool {
	return slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		return unresolved(f) && f.Severity != "info" &&
			(f.Address == address || f.Status == "failed" && names(f.Reason, address))
	})
}

// mentioned is like warned, but the summary or the evidence of the finding may also name the address.
func (a announcements) mentioned(s site, address string) bool {
	return a.warned(s, address) || slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		return unresolved(f) && f.Severity != "info" && names(f.Summary+"\n"+strings.Join(f.Evidence, "\n"), address)
	})
}

// has reports whether a finding of any site matches.
func (a announcements) has(match func(lab.Finding) bool) bool {
	return slices.ContainsFunc(a, func(root lab.Root) bool { return slices.ContainsFunc(root.Findings, match) })
}

func unresolved(f lab.Finding) bool { return f.Status == "open" || f.Status == "failed" }

func unresolvedError(f lab.Finding) bool { return unresolved(f) && f.Severity == "error" }

// ran reports whether a fix that ran is about the address, or names it in its steps.
func (a announcements) ran(s site, address string) bool {
	return slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		return f.Applied != nil && (f.Address == address || slices.ContainsFunc(f.Fixes, func(fix lab.Fix) bool {
			return fix.Kind == f.Applied.Kind && names(strings.Join(fix.Steps, "\n"), address)
		}))
	})
}

// exposed reports whether a fix that ran said that the next plan has one of these actions at the address.
func (a announcements) exposed(s site, address string, actions ...action) bool {
	return slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		return f.Applied != nil && slices.ContainsFunc(f.Applied.Exposed, func(c lab.Change) bool {
			return c.Subject == address && slices.Contains(actions, action(c.Action))
		})
	})
}

// failedBecauseOf reports whether a fix was marked as failed because of the address.
func (a announcements) failedBecauseOf(s site, address string) bool {
	return slices.ContainsFunc(a.of(s), func(f lab.Finding) bool {
		return f.Status == "failed" && names(f.Reason, address)
	})
}

// reaches reports whether a fix in another workspace of the same root said that it changes the address in this site.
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

// names reports whether the text contains the address, and not only as a part of a longer address.
func names(text, address string) bool {
	return regexp.MustCompile(`(^|[^\w.])` + regexp.QuoteMeta(address) + `($|[^\w.\[]|\.(\s|$))`).MatchString(text)
}
