package ui

import (
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

func (p *previewPage) view(_ *app, width, height int) []draw.Line {
	inner := width - draw.Margin
	title := "Preview"
	if p.undoing() {
		title = "Preview of the undo"
	}
	box := draw.Box{Title: draw.Join(draw.Strong.Text(title), draw.Faint.Text(" · not run yet"))}
	switch {
	case p.task != nil:
		box.Body = draw.Faint.Wrap("Checking exactly what this would do.", inner)
	case p.err != nil:
		box.Body = draw.Paragraphs(markError.say(sentence(p.err.Error()), inner),
			draw.Plain.Wrap("Press esc to go back.", inner))
	default:
		box.Body = p.layout.of(p.preview, inner, func() []draw.Line { return p.jobs(inner) })
		box.Foot = p.question(inner)
	}
	return p.pager.draw(box, "↓", width, height)
}

// jobs returns the refusals, and then what the other jobs would do together.
func (p *previewPage) jobs(width int) []draw.Line {
	refused := lists.Where(p.preview.Jobs, func(job *executor.Job) bool { return job.Refusal != nil })
	alike := lists.GroupBy(refused, func(job *executor.Job) string { return job.Fix.Title + job.Refusal.Error() })
	refusals := lists.Map(alike, func(jobs []*executor.Job) []draw.Line { return refusal(jobs, width) })
	return draw.Paragraphs(append(refusals,
		roundPreview(p.runnable, p.preview.Diffs, p.advice(), p.undoing(), width))...)
}

// advice returns, by finding, the advice that helps the user to judge a fix that is not safe.
func (p *previewPage) advice() map[string]string {
	advice := map[string]string{}
	if !p.undoing() && p.risk() > fix.Safe {
		for i := range p.root.findings {
			advice[p.root.findings[i].ID()] = p.root.findings[i].Advice
		}
	}
	for _, job := range p.runnable {
		if job.Fix.Guess { // the advice was to choose a fix, and the user has done that
			advice[job.Finding] = "tfrepair cannot check whether this choice is right. Check it yourself before " +
				"you run it."
		}
	}
	return advice
}

// refusal is for jobs that were refused for the same reason.
func refusal(jobs []*executor.Job, width int) []draw.Line {
	why := jobs[0].Refusal.Error()
	if riskier, ok := errors.AsType[executor.RiskError](jobs[0].Refusal); ok {
		why = fmt.Sprintf("the preview raised the risk of this fix to %s. To run this fix, preview "+
			"it alone.", riskier.Risk)
	}
	lines := append(batchHeading(markError, jobs, draw.Bad.Text("will not run"), width),
		draw.Bad.Hang(draw.Space(indent), sentence(why), width)...)
	notes := gather(jobs, func(job *executor.Job) []string { return job.Notes })
	return append(lines, bullets(draw.Space(indent), notes, width)...)
}

// question says what y will do.
func (p *previewPage) question(width int) []draw.Line {
	if len(p.runnable) == 0 {
		next := "Nothing can run. Go back and choose another fix, or remove the cause and rescan."
		blocked := func(job *executor.Job) bool { return errors.Is(job.Refusal, repair.ErrBlocked) }
		if slices.ContainsFunc(p.preview.Jobs, blocked) {
			next = "Nothing can run yet. Go back, and start with the first finding."
		} else if len(p.imports()) > 0 {
			next = "Nothing can run. Correct the ID, or go back and choose another fix."
		}
		return draw.Plain.Wrap(next, width)
	}
	what := "this fix"
	if p.undoing() {
		what = "this undo"
	} else if len(p.preview.Jobs) > 1 {
		what = words.Count(len(p.runnable), "fix")
	}
	if refused := len(p.preview.Jobs) - len(p.runnable); refused > 0 {
		what += fmt.Sprintf(", and leave %d out", refused)
	}
	risk := p.risk()
	return []draw.Line{
		draw.Strong.Text("Press y to run " + what + "."),
		draw.Join(riskLabel(risk), draw.Faint.Text(": "+riskMeanings[risk])),
	}
}
