package ui

import (
	"tfrepair/internal/fix"
	"tfrepair/internal/ui/draw"
)

// A mark has a shape that means the same as its colour, for users who cannot see colour.
type mark struct {
	glyph string
	tone  draw.Tone
}

var (
	markError     = mark{"✗", draw.Bad}
	markWarning   = mark{"!", draw.Caution}
	markInfo      = mark{"i", draw.Accent}
	markUnchecked = mark{"?", draw.Caution}
	markDone      = mark{"✓", draw.Good}
	markIgnored   = mark{"-", draw.Faint}
	markSelected  = mark{"*", draw.Accent}
	markItem      = mark{"·", draw.Faint}
	markPointer   = mark{"▸", draw.Accent}

	markAdded   = mark{"+", draw.Good}
	markRemoved = mark{"-", draw.Bad}
	markChanged = mark{"~", draw.Caution}
)

// label returns the mark as it goes before text.
func (m mark) label() draw.Line { return m.tone.Text(m.glyph + " ") }

// say returns the mark and the text, both in the mark's tone.
func (m mark) say(text string, width int) []draw.Line { return m.tone.Hang(m.label(), text, width) }

func riskTone(risk fix.Risk) draw.Tone {
	return [...]draw.Tone{fix.Safe: draw.Good, fix.Review: draw.Caution, fix.Destructive: draw.Bad}[risk]
}

func riskLabel(risk fix.Risk) draw.Line { return riskTone(risk).Text(risk.String()) }

// riskMeanings says what each risk promises.
var riskMeanings = [...]string{
	fix.Safe:        "loses nothing that works, takes nothing that others may own",
	fix.Review:      "reversible or already planned, but needs your judgement",
	fix.Destructive: "may lose something permanently",
}
