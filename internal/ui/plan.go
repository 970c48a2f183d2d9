package ui

import (
	"context"
	"slices"
	"strings"

	"tfrepair/internal/repair"
)

// planPage shows all that the next apply would do, as a tree by module.
type planPage struct {
	root     *root
	findings map[string]*repair.Finding // by ID

	task    *task // until it has set tree or err
	tree    *planNode
	partial bool
	err     error

	rows   []*planNode
	filter string
	cursor cursor
	whole  bool // the detail has the whole screen
	pager  pager
	layout layout[*planNode]
}

// showPlan asks the session to describe every change of the plan. A scan does not do that.
func (a *app) showPlan(r *root) {
	p, s := &planPage{root: r, findings: map[string]*repair.Finding{}}, r.session
	titles := map[string]string{}
	for i, f := range r.findings {
		p.findings[f.ID()], titles[f.ID()] = &r.findings[i], f.Title
	}
	a.push(p)
	p.task = a.start(r, "Reading the plan", func(ctx context.Context, _ *task) func() {
		plan, err := s.Plan(ctx)
		if err != nil {
			return func() { p.task, p.err = nil, err }
		}
		tree := planTree(plan, titles)
		return func() {
			p.task, p.tree, p.partial = nil, tree, plan.Partial
			p.arrange()
		}
	})
}

func (p *planPage) arrange() {
	p.rows = p.tree.appendRows(p.rows[:0], filterWords(p.filter))
}

// search opens every module, so that no closed module hides a match.
func (p *planPage) search(text string) {
	p.filter, p.cursor = strings.TrimSpace(text), cursor{room: p.cursor.room}
	p.tree.fold(false)
	p.arrange()
}

func (p *planPage) current() *planNode {
	if p.cursor.at < len(p.rows) {
		return p.rows[p.cursor.at]
	}
	return nil
}

// finding returns the most severe finding about a change, or nil.
func (p *planPage) finding(n *planNode) *repair.Finding {
	if n == nil || n.change == nil || len(n.change.Findings) == 0 {
		return nil
	}
	return p.findings[n.change.Findings[0]]
}

func (p *planPage) actions(a *app) actions {
	var as actions
	if p.task != nil {
		as.add(keyBack, "cancel", func() { p.task.cancel(); a.pop() })
		return as
	}
	n := p.current()
	f := p.finding(n)
	as.when(f != nil, keyEnter, "go to its finding", func() {
		a.popTo(p.root.page)
		p.root.page.setFilter("")
		p.root.page.goTo(f.ID())
	})
	if p.whole {
		as.add(keyBack, "back", func() { p.whole = false })
		as.add(keyDetails, "", func() { p.whole = false })
		return append(as, p.pager.actions()...)
	}
	as.when(p.filter != "", keyBack, "clear search", func() { p.search("") })
	as.when(p.filter == "", keyBack, "back", a.pop)
	as.when(p.tree != nil, keyFilter, "search", func() {
		a.askFilter("Search by address, action, attribute, value or finding", p.filter, p.search)
	})
	as = append(as, p.foldActions(n)...)
	as.when(n != nil, keyDetails, "details", func() { p.whole = true })
	as.when(n != nil, keyEnter, "", func() { p.whole = true })
	as.add(keyPlan, "", a.pop)
	return slices.Concat(as, p.pager.paneActions(), p.cursor.actions(len(p.rows)))
}

// foldActions close or open the module that the cursor is on, or in.
func (p *planPage) foldActions(n *planNode) actions {
	if n == nil {
		return nil
	}
	module := n
	if n.change != nil {
		module = n.parent
	}
	label := map[bool]string{false: "close", true: "open"}
	toggle := func() {
		module.closed = !module.closed
		p.arrange()
		p.cursor.at = slices.Index(p.rows, module)
	}
	var as actions
	as.when(module != p.tree, keyOpen, label[module.closed], toggle)
	as.when(module == n, keyEnter, "", toggle)
	// The modules come after the root module's resources.
	if last := p.tree.children[len(p.tree.children)-1]; last.change == nil {
		as.add(keyOpenAll, label[last.closed]+" all", func() {
			p.tree.fold(!last.closed)
			p.arrange()
			p.cursor.at = 0
		})
	}
	return as
}

func (p *planPage) explainKey(_ *app, stroke string) string {
	switch {
	case p.task != nil:
		return "The plan is still being read. Press esc to cancel."
	case p.whole && keyEnter.takes(stroke):
		return "No finding is about this change."
	case p.whole:
		return ""
	case p.current() == nil:
		return "That key needs a change, and the list has none."
	case keyOpen.takes(stroke), keyOpenAll.takes(stroke):
		return "This change is in the root module, which cannot be closed."
	default:
		return ""
	}
}
