package ui

import (
	"path/filepath"
	"strings"

	"tfrepair/internal/repair"
)

func (p *findingsPage) askIgnore(a *app, f *repair.Finding) {
	r, id := p.root, f.ID()
	a.ask(&prompt{
		title:       "Why should this finding be ignored?",
		explanation: "This adds an ignore block for " + id + " to .tfrepair.hcl. It also applies to check and --fix.",
		verb:        "ignore",
		check: func(reason string) string {
			if strings.TrimSpace(reason) == "" {
				return "Give a reason, for the next person who reads the ignore block."
			}
			return ""
		},
		accepted: func(reason string) {
			d, file, err := r.session.Ignore(id, reason)
			if err != nil {
				a.notify(markError, sentence(err.Error())+".")
				return
			}
			if near, err := filepath.Rel(d.Dir, file); err == nil {
				file = near
			}
			a.popTo(p)
			r.diagnosed(d, nil)
			where := "The ignore block is in " + file
			r.changes = append(r.changes,
				change{mark: markIgnored, verb: "ignored", finding: id, notes: []string{where}})
			a.notify(markDone, "Ignored. "+where+".")
		},
	})
}
