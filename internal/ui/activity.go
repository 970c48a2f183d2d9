package ui

import (
	"cmp"
	"fmt"
	"time"

	"tfrepair/internal/progress"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// An activity is what a task has reported so far.
type activity struct {
	started time.Time
	phase   string
	waiting string
	refresh progress.Event
	steps   []step
}

// A step is one write of a repair, with what Terraform printed during it.
type step struct {
	name    string
	state   progress.Kind // StepStarted, StepDone or StepFailed
	output  []string
	dropped int
	layout  layout[int] // by the number of lines
}

// maxOutput is how many of a step's last lines are kept for the screen.
const maxOutput = 500

func (a *activity) note(event progress.Event) {
	a.waiting = ""
	switch event.Kind {
	case progress.Phase:
		a.phase, a.refresh = event.Text, progress.Event{}
	case progress.Refresh:
		a.refresh = event
	case progress.Waiting:
		a.waiting = event.Text
	case progress.StepStarted:
		a.steps = append(a.steps, step{name: event.Text, state: event.Kind})
		a.phase, a.refresh = fmt.Sprintf("Step %d", len(a.steps)), progress.Event{}
	case progress.StepDone, progress.StepFailed, progress.Output:
		if len(a.steps) > 0 {
			a.steps[len(a.steps)-1].note(event)
		}
		if event.Kind != progress.Output {
			a.phase = "Checking the result"
		}
	}
}

func (s *step) note(event progress.Event) {
	if event.Kind != progress.Output {
		s.state = event.Kind
		return
	}
	s.output = append(s.output, event.Text)
	if len(s.output) > maxOutput {
		s.output = s.output[1:]
		s.dropped++
	}
}

func (a *activity) spinner(now time.Time) draw.Line {
	const frames = `|/-\`
	i := int(now.Sub(a.started)/frame) % len(frames)
	return draw.Accent.Text(frames[i : i+1])
}

// counted returns the number of resources refreshed so far, or "" if no refresh is running.
func (a *activity) counted() string {
	switch r := a.refresh; {
	case r.Total > 0:
		// Data sources are refreshed too, and are not in the total.
		return fmt.Sprintf("%d/%d refreshed", min(r.Done, r.Total), r.Total)
	case r.Done > 0:
		return fmt.Sprintf("%d refreshed", r.Done)
	default:
		return ""
	}
}

// status returns the current work and how long it has run. The second line names the slowest resource.
func (a *activity) status(now time.Time, width int) []draw.Line {
	elapsed := draw.Faint.Text(duration(now.Sub(a.started)))
	line := draw.Join(a.spinner(now), draw.Space(1), draw.Plain.Text(sentence(cmp.Or(a.waiting, a.phase))))
	if a.refresh.Total > 0 {
		elapsed = draw.Join(draw.Bar(a.refresh.Done, a.refresh.Total, clamp(width/4, 0, 40)),
			draw.Plain.Text(" "+a.counted()+"  "), elapsed)
	} else if counted := a.counted(); counted != "" {
		elapsed = draw.Join(draw.Plain.Text(counted+"  "), elapsed)
	}
	var slowest draw.Line
	if a.refresh.Text != "" {
		label, took := "  slowest: ", " ("+duration(now.Sub(a.refresh.Since))+")"
		slowest = draw.Faint.Text(label + draw.Abridge(a.refresh.Text, width-len(label)-len(took)) + took)
	}
	return []draw.Line{draw.Spread(line, elapsed, width), slowest}
}

// log returns each step with its output.
func (a *activity) log(now time.Time, width int) []draw.Line {
	var lines []draw.Line
	for i := range a.steps {
		if s := &a.steps[i]; s.state == progress.StepStarted {
			lines = append(lines, s.draw(draw.Join(a.spinner(now), draw.Space(1)), width)...)
		} else {
			m := markDone
			if s.state == progress.StepFailed {
				m = markError
			}
			lines = append(lines, s.layout.of(s.dropped+len(s.output), width, func() []draw.Line {
				return s.draw(m.label(), width)
			})...)
		}
	}
	return lines
}

func (s *step) draw(label draw.Line, width int) []draw.Line {
	lines := draw.Plain.Hang(label, s.name, width)
	if s.dropped > 0 {
		lines = append(lines, draw.Faint.Text("    … "+words.Count(s.dropped, "earlier line")))
	}
	for _, text := range s.output {
		lines = append(lines, draw.Faint.Hang(draw.Space(2*indent), text, width)...)
	}
	return lines
}
