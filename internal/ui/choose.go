package ui

import (
	"cmp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// A treatment is one thing that can be done about an attribute.
type treatment struct {
	kind          fix.Kind
	name, meaning string
}

var treatments = []treatment{
	{fix.KindApply, "undo", "An apply sets the attribute back to its configured value."},
	{fix.KindEdit, "keep", "The live value is written into your configuration. If that is not possible, the " +
		"attribute is added to ignore_changes."},
	{fix.KindIgnore, "ignore", "The attribute is added to ignore_changes, so Terraform applies no later change to it."},
	{"", "leave", "The attribute is not changed now. You then cannot undo any other attribute, because that apply " +
		"would undo this attribute too."},
}

// choosePage takes a choice for each attribute of a finding, and previews all the choices together.
type choosePage struct {
	root    *root
	finding *repair.Finding
	// offered are the treatments that the finding has, and chosen holds an index into offered for each attribute.
	offered []treatment
	chosen  []int
	cursor  cursor
}

func (a *app) chooseByAttribute(r *root, f *repair.Finding) {
	p := &choosePage{root: r, finding: f}
	p.offered = lists.Where(treatments, func(t treatment) bool {
		return t.kind != fix.KindApply || slices.ContainsFunc(f.Offers, func(o repair.Offer) bool {
			return o.Kind == t.kind
		})
	})
	first := slices.IndexFunc(p.offered, func(t treatment) bool {
		return t.kind == "" || t.kind == f.Offers[0].Kind && !f.Offers[0].OnRequest
	})
	p.chosen = slices.Repeat([]int{first}, len(f.Attributes))
	a.push(p)
}

func (p *choosePage) actions(a *app) actions {
	cycle := func(by int) func() {
		return func() { p.chosen[p.cursor.at] = (p.chosen[p.cursor.at] + by + len(p.offered)) % len(p.offered) }
	}
	var as actions
	as.whenIdle(true, keyEnter, "preview", func() {
		kinds := lists.Map(p.chosen, func(i int) fix.Kind { return p.offered[i].kind })
		a.preview(p.root, []repair.Choice{repair.OneFix.PickByAttribute(p.finding, kinds)})
	})
	as.add(keyNextFix, "other choice", cycle(1))
	as.add(keyPriorFix, "", cycle(-1))
	as.add(keyBack, "back", a.pop)
	as.add(keyChoose, "", a.pop)
	return append(as, p.cursor.actions(len(p.chosen))...)
}

func (p *choosePage) view(_ *app, width, height int) []draw.Line {
	const rows, meaningRows = 4, 2
	inner, current := width-draw.Margin, p.offered[p.chosen[p.cursor.at]]
	name := draw.Abridge(subject(&p.finding.Finding), inner-len("Each attribute of  "))
	box := draw.Box{
		Title:     draw.Strong.Text("Each attribute of " + name),
		FootTitle: draw.Strong.Text(words.Capitalised(current.name)),
		Foot:      draw.Fill(draw.Plain.Wrap(current.meaning, inner), meaningRows),
	}
	return p.cursor.draw(box, len(p.chosen), rows, p.entry, width, height)
}

func (p *choosePage) entry(i, width int) []draw.Line {
	attribute := p.finding.Attributes[i]
	choices := draw.Space(indent)
	for j, t := range p.offered {
		if j == p.chosen[i] {
			choices = draw.Join(choices, draw.Accent.Text("["+t.name+"]"), draw.Space(1))
		} else {
			choices = draw.Join(choices, draw.Faint.Text(" "+t.name+" "), draw.Space(1))
		}
	}
	titles := lists.Map(around(p.finding.Attributes, i), attributeTitle)
	return slices.Concat([]draw.Line{draw.Strong.Text(draw.Distinguish(attributeTitle(attribute), titles, width))},
		whatChanged(attribute, width), []draw.Line{choices})
}

// whatChanged shows an attribute's change on two lines. A value that is too long keeps the part that differs.
func whatChanged(a detect.Attribute, width int) []draw.Line {
	labels, texts := []string{"Config", "Live"}, []string{a.Config, a.Live}
	if hasItems(a) {
		labels, texts = []string{"Gained", "Lost"}, []string{strings.Join(a.Came, ", "), strings.Join(a.Went, ", ")}
	}
	lines := make([]draw.Line, len(texts))
	for i, text := range texts {
		label := draw.Join(draw.Space(indent), draw.Faint.Text(labels[i]).Fit(sourceLabel(0).Width()))
		text = draw.Distinguish(cmp.Or(text, "nothing"), texts, width-label.Width())
		lines[i] = draw.Join(label, draw.Plain.Text(text))
	}
	return lines
}
