package report

import (
	"fmt"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
)

var (
	severityTints = map[detect.Severity]tint{detect.Error: red, detect.Warning: yellow, detect.Info: blue}
	riskTints     = map[fix.Risk]tint{fix.Safe: green, fix.Review: yellow, fix.Destructive: red}
)

func (r Report) text(style Style) string {
	p := &page{Style: style}
	if len(r.Roots) == 1 {
		p.findings(r.Roots[0])
	} else {
		p.overview(r)
		p.roots(r.Roots)
	}
	if hint := r.adoptHint(); hint != "" {
		p.gap()
		p.prose("", "", hint)
		p.verbatim("  ", p.paint(cyan, r.Adopt))
	}
	// With a single root, an error is printed last, on stderr, and replaces the summary line.
	if len(r.Roots) != 1 || r.Roots[0].Error == "" {
		p.gap()
		p.prose("", "", p.paint(bold, r.summaryLine()))
	}
	p.dryRun(r)
	return Defuse(p.String())
}

// roots gives the details of the roots that have any.
func (p *page) roots(roots []Root) {
	for _, root := range roots {
		totals := Report{Roots: []Root{root}}.Totals()
		if root.Error != "" || len(root.Findings) > totals.Ignored {
			p.gap()
			p.verbatim("", p.paint(bold, "==> "+root.heading()))
			p.findings(root)
		}
		if root.Error != "" {
			p.gap()
			p.prose(p.paint(red, "error")+": ", "  ", root.Error)
		}
	}
}

func (p *page) findings(root Root) {
	for _, f := range root.entriesInOrder() {
		p.gap()
		p.finding(root, f)
	}
}

func (p *page) finding(root Root, f Finding) {
	p.prose(p.paint(f.tint(), f.label()+"["+f.Rule+"]")+": ", "    ", p.paint(bold, f.Summary))
	place := under(root.Source.Local, f.Location).String()
	if place != "" && f.Address != "" {
		place += ": "
	}
	place += f.Address
	if place != "" {
		p.verbatim("  "+p.paint(blue, "-->")+" ", place)
	}
	p.details(f)
}

// details gives the evidence, the fix that ran, and the fixes that can run.
func (p *page) details(f Finding) {
	if f.Status != Fixed {
		for _, evidence := range f.Evidence {
			p.prose("    "+p.paint(blue, "-")+" ", "      ", evidence)
		}
	}
	p.section("chain of causes", f.causeLines())
	if len(f.others) > 0 {
		p.verbatim("    ", p.paint(faint, othersLabel+":"))
	}
	for _, line := range f.otherLines() {
		p.prose("      "+p.paint(blue, "-")+" ", "        ", line)
	}
	if f.Applied != nil {
		p.applied(*f.Applied)
	}
	if f.Reason != "" {
		p.labelled(red, f.reasonLabel(), f.Reason)
	}
	if f.Advice != "" {
		p.labelled(blue, "help", f.Advice)
	}
	switch {
	case f.Preview != nil:
		p.preview("would", *f.Preview)
	case f.Unresolved():
		for i, offer := range f.Fixes {
			label := "fix"
			if i > 0 {
				label = "or"
			}
			p.offer(label, offer)
		}
	}
}

func (f Finding) tint() tint {
	if f.Status == Fixed {
		return green
	}
	return severityTints[f.Severity]
}

func (p *page) labelled(t tint, label, text string) {
	p.prose("  "+p.paint(t, label)+": ", "    ", text)
}

func (p *page) title(label string, f Fix) {
	p.labelled(riskTints[f.Risk], f.labelled(label), f.Title)
}

// labelled gives "fix (review)", or for a group "fix (review), for all 9".
func (f Fix) labelled(label string) string {
	return strings.TrimSuffix(fmt.Sprintf("%s (%s), %s", label, f.Risk, f.Scope), ", ")
}

// byHand introduces the steps of a fix that has no command.
func (f Fix) byHand() string {
	if f.NeedsRun {
		return "by hand, in a remote run"
	}
	return "by hand, in the source of this copied or downloaded module"
}

func (p *page) offer(label string, f Fix) {
	p.title(label, f)
	if f.Command == "" {
		p.section(f.byHand(), f.Steps)
	} else {
		p.verbatim("      ", p.paint(cyan, f.Command))
	}
}

func (p *page) applied(a Applied) {
	p.labelled(green, "ran", fmt.Sprintf("%s (repair %s)", a.Title, a.JournalID))
	p.appliedDetails(a)
}

func (p *page) appliedDetails(a Applied) {
	p.section("the next plan now has these changes", changeLines(a.NextPlanChanges))
	if len(a.Undo) > 0 {
		p.section("undo", []string{p.paint(cyan, a.Command)})
		p.section("or by hand", a.Undo)
	}
	p.section("cannot be undone", a.Irreversible)
}

// approveLead introduces the command that runs what a dry run showed.
const approveLead = "This command runs exactly these steps, and refuses if they have changed:"

func (p *page) dryRun(r Report) {
	if r.Digest == "" {
		return
	}
	rows := [][]string{{"digest", r.Digest}}
	for _, root := range r.Roots {
		switch {
		case root.Serial == nil:
		case len(r.Roots) > 1:
			rows = append(rows, []string{root.Label(), root.basis()})
		default:
			rows = append(rows, basisRows(*root.Serial, root.LockID)...)
		}
	}
	p.gap()
	p.verbatim("", "This was a dry run: nothing has changed.")
	p.table("  ", rows)
	if r.Approve != "" {
		p.verbatim("", approveLead)
		p.verbatim("  ", p.paint(cyan, r.Approve))
	}
}

func basisRows(serial uint64, lockID string) [][]string {
	rows := [][]string{{"state serial", fmt.Sprint(serial)}}
	if lockID != "" {
		rows = append(rows, []string{"lock ID", lockID})
	}
	return rows
}

func (p *page) preview(label string, preview Preview) {
	p.title(label, preview.Fix)
	p.previewDetails(preview)
}

func (p *page) previewDetails(preview Preview) {
	if preview.sample {
		p.verbatim("    ", p.paint(faint, "only the first finding's steps, edits and undo are shown; --verbose "+
			"shows all"))
	}
	p.section("steps", preview.Steps)
	p.section("changes", changeLines(preview.Changes))
	p.section("the next plan will then have these changes", changeLines(preview.NextPlanChanges))
	p.section("edits", lists.Map(preview.Diffs, p.paintDiff))
	p.section("notes", preview.Notes)
	p.section("undo", preview.Undo)
	p.section("cannot be undone", preview.Irreversible)
}

func (p *page) section(name string, lines []string) {
	if len(lines) > 0 {
		p.verbatim("    ", p.paint(faint, name+":"))
	}
	for _, line := range lines {
		p.verbatim("      ", line)
	}
}

func changeLines(changes []Change) []string {
	var lines []string
	for _, change := range changes {
		lines = append(lines, change.Subject+": "+change.Action)
		for _, a := range change.Attributes {
			if a.Before == "" || a.Before == "null" {
				lines = append(lines, fmt.Sprintf("  %s = %s", a.Name, a.After))
			} else {
				lines = append(lines, fmt.Sprintf("  %s = %s -> %s", a.Name, a.Before, a.After))
			}
		}
	}
	return lines
}

func (p *page) paintDiff(diff string) string {
	lines := strings.Split(strings.TrimRight(diff, "\n"), "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "+") {
			lines[i] = p.paint(green, line)
		} else if strings.HasPrefix(line, "-") {
			lines[i] = p.paint(red, line)
		}
	}
	return strings.Join(lines, "\n")
}
