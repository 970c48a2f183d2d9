package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/words"
)

// The sizes, in bytes, that a Markdown report stays within.
const (
	// CommentLimit leaves room, under GitHub's 65,536 characters, for what a bot
	// writes around the report.
	CommentLimit = 60_000
	// SummaryLimit is just under 1 MiB. GitHub drops a step's summary that is larger.
	SummaryLimit = 1_000_000
)

// These limits keep one finding, or the list of roots, from using all the space.
const (
	maxQuote    = 4000   // bytes
	maxPreview  = 20_000 // bytes
	maxEvidence = 20
	maxRows     = 100
)

// Summary returns the Markdown report for a GitHub Actions step's summary. used is the number of bytes that the
// summary already has.
func (r Report) Summary(used int, verbose bool) string {
	if verbose {
		r = r.ungrouped()
	}
	return r.markdown(SummaryLimit - used)
}

// A section is the Markdown of one finding, or of one root's error.
type section struct {
	root    int
	urgency int
	text    string
}

// markdown leaves out the least urgent findings if the report does not fit the limit, and says so.
func (r Report) markdown(limit int) string {
	const reserve = 200 // for the line that counts the omitted findings
	head := "### tfrepair: " + escape(r.summaryLine()) + "\n\n" + r.markdownDryRun() + r.markdownOverview()
	foot := r.markdownAdopt()
	sections := r.sections()
	order := make([]int, len(sections))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sections[b].urgency, sections[a].urgency) })

	room, omitted, headed := limit-len(head)-len(foot)-reserve, 0, map[int]bool{}
	for _, i := range order {
		s := &sections[i]
		size := len(s.text)
		if !headed[s.root] {
			size += len(r.markdownHeading(s.root))
		}
		if size > room {
			s.text, omitted = "", omitted+1
			continue
		}
		room, headed[s.root] = room-size, true
	}

	var b strings.Builder
	b.WriteString(head)
	for _, s := range sections {
		if headed[s.root] {
			b.WriteString(r.markdownHeading(s.root))
			headed[s.root] = false
		}
		b.WriteString(s.text)
	}
	b.WriteString(foot)
	if omitted > 0 {
		fmt.Fprintf(&b, "**%s left out to fit the size limit.** The text and JSON reports have everything.\n",
			countPhrase(omitted, "finding is", "findings are"))
	}
	return strings.TrimRight(b.String(), "\n") + "\n"
}

func (r Report) sections() []section {
	const aboveAnySeverity = 10
	var sections []section
	for i, root := range r.Roots {
		if root.Error != "" {
			sections = append(sections,
				section{i, aboveAnySeverity, Defuse(paragraph("**Not finished:** ", root.Error))})
		}
		for _, f := range root.entriesInOrder() {
			urgency := int(f.Severity)
			if f.Applied != nil || f.Preview != nil {
				urgency = aboveAnySeverity // a write, done or planned, must be shown
			}
			sections = append(sections, section{i, urgency, Defuse(f.markdown(root))})
		}
	}
	return sections
}

func (r Report) markdownHeading(root int) string {
	if len(r.Roots) == 1 {
		return ""
	}
	return "### " + escape(r.Roots[root].heading()) + "\n\n"
}

func (r Report) markdownDryRun() string {
	if r.Digest == "" {
		return ""
	}
	text := "This was a dry run: nothing has changed. Digest " + code(r.Digest)
	if len(r.Roots) == 1 && r.Roots[0].Serial != nil {
		text += ", " + escape(r.Roots[0].basis())
	}
	if r.Approve == "" {
		return text + ".\n\n"
	}
	return text + ". " + approveLead + "\n\n" + fenced("sh", r.Approve) + "\n"
}

func (r Report) markdownOverview() string {
	if len(r.Roots) == 1 {
		return ""
	}
	var b strings.Builder
	listed, rest := r.overview()
	if len(listed) > 0 {
		b.WriteString("| Root | Result |\n|---|---|\n")
	}
	for _, root := range listed[:min(len(listed), maxRows)] {
		result := root.summaryLine()
		if basis := root.basis(); basis != "" {
			result += " At " + basis + "."
		}
		fmt.Fprintf(&b, "| %s | %s |\n", escapeAll(root.heading()), escapeAll(result))
	}
	if more := len(listed) - maxRows; more > 0 {
		fmt.Fprintf(&b, "| and %d more | |\n", more)
	}
	if rest != "" {
		b.WriteString("\n" + escape(rest) + "\n")
	}
	return strings.TrimLeft(b.String(), "\n") + "\n"
}

