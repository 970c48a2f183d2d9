package ui

import (
	"slices"
	"strings"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/ui/draw"
)

// jobHeading names a fix and the finding that it is for.
func jobHeading(m mark, job *executor.Job, right draw.Line, width int) []draw.Line {
	return append(titled(m.label(), draw.Strong, job.Fix.Title, right, width),
		draw.Faint.Hang(draw.Space(indent), job.Finding, width)...)
}

// jobPreview returns what a job would do, what cannot be taken back first.
func jobPreview(job *executor.Job, advice string, undoing bool, width int) []draw.Line {
	inner := width - indent
	var diffs []draw.Line
	for _, text := range job.Diffs {
		diffs = append(diffs, fileDiff(text, inner)...)
	}
	var cautions []draw.Line
	for _, note := range job.Notes {
		cautions = append(cautions, markWarning.say(sentence(note), inner)...)
	}
	for _, lasting := range job.Irreversible {
		cautions = append(cautions, markWarning.say("Cannot be undone: "+lasting, inner)...)
	}
	undo := commandLines(job.Undo, inner)
	if len(undo) == 0 && !undoing {
		undo = draw.Plain.Wrap("Nothing: no part of this fix can be reversed.", inner)
	}
	return draw.Paragraphs(
		append(jobHeading(markPointer, job, riskLabel(job.Risk), width), draw.Label(draw.Space(indent), cautions)...),
		section("Before you run it", draw.Plain.Wrap(advice, inner)),
		section("Changes", changes(job.Changes, inner)),
		section("File edits", diffs),
		section("Left for your next apply", changes(job.NextPlanChanges, inner)),
		section("Equivalent commands", commandLines(job.Commands, inner)),
		section("What undo would do", undo),
		section("Afterwards", draw.Plain.Wrap(job.Fix.Afterwards, inner)),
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
	case "create", "import", "write":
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
