package ui

import (
	"context"
	"slices"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// restorePage lets the user pick, from one version, the entries to copy into the state.
type restorePage struct {
	root    *root
	version *repair.Version
	picked  []addrs.Address
	cursor  cursor
	pager   pager
}

func (p *restorePage) actions(a *app) actions {
	entries := p.version.Restorable
	current := entries[p.cursor.at].Address
	chosen := slices.Clone(p.picked)
	if len(chosen) == 0 {
		chosen = append(chosen, current)
	}
	var as actions
	as.whenIdle(true, keyEnter, "preview "+words.Count(len(chosen), "object"), func() { p.preview(a, chosen) })
	as.add(keySelect, "select", func() {
		if i := slices.Index(p.picked, current); i >= 0 {
			p.picked = slices.Delete(p.picked, i, i+1)
		} else {
			p.picked = append(p.picked, current)
		}
		p.cursor.at = min(p.cursor.at+1, len(entries)-1)
	})
	as.add(keySelectAll, "select all", func() {
		p.picked = lists.Map(entries, func(entry repair.EntryChange) addrs.Address { return entry.Address })
	})
	as.add(keyBack, "back", a.pop)
	return slices.Concat(as, p.pager.paneActions(), p.cursor.actions(len(entries)))
}

func (p *restorePage) preview(a *app, chosen []addrs.Address) {
	s, id := p.root.session, p.version.ID
	// A preview with no choices is treated as an undo. So this preview gets one empty choice, which names no finding.
	page := &previewPage{root: p.root, choices: []repair.Choice{{}}}
	a.startPreview(page, func(ctx context.Context) (*executor.Preview, error) {
		return s.PreviewRestore(ctx, id, chosen)
	})
}

func (p *restorePage) view(_ *app, width, height int) []draw.Line {
	entries := p.version.Restorable
	list := func(width, height int) []draw.Line {
		box := draw.Box{Title: draw.Strong.Text("Resources to restore")}
		return p.cursor.draw(box, len(entries), 2, func(i, width int) []draw.Line {
			label, how := draw.Space(indent), "has other values now"
			if slices.Contains(p.picked, entries[i].Address) {
				label = markSelected.label()
			}
			if entries[i].Action == repair.EntryAdded {
				how = "missing now"
			}
			neighbours := lists.Map(around(entries, i), func(e repair.EntryChange) string { return e.Address.String() })
			name := draw.Distinguish(entries[i].Address.String(), neighbours, width-indent)
			return []draw.Line{draw.Join(label, draw.Plain.Text(name)), draw.Faint.Text("  " + how)}
		}, width, height)
	}
	return split(width, height, list, func(width, height int) []draw.Line {
		entry, inner := entries[p.cursor.at], width-draw.Margin
		effect := "A restore adds this resource to the state, with the values from that version."
		if entry.Action == repair.EntryChanged {
			effect = "A restore changes these values in the current state:"
		}
		body := draw.Paragraphs(
			append(draw.Strong.Wrap(secret.Clean(entry.Address.String()), inner),
				draw.Faint.Wrap("in "+secret.Clean(p.version.ID), inner)...),
			append(draw.Plain.Wrap(effect, inner), changedValues(entry, inner)...),
		)
		return p.pager.draw(draw.Box{Title: draw.Strong.Text("Resource"), Body: body}, "J", width, height)
	})
}
