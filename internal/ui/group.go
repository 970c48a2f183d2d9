package ui

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// A group is the findings of the list that have the same cause. It caches the values that it computes from all
// its members, so that they are not computed for each frame.
type group struct {
	members repair.Group
	marked  int // among the offers

	joined  []repair.GroupOffer
	takers  [][]string // for each joined offer, the IDs of the findings that it fixes
	pattern string
}

func (g *group) offers() []repair.GroupOffer {
	if g.joined == nil {
		g.joined = append([]repair.GroupOffer{}, g.members.Offers()...)
		g.takers = lists.Map(g.joined, func(o repair.GroupOffer) []string {
			return lists.Map(o.Takers, repair.Taker.ID)
		})
	}
	return g.joined
}

// offer returns the marked fix of a group that has one.
func (g *group) offer() repair.GroupOffer { return g.offers()[g.marked] }

// name is what the members' addresses have in common, as in "module.db…".
func (g *group) name() string {
	if g.pattern != "" {
		return g.pattern
	}
	first := subject(&g.members[0].Finding)
	common := []rune(first)
	for _, f := range g.members {
		for !strings.HasPrefix(subject(&f.Finding), string(common)) {
			common = common[:len(common)-1]
		}
	}
	g.pattern = fmt.Sprintf("%s and %d more", first, len(g.members)-1)
	if end := strings.LastIndexAny(string(common), ".["); end > len("module") {
		g.pattern = string(common)[:end] + "…"
	}
	return g.pattern
}

// currentGroup returns the group whose row is under the cursor, or nil.
func (p *findingsPage) currentGroup() *group {
	if r, ok := p.currentRow(); ok && r.finding == nil {
		return r.group
	}
	return nil
}

const destructiveNotice = "A destructive fix must run alone. Press o to open the group, then go to one finding."

// groupActions work on the group under the cursor as a whole.
func (p *findingsPage) groupActions(a *app, preview bool) actions {
	g := p.currentGroup()
	if g == nil || len(g.offers()) == 0 {
		return nil
	}
	offer := g.offer()
	cycle := func(by int) func() {
		return func() {
			wasSelected := p.isSelected(row{group: g})
			g.marked = (g.marked + by + len(g.offers())) % len(g.offers())
			if wasSelected {
				p.unselect(g.members)
				p.selectTakers(g.offer())
			}
		}
	}
	var as actions
	as.when(preview && offer.Manual, keyEnter, "", func() { a.notify(markWarning, whyManual(offer.Offer)) })
	as.when(preview && offer.Risk == fix.Destructive, keyEnter, "", func() { a.notify(markWarning, destructiveNotice) })
	as.whenIdle(preview && repair.Selection.Admits(offer.Offer), keyEnter,
		fmt.Sprintf("preview %d", len(offer.Takers)), func() {
			a.preview(p.root, lists.Map(offer.Takers, func(t repair.Taker) repair.Choice {
				return repair.Selection.Pick(t.Finding, t.Index)
			}))
		})
	as.when(len(g.offers()) > 1, keyNextFix, "other fix", cycle(1))
	as.when(len(g.offers()) > 1, keyPriorFix, "", cycle(-1))
	return as
}

// foldActions open and close the group that the cursor is in.
func (p *findingsPage) foldActions() actions {
	r, ok := p.currentRow()
	if !ok || r.group == nil {
		return nil
	}
	cause, label := r.first().Group, "open"
	if p.opened[cause] {
		label = "close"
	}
	var as actions
	as.add(keyOpen, label, func() {
		p.opened[cause] = !p.opened[cause]
		p.arrange()
		p.cursor.at = slices.Index(p.rows, row{group: r.group})
	})
	return as
}

// detail names the first few members and says what is wrong, all on the first screen. The
// evidence of the first member follows.
func (g *group) detail(width int) []draw.Line {
	subjects := lists.Map(around(g.members, 0), func(f *repair.Finding) string { return subject(&f.Finding) })
	var members []draw.Line
	for i, name := range subjects[:min(len(subjects), repair.ShownMembers)] {
		label := markOf(g.members[i]).label()
		members = append(members, draw.Join(label, draw.Plain.Text(draw.Distinguish(name, subjects, width-indent))))
	}
	if more := len(g.members) - len(members); more > 0 {
		members = append(members, draw.Faint.Text(fmt.Sprintf("  and %d more: press o to list them", more)))
	}
	if len(g.offers()) == 0 && slices.ContainsFunc(g.members, fixable) {
		members = append(members, draw.Plain.Wrap("You must choose a fix for each finding. Press o to open "+
			"the group.", width)...)
	}
	lead := draw.Strong.Wrap(words.Count(len(g.members), "finding")+" have the same cause", width)
	first, label := g.members[0], "The first finding"
	if !first.Location.IsZero() {
		label += ", at " + first.Location.String()
	}
	return draw.Paragraphs(append(lead, members...),
		append(draw.Faint.Wrap(label+":", width), draw.Plain.Wrap(summary(&first.Finding), width)...),
		outcome(first, width), supportingEvidence(&first.Finding, width), footnotes(first, width))
}

// fixes returns the group's offers as the pane lists them, and the title of that list.
func (g *group) fixes() ([]repair.Offer, string) {
	partial := slices.ContainsFunc(g.offers(), func(o repair.GroupOffer) bool { return len(o.Takers) < len(g.members) })
	title := fmt.Sprintf("Fixes for all %d", len(g.members))
	if partial {
		title = "Fixes"
	}
	return lists.Map(g.offers(), func(joined repair.GroupOffer) repair.Offer {
		offer := joined.Offer
		if partial {
			offer.Title += ", " + g.members.Scope(joined)
		}
		offer.Steps = offer.Steps[:min(len(offer.Steps), repair.ShownMembers)]
		if more := len(joined.Steps) - len(offer.Steps); more > 0 {
			offer.Steps = append(slices.Clip(offer.Steps), fmt.Sprintf("# and %d more", more))
		}
		return offer
	}), title
}
