package ui

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// jobHeading names a fix and the finding that it is for.
func jobHeading(m mark, job *executor.Job, right draw.Line, width int) []draw.Line {
	return append(titled(m.label(), draw.Strong, job.Fix.Title, right, width),
		draw.Faint.Hang(draw.Space(indent), job.Finding, width)...)
}

// maxNamed is how many findings a caution names.
const maxNamed = 2

// batchHeading names a fix and the findings that it is for.
func batchHeading(m mark, jobs []*executor.Job, right draw.Line, width int) []draw.Line {
	if len(jobs) == 1 {
		return jobHeading(m, jobs[0], right, width)
	}
	title := repair.JoinTitles(lists.Map(jobs, func(job *executor.Job) string { return job.Fix.Title }))
	findings := lists.Map(jobs, func(job *executor.Job) string { return job.Finding })
	return append(titled(m.label(), draw.Strong, title, right, width),
		draw.Join(draw.Space(indent), draw.Faint.Text(severalFindings(findings, width-indent))))
}

// severalFindings counts findings, and names the first by its ID, on one line.
func severalFindings(ids []string, width int) string {
	lead := fmt.Sprintf("for %d findings, such as ", len(ids))
	return lead + draw.Abridge(ids[0], width-len(lead))
}

// batches groups the jobs that share a heading. It groups by title, or by kind if the titles would fill the screen.
func batches(jobs []*executor.Job) [][]*executor.Job {
	byTitle := lists.GroupBy(jobs, func(j *executor.Job) string { return j.Risk.String() + j.Fix.Title })
	if len(byTitle) <= repair.ShownMembers {
		return byTitle
	}
	return lists.GroupBy(jobs, func(j *executor.Job) string { return j.Risk.String() + string(j.Fix.Kind) })
}

// gather returns the distinct texts that a function gives for the jobs.
func gather(jobs []*executor.Job, of func(*executor.Job) []string) []string {
	return lists.Where(lists.Distinct(slices.Concat(lists.Map(jobs, of)...)), func(text string) bool {
		return text != ""
	})
}

func commandsOfJobs(jobs []*executor.Job) []string {
	return fix.JoinScripts(lists.Map(jobs, func(job *executor.Job) []string { return job.Commands }))
}

// cautions returns the notes and the irreversible effects of the jobs under one heading. A caution that does
// not apply to every job names its findings.
func cautions(jobs []*executor.Job, width int) []draw.Line {
	type caution struct{ text, finding string }
	var all []caution
	for _, job := range jobs {
		for _, note := range job.Notes {
			all = append(all, caution{sentence(note), job.Finding})
		}
		for _, effect := range job.Irreversible {
			all = append(all, caution{"Cannot be undone: " + effect, job.Finding})
		}
	}
	var lines []draw.Line
	for _, same := range lists.GroupBy(all, func(c caution) string { return c.text }) {
		text := same[0].text
		if len(same) < len(jobs) {
			text += " (" + words.Few(lists.Map(same, func(c caution) string { return c.finding }), maxNamed) + ")"
		}
		lines = append(lines, markWarning.say(text, width)...)
	}
	return lines
}

// roundPreview returns what some jobs would do together, starting with the effects that cannot be undone.
func roundPreview(jobs []*executor.Job, diffs []string, advice map[string]string, undoing bool, width int) []draw.Line {
	inner := width - indent
	var headings, edits []draw.Line
	for _, batch := range batches(jobs) {
		headings = append(headings, batchHeading(markPointer, batch, riskLabel(batch[0].Risk), width)...)
		headings = append(headings, draw.Label(draw.Space(indent), cautions(batch, inner))...)
	}
	for _, text := range diffs {
		edits = append(edits, fileDiff(text, inner)...)
	}
	prose := func(of func(*executor.Job) string) []draw.Line {
		texts := gather(jobs, func(job *executor.Job) []string { return []string{of(job)} })
		return draw.Plain.Wrap(strings.Join(texts, "\n"), inner)
	}
	var done, left []executor.Change
	for _, job := range jobs {
		done, left = append(done, job.Changes...), append(left, job.NextPlanChanges...)
	}
	lastFirst := slices.Clone(jobs)
	slices.Reverse(lastFirst)
	undo := commandLines(fix.JoinScripts(lists.Map(lastFirst, func(j *executor.Job) []string { return j.Undo })), inner)
	if len(undo) == 0 && len(jobs) > 0 && !undoing {
		undo = draw.Plain.Wrap("Nothing: no part of this can be reversed.", inner)
	}
	return draw.Paragraphs(
		headings,
		section("Before you run it", prose(func(job *executor.Job) string { return advice[job.Finding] })),
		section("Changes", changes(done, inner)),
		section("File edits", edits),
		section("Changes left for your next apply", changes(left, inner)),
		section("Equivalent commands", commandLines(commandsOfJobs(jobs), inner)),
		section("What undo would do", undo),
		section("Afterwards", prose(func(job *executor.Job) string { return job.Fix.Afterwards })),
	)
}

// changes draws a plan with Terraform's own signs.
func changes(all []executor.Change, width int) []draw.Line {
	var lines []draw.Line
	for _, change := range all {
		m := actionMark(change.Action)
		lines = append(lines, draw.Plain.Hang(m.label(), change.Subject+": "+change.Action, width)...)
		for _, attr := range change.Attributes {
			lines = append(lines, draw.Label(draw.Space(2*indent), changedValue(attr, width-2*indent))...)
		}
	}
	return lines
}

func actionMark(action string) mark {
	switch verb, _, _ := strings.Cut(action, " "); verb {
	case "add", "create", "import", "write":
		return markAdded
	case "delete", "forget", "disable":
		return markRemoved
	case "replace":
		return mark{"±", draw.Bad}
	default:
		return markChanged
	}
}

func changedValue(attr executor.Attribute, width int) []draw.Line {
	name := draw.Plain.Text(attr.Name + " = ")
	if attr.Before == "" || attr.Before == "null" {
		line := draw.Join(name, draw.Good.Text(attr.After))
		if line.Width() <= width {
			return []draw.Line{line}
		}
		return append(draw.Plain.Wrap(attr.Name, width),
			draw.Label(draw.Space(indent), markAdded.say(attr.After, width-indent))...)
	}
	line := draw.Join(name, draw.Bad.Text(attr.Before), draw.Faint.Text(" → "),
		draw.Good.Text(attr.After))
	if line.Width() <= width {
		return []draw.Line{line}
	}
	both := slices.Concat(markRemoved.say(attr.Before, width-indent), markAdded.say(attr.After, width-indent))
	return append(draw.Plain.Wrap(attr.Name, width), draw.Label(draw.Space(indent), both)...)
}

func fileDiff(diff string, width int) []draw.Line {
	var lines []draw.Line
	for text := range strings.Lines(diff) {
		tone := draw.Plain
		switch {
		case strings.HasPrefix(text, "+++"), strings.HasPrefix(text, "---"), strings.HasPrefix(text, "@@"):
			tone = draw.Faint
		case text[0] == '+':
			tone = draw.Good
		case text[0] == '-':
			tone = draw.Bad
		}
		lines = append(lines, tone.Wrap(text, width)...)
	}
	return lines
}
