package ui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"tfrepair/internal/ui/draw"
)

// A prompt asks for one line of text, under the page. It takes every key but Ctrl-C.
type prompt struct {
	title       string
	explanation string
	verb        string // what enter does
	text        string // to start from
	hidden      bool

	// check returns why the text is not accepted, or "".
	check     func(text string) string
	changed   func(text string)
	accepted  func(text string)
	cancelled func()

	input     textinput.Model
	objection string
}

func (a *app) ask(p *prompt) {
	p.input = textinput.New()
	p.input.Prompt = ""
	p.input.SetVirtualCursor(false)
	p.input.KeyMap.Paste.SetEnabled(false) // the terminal's own paste works everywhere
	if p.hidden {
		p.input.EchoMode = textinput.EchoPassword
	}
	p.input.SetValue(p.text)
	p.input.Focus()
	a.prompt = p
}

func (p *prompt) actions(a *app) actions {
	var as actions
	as.add(keyEnter, p.verb, func() {
		if p.check != nil {
			p.objection = p.check(p.input.Value())
			if p.objection != "" {
				return
			}
		}
		a.prompt = nil
		p.accepted(p.input.Value())
	})
	as.add(keyBack, "cancel", func() {
		a.prompt = nil
		if p.cancelled != nil {
			p.cancelled()
		}
	})
	return as
}

// edit passes a key or a paste to the input.
func (p *prompt) edit(msg tea.Msg) {
	p.objection = ""
	if paste, ok := msg.(tea.PasteMsg); ok {
		// The input would turn line breaks into spaces, which would silently corrupt a certificate.
		paste.Content = strings.TrimRight(paste.Content, "\r\n")
		if strings.ContainsAny(paste.Content, "\r\n") {
			p.objection = "The pasted text has several lines, but this field accepts only one line."
			return
		}
		msg = paste
	}
	p.input, _ = p.input.Update(msg) // its commands only blink a virtual cursor
	if p.changed != nil {
		p.changed(p.input.Value())
	}
}

// view returns the prompt's box, and the cursor on its last line of content.
func (p *prompt) view(width, height int) ([]draw.Line, *tea.Cursor) {
	inner, label := width-draw.Margin, draw.Accent.Text("> ")
	if room := inner - label.Width() - 1; p.input.Width() != room {
		p.input.SetWidth(room)
		p.input.SetCursor(p.input.Position()) // scrolls the text to the new width
	}
	body := append(markError.say(p.objection, inner), draw.Plain.Wrap(p.explanation, inner)...)
	body = body[:clamp(height-draw.Frame-1, 0, len(body))]
	body = append(body, draw.Join(label, draw.Plain.Text(p.input.View())))
	box := draw.Box{Title: draw.Strong.Text(p.title), Body: body}
	return box.Draw(width, len(body)+draw.Frame),
		tea.NewCursor(draw.Margin/2+label.Width()+p.input.Cursor().X, len(body))
}
