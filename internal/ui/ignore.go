package ui

import (
	"path/filepath"
	"strings"

	"tfrepair/internal/repair"
)

func (p *findingsPage) askIgnore(a *app, f *repair.Finding) {
	r, id := p.root, f.ID()
	a.ask(&prompt{
		title:       "Why is it to be ignored?",
		explanation: "This adds a rule for " + id + " to .tfrepair.hcl, which check and --fix follow too.",
		verb:        "ignore",
		check: func(reason string) string {
			if strings.TrimSpace(reason) == "" {
				return "Give a reason, for whoever reads the rule next."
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
			r.changes = append(r.changes,
				change{mark: markIgnored, verb: "ignored", finding: id, notes: []string{"The rule is in " + file}})
			a.notify(markDone, "Ignored. The rule is in "+file+".")
		},
	})
}
