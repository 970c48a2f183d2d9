package ui

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// previewPage shows what some fixes, or an undo, would do, and takes the user's consent.
type previewPage struct {
	root    *root
	choices []repair.Choice // none for an undo

	task     *task // until it has set preview or err
	preview  *executor.Preview
	runnable []*executor.Job
	err      error

	pager  pager
	layout layout[*executor.Preview]
}

func (a *app) preview(r *root, choices []repair.Choice) {
	s := r.session
	a.startPreview(&previewPage{root: r, choices: choices}, func(ctx context.Context) (*executor.Preview, error) {
		return s.Preview(ctx, choices)
	})
}

func (a *app) previewUndo(r *root, id string) {
	s := r.session
	a.startPreview(&previewPage{root: r}, func(ctx context.Context) (*executor.Preview, error) {
		return s.PreviewUndo(ctx, id)
	})
}

func (a *app) startPreview(p *previewPage, work func(context.Context) (*executor.Preview, error)) {
	a.push(p)
	p.task = a.start(p.root, "Previewing", func(ctx context.Context, _ *task) func() {
		preview, err := work(ctx)
		return func() {
			p.task, p.err = nil, err
			if err == nil {
				p.preview, p.runnable = preview, preview.Runnable()
			}
		}
	})
}

func (p *previewPage) undoing() bool { return len(p.choices) == 0 }

func (p *previewPage) actions(a *app) actions {
	var as actions
	if p.task != nil {
		as.add(keyBack, "cancel", func() { p.task.cancel(); a.pop() })
		return as
	}
	as.when(len(p.runnable) > 0, keyConfirm, "run", func() { p.confirm(a, nil) })
	as.add(keyBack, "back", a.pop)
	if imports := p.imports(); len(imports) > 0 {
		as.add(keyImportID, "correct the ID", func() {
			corrected := map[addrs.Address]string{}
			maps.Copy(corrected, p.choices[0].ImportIDs)
			p.askImportID(a, imports, 0, corrected)
		})
	}
	as.when(len(p.runnable) > 0, keyCopy, "copy commands", func() { a.copyCommands(commandsOfJobs(p.runnable)) })
	// Enter opened this page, so a second enter must not run anything.
	as.when(len(p.runnable) > 0, keyEnter, "", func() { a.notify(markInfo, "Press y to run this, or esc to go back.") })
	return append(as, p.pager.actions()...)
}

func (p *previewPage) risk() fix.Risk {
	risk := fix.Safe
	for _, job := range p.runnable {
		risk = max(risk, job.Risk)
	}
	return risk
}

// confirm runs the preview after the user has typed the name of each object that may be lost.
func (p *previewPage) confirm(a *app, typed []string) {
	names := repair.NamesToConfirm(p.preview)
	if len(typed) == len(names) {
		a.pop()
		a.perform(p.root, p.preview, typed)
		return
	}
	name := names[len(typed)]
	a.ask(&prompt{
		title:       "This may lose something permanently",
		explanation: "To continue, type " + name,
		verb:        "run",
		check: func(text string) string {
			if strings.TrimSpace(text) != name {
				return "The name does not match, so nothing was run."
			}
			return ""
		},
		accepted: func(text string) { p.confirm(a, append(typed, strings.TrimSpace(text))) },
	})
}

// imports returns the objects whose IDs may be corrected.
func (p *previewPage) imports() []terraform.Import {
	if len(p.choices) != 1 || p.choices[0].Attributes != nil || p.root.diagnosis == nil {
		return nil
	}
	if f := p.root.diagnosis.Finding(p.choices[0].Finding); f != nil {
		return f.Offers[p.choices[0].Offer].Imports
	}
	return nil
}

// askImportID asks for each object's ID in turn, and then previews again.
func (p *previewPage) askImportID(a *app, imports []terraform.Import, i int, corrected map[addrs.Address]string) {
	if i == len(imports) {
		a.pop()
		a.preview(p.root, []repair.Choice{p.choices[0].WithImportIDs(corrected)})
		return
	}
	object := imports[i]
	a.ask(&prompt{
		title:       "Import ID" + place(i, len(imports)),
		explanation: "The ID of the object to import as " + object.Address.String(),
		verb:        "preview",
		text:        cmp.Or(corrected[object.Address], object.ID),
		check: func(id string) string {
			if strings.TrimSpace(id) == "" && object.ID != "" { // with no ID, the import uses an identity
				return "An import needs an ID."
			}
			return ""
		},
		accepted: func(id string) {
			// The ID that was shown may be masked, so only a change is passed on.
			delete(corrected, object.Address)
			if id != object.ID {
				corrected[object.Address] = id
			}
			p.askImportID(a, imports, i+1, corrected)
		},
	})
}
