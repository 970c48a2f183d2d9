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
	if i := a.index(s); i >= 0 {
		return a[i].Findings
	}
	return nil
}

func (a announcements) index(s site) int {
	return slices.IndexFunc(a, func(root lab.Root) bool { return s == site{root.Dir, root.Workspace} })
}

// then adds a later report to this one. Of the earlier findings, it keeps those whose fix ran or failed.
func (a announcements) then(later announcements) announcements {
	all := slices.Clone(a)
	for _, root := range later {
		s := site{root.Dir, root.Workspace}
		tried := slices.DeleteFunc(slices.Clone(a.of(s)), func(f lab.Finding) bool {
			return f.Applied == nil && f.Status != "failed"
		})
		root.Findings = append(tried, root.Findings...)
		if i := a.index(s); i >= 0 {
			all[i] = root
		} else {
			all = append(all, root)
		}
	}
	return all
}

// destructiveOffer returns the ID of an open finding of these rules in the broken site, which recommends
// a destructive fix.
func (a announcements) destructiveOffer(rules []string) (id string, found bool) {
	for _, f := range a.of(brokenSite) {
		destructive := len(f.Fixes) > 0 && f.Fixes[0].Risk == "destructive"
		if destructive && f.Status == "open" && slices.Contains(rules, f.Rule) {
			return f.ID, true
		}
	}
	return "", false
}

// covers reports whether tfrepair has diagnosed the site.
func (a announcements) covers(s site) bool { return a.index(s) >= 0 }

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
