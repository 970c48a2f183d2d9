package ui

import (
	"slices"
	"strings"

	"tfrepair/internal/repair"
)

// A keyExplainer is a page that knows why one of its keys cannot act now.
type keyExplainer interface {
	// explainKey returns a sentence, or "" if the key is not one of the page's.
	explainKey(a *app, stroke string) string
}

// explainKey says why a keystroke did nothing.
func (a *app) explainKey(stroke string) string {
	if page, ok := a.top().(keyExplainer); ok {
		if why := page.explainKey(a, stroke); why != "" {
			return why
		}
	}
	if keyBack.takes(stroke) {
		return "There is no screen to go back to. Press q to quit."
	}
	for _, group := range keyGroups {
		if i := slices.IndexFunc(group.keys, func(k key) bool { return k.takes(stroke) }); i >= 0 {
			help := group.keys[i].help
			job := strings.ToLower(help[:1]) + help[1:]
			return stroke + " does nothing here. Where it applies, press it to " + job + "."
		}
	}
	return stroke + " is not one of the app's keys. Press ? to see them."
}

func (p *findingsPage) explainKey(a *app, stroke string) string {
	among := func(keys ...key) bool { return slices.ContainsFunc(keys, func(k key) bool { return k.takes(stroke) }) }
	r, ok := p.currentRow()
	switch {
	case among(keyConfirm, keyImportID):
		return "That key works in a preview. Press enter to see one."
	case among(keyRescan, keyHistory, keyPlan) && p.root.task != nil:
		return busyNotice
	case among(keyPlan):
		return "There is no diagnosis, so there is no plan to show."
	case among(keyVariables):
		return "No variable is missing."
	case among(keyAllSafe) && p.safe == 0 && p.fixable > 0:
		return "No recommended fix in the list is safe. Press A to select the fixes that need review, then enter " +
			"to preview them."
	case among(keyAllSafe, keySelectAll) && p.fixable == 0:
		return "No finding in the list has a fix."
	case !ok && among(keyEnter, keyNextFix, keyPriorFix, keySelect, keySelectAll, keyOpen, keyDetails, keyFilter,
		keyIgnore, keyEdit, keyCopy, keyUndo, keyChoose):
		return "That key needs a finding, and the list has none."
	case !ok:
		return ""
	case a.top() != p && among(keyAllSafe, keySelect, keySelectAll, keyOpen, keyFilter, keyRescan, keyHistory):
		return "That key works in the list. Press esc to go back to it."
	case r.finding == nil && among(keyIgnore, keyCopy, keyChoose),
		r.finding == nil && len(r.group.offers()) == 0 && fixable(r.first()) &&
			among(keySelect, keyNextFix, keyPriorFix):
		return "That key works on one finding. Press o to open the group."
	default:
		return explainKeyFor(r.first(), among)
	}
}

func explainKeyFor(f *repair.Finding, among func(...key) bool) string {
	switch {
	case among(keyOpen):
		return "No other finding has this cause, so there is no group to open."
	case among(keyEdit):
		return "This finding has no location in a file."
	case among(keyUndo) && f.Applied != nil:
		return "No part of this fix can be reversed."
	case among(keyUndo):
		return "No fix has run for this finding. Press h to see earlier repairs."
	case among(keyEnter, keyNextFix, keyPriorFix, keySelect, keyIgnore, keyChoose) && !f.Unresolved():
		return "This finding is already " + string(f.Status) + "."
	case among(keyEnter, keyNextFix, keyPriorFix, keySelect, keyCopy, keyChoose) && !fixable(f):
		return "This finding has no fix that tfrepair can run."
	case among(keyChoose):
		return "You can choose by attribute only for drift, or for a diff that returns after every apply."
	case among(keyNextFix, keyPriorFix):
		return "There is only one fix."
	case among(keySelect, keySelectAll):
		return "There is only one finding. Press enter to preview its fix."
	default:
		return ""
	}
}

func (p *detailPage) explainKey(a *app, stroke string) string {
	if keyPlan.takes(stroke) {
		return ""
	}
	return p.list.explainKey(a, stroke)
}

func (p *previewPage) explainKey(_ *app, stroke string) string {
	switch {
	case p.task != nil:
		return "The preview is not ready yet. Press esc to cancel it."
	case keyConfirm.takes(stroke), keyEnter.takes(stroke), keyCopy.takes(stroke):
		return "Nothing in this preview can run. Press esc to go back."
	case keyImportID.takes(stroke):
		return "You can correct an ID only in the preview of a single import fix."
	default:
		return ""
	}
}

func (p *runPage) explainKey(_ *app, stroke string) string {
	switch {
	case !p.done:
		return runningNotice
	case keyUndo.takes(stroke) && !slices.ContainsFunc(p.findings, undoable):
		return "No part of this run can be reversed."
	case keyUndo.takes(stroke):
		return "This run made several repairs. Press h to undo one at a time."
	default:
		return ""
	}
}

func (p *historyPage) explainKey(_ *app, stroke string) string {
	switch {
	case !keyUndo.takes(stroke) && !keyEnter.takes(stroke):
		return ""
	case len(p.repairs) == 0:
		return "There is no repair to undo."
	default:
		return whyNoUndo(p.repairs[p.cursor.at].Entry)
	}
}

func (p *versionsPage) explainKey(_ *app, stroke string) string {
	switch {
	case p.task != nil:
		return "The versions are still being read. Press esc to cancel."
	case !keyEnter.takes(stroke):
		return ""
	case p.err != nil || len(p.all.List) == 0:
		return "There is no version to restore from."
	case p.all.List[p.cursor.at].Current:
		return "This is the current state. Go down to an earlier version to restore from it."
	default:
		return "This version has nothing to restore: the current state has all its resources, with the same values."
	}
}
