package draw

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
)

// A Theme turns tones into escape sequences. The themes of this package never set the colour of Plain text or
// of the background, which the user chose.
type Theme struct {
	styles, highlights [tones]lipgloss.Style
}

// A palette has a colour for each tone that is coloured, and the cursor's background.
type palette struct {
	tones     map[Tone]color.Color
	highlight color.Color
}

// Each colour of text has a contrast of at least 4.5 to 1 on its kind of background,
// and on the highlight.
var (
	onDark = palette{map[Tone]color.Color{
		Faint:   lipgloss.Color("#a0a8b4"),
		Accent:  lipgloss.Color("#6cb6ff"),
		Good:    lipgloss.Color("#6bd47a"),
		Caution: lipgloss.Color("#e8b84a"),
		Bad:     lipgloss.Color("#ff8a80"),
		Rule:    lipgloss.Color("#5c6673"),
	}, lipgloss.Color("#303846")}
	onLight = palette{map[Tone]color.Color{
		Faint:   lipgloss.Color("#59626d"),
		Accent:  lipgloss.Color("#0757ba"),
		Good:    lipgloss.Color("#116b2f"),
		Caution: lipgloss.Color("#855200"),
		Bad:     lipgloss.Color("#b81824"),
		Rule:    lipgloss.Color("#a3acb8"),
	}, lipgloss.Color("#e1e8f2")}
	// The terminal's own colours, which its user chose to suit its background.
	onEither = palette{tones: map[Tone]color.Color{
		Accent: lipgloss.Cyan, Good: lipgloss.Green, Caution: lipgloss.Yellow, Bad: lipgloss.Red,
	}}
)

// Monochrome uses no colour, only weight and reversal.
func Monochrome() Theme { return palette{}.theme() }

// Basic suits a terminal whose background is not known.
func Basic() Theme { return onEither.theme() }

// Tuned suits a background that is known to be dark, or light.
func Tuned(dark bool) Theme {
	if dark {
		return onDark.theme()
	}
	return onLight.theme()
}

func (p palette) theme() Theme {
	var theme Theme
	for tone := range tones {
		style := lipgloss.NewStyle().Bold(tone == Strong)
		if c, ok := p.tones[tone]; ok {
			style = style.Foreground(c)
		} else {
			style = style.Faint(tone == Faint || tone == Rule).Bold(tone == Strong || tone == Accent || tone == Bad)
		}
		theme.styles[tone] = style
		if p.highlight != nil {
			theme.highlights[tone] = style.Background(p.highlight)
		} else {
			theme.highlights[tone] = lipgloss.NewStyle().Reverse(true)
		}
	}
	return theme
}

// Render returns the lines as a terminal is to receive them.
func (t *Theme) Render(lines []Line) string {
	var screen strings.Builder
	for i, line := range lines {
		if i > 0 {
			screen.WriteByte('\n')
		}
		for _, s := range line {
			switch {
			case s.highlighted:
				screen.WriteString(t.highlights[s.tone].Render(s.text))
			case s.tone == Plain:
				screen.WriteString(s.text)
			default:
				screen.WriteString(t.styles[s.tone].Render(s.text))
			}
		}
	}
	return screen.String()
}