func (r Report) markdownAdopt() string {
	if hint := r.adoptHint(); hint != "" {
		return Defuse(hint + "\n\n" + fenced("sh", r.Adopt) + "\n")
	}
	return ""
}

func (f Finding) markdown(root Root) string {
	var b strings.Builder
	fmt.Fprintf(&b, "#### %s: %s\n\n%s",
		words.Capitalised(f.label()), escape(clip(f.Summary, maxQuote)), code(f.Rule))
	if f.Address != "" {
		b.WriteString(" on " + code(f.Address))
	}
	if !f.Location.IsZero() {
		b.WriteString(" at " + code(under(root.Source.Repository, f.Location).String()))
	}
	b.WriteString("\n\n")
	if f.Status != Fixed {
		b.WriteString(bullets(f.Evidence))
	}
	if lines := f.causeLines(); len(lines) > 0 {
		b.WriteString("**Chain of causes:**\n\n" + fenced("text", clip(strings.Join(lines, "\n"), maxQuote)) + "\n")
	}
	if len(f.others) > 0 {
		b.WriteString("**" + words.Capitalised(othersLabel) + ":**\n\n" + bullets(f.otherLines()))
	}
	if a := f.Applied; a != nil {
		var details page
		details.appliedDetails(*a)
		fmt.Fprintf(&b, "**Ran:** %s (repair %s)\n\n", escape(a.Title), code(a.JournalID))
		if details.Len() > 0 {
			b.WriteString(fenced("text", clip(details.String(), maxPreview)) + "\n")
		}
	}
	if f.Reason != "" {
		b.WriteString(paragraph("**"+words.Capitalised(f.reasonLabel())+":** ", f.Reason))
	}
	if f.Advice != "" {
		b.WriteString(paragraph("**Help:** ", f.Advice))
	}
	switch {
	case f.Preview != nil:
		var details page
		details.previewDetails(*f.Preview)
		fmt.Fprintf(&b, "**%s:** %s\n\n%s\n", f.Preview.labelled("Would"), escape(f.Preview.Title),
			fenced("text", clip(details.String(), maxPreview)))
	case f.Unresolved():
		label := "Fix"
		for _, offer := range f.Fixes {
			fmt.Fprintf(&b, "**%s:** %s\n\n", offer.labelled(label), escape(offer.Title))
			label = "Or"
			if offer.Command == "" {
				b.WriteString(words.Capitalised(offer.byHand()) + ":\n\n" +
					fenced("text", clip(strings.Join(offer.Steps, "\n"), maxQuote)) + "\n")
			} else {
				b.WriteString(fenced("sh", offer.Command) + "\n")
			}
		}
	}
	return b.String()
}

func bullets(items []string) string {
	var b strings.Builder
	for _, item := range items[:min(len(items), maxEvidence)] {
		first, rest, _ := strings.Cut(clip(item, maxQuote), "\n")
		b.WriteString("- " + escape(first) + "\n")
		if rest != "" {
			for line := range strings.Lines(fenced("text", rest)) {
				b.WriteString("  " + line)
			}
		}
	}
	if more := len(items) - maxEvidence; more > 0 {
		fmt.Fprintf(&b, "- and %d more\n", more)
	}
	if len(items) > 0 {
		b.WriteByte('\n')
	}
	return b.String()
}

// paragraph writes sentences as prose, and the lines between them as code.
func paragraph(lead, text string) string {
	var b strings.Builder
	lines := strings.Split(strings.TrimSpace(clip(text, maxQuote)), "\n")
	for len(lines) > 0 {
		b.WriteString(lead + escape(lines[0]) + "\n\n")
		lead, lines = "", lines[1:]
		end := slices.IndexFunc(lines, isSentence)
		if end < 0 {
			end = len(lines)
		}
		if block := strings.Trim(strings.Join(lines[:end], "\n"), "\n"); block != "" {
			b.WriteString(fenced("text", block) + "\n")
		}
		lines = lines[end:]
	}
	return b.String()
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + " [shortened: the text report has the rest]"
}
