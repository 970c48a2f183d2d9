package ui

import (
	"slices"
	"strings"

	"tfrepair/internal/ui/draw"
)

// A key is one thing that the keyboard can ask for.
type key struct {
	strokes []string // as Bubble Tea names them
	shown   string   // in the help, and up to its first space in the key bar
	help    string
}

func (k key) takes(stroke string) bool { return slices.Contains(k.strokes, stroke) }

var (
	keyUp       = key{[]string{"up", "k"}, "↑ k", "Go up"}
	keyDown     = key{[]string{"down", "j"}, "↓ j", "Go down"}
	keyPageUp   = key{[]string{"pgup", "ctrl+u", "ctrl+b"}, "pgup ctrl+u", "Go up a page"}
	keyPageDown = key{[]string{"pgdown", "ctrl+d", "ctrl+f"}, "pgdn ctrl+d", "Go down a page"}
	keyFirst    = key{[]string{"home", "g"}, "home g", "Go to the top"}
	keyLast     = key{[]string{"end", "G"}, "end G", "Go to the bottom"}
	keyPaneUp   = key{[]string{"K", "shift+up"}, "K shift+↑", "Scroll the detail pane up"}
	keyPaneDown = key{[]string{"J", "shift+down"}, "J shift+↓", "Scroll the detail pane down"}

	keyEnter    = key{[]string{"enter"}, "enter", "Preview the marked fix; this changes nothing"}
	keyNextFix  = key{[]string{"tab", "right", "l"}, "tab → l", "Mark the next fix"}
	keyPriorFix = key{[]string{"shift+tab", "left"}, "shift+tab ←", "Mark the previous fix"}
	keyChoose   = key{[]string{"b"}, "b", "Undo, keep or ignore each attribute of a finding"}
	keyAllSafe  = key{[]string{"a"}, "a", "Preview every safe fix in the list"}
	keySelect   = key{[]string{"space"}, "space", "Select findings or groups, to preview them together"}
	keyConfirm  = key{[]string{"y"}, "y", "Run what the preview shows"}
	keyImportID = key{[]string{"i"}, "i", "Correct an import ID in the preview"}
	keyHistory  = key{[]string{"h"}, "h", "Browse this root's past repairs"}
	keyUndo     = key{[]string{"u"}, "u", "Preview an undo, in the history or after a repair"}
	keyVersions = key{[]string{"V"}, "V", "Browse the state's versions, and restore resources"}

	keySelectAll = key{[]string{"A"}, "A", "Select every finding in the list"}
	keyPlan      = key{[]string{"p"}, "p", "Browse every change of the plan"}
	keyOpen      = key{[]string{"o"}, "o", "Open or close a group, or a module of the plan"}
	keyOpenAll   = key{[]string{"O"}, "O", "Open or close every module of the plan"}

	keyDetails   = key{[]string{"d"}, "d", "Read a finding on the whole screen"}
	keyFilter    = key{[]string{"/"}, "/", "Filter the list, or search the plan"}
	keyRescan    = key{[]string{"r"}, "r", "Diagnose again"}
	keyIgnore    = key{[]string{"x"}, "x", "Ignore a finding from now on, with a reason"}
	keyEdit      = key{[]string{"e"}, "e", "Open the finding's location in $EDITOR"}
	keyCopy      = key{[]string{"c"}, "c", "Copy the commands, or the advice"}
	keyVariables = key{[]string{"v"}, "v", "Give values to missing variables"}

	keyBack      = key{[]string{"esc"}, "esc", "Go back; clear the filter or the selection"}
	keyHelp      = key{[]string{"?"}, "?", "Show or close this help"}
	keyQuit      = key{[]string{"q"}, "q", "Quit, with the exit code that check would give"}
	keySuspend   = key{[]string{"ctrl+z"}, "ctrl+z", "Suspend"}
	keyInterrupt = key{[]string{"ctrl+c"}, "ctrl+c", "Interrupt, after any write in progress has finished"}
)

// keyGroups is the help page, and a test checks the manual's table of keys against it.
var keyGroups = []struct {
	title string
	keys  []key
}{
	{"Repair", []key{
		keyEnter, keyNextFix, keyPriorFix, keyChoose, keyAllSafe, keySelect, keyConfirm, keyImportID, keyHistory,
		keyUndo, keyVersions,
	}},
	{"Findings", []key{keyDetails, keyFilter, keyRescan, keyIgnore, keyEdit, keyCopy, keyVariables}},
	{"Many at once", []key{keySelectAll, keyOpen, keyPlan, keyOpenAll}},
	{"Move", []key{keyUp, keyDown, keyPageUp, keyPageDown, keyFirst, keyLast, keyPaneUp, keyPaneDown}},
	{"Anywhere", []key{keyBack, keyHelp, keyQuit, keySuspend, keyInterrupt}},
}

// An action is what a key does at this moment. One list of actions serves both the keyboard and the key bar, so
// the bar cannot offer a key that does not work.
type action struct {
	key   key
	label string // in the key bar; "" keeps the action out of it
	do    func()
	// needsSession disables the action while the root has a task.
	needsSession bool
}

type actions []action

// when adds an action if it applies.
func (as *actions) when(applies bool, k key, label string, do func()) {
	if applies {
		*as = append(*as, action{key: k, label: label, do: do})
	}
}

func (as *actions) add(k key, label string, do func()) { as.when(true, k, label, do) }

// whenIdle adds an action that needs the root's session, if it applies.
func (as *actions) whenIdle(applies bool, k key, label string, do func()) {
	if applies {
		*as = append(*as, action{k, label, do, true})
	}
}

// press does the first action that takes the stroke.
func (as actions) press(stroke string) bool {
	i := slices.IndexFunc(as, func(a action) bool { return a.key.takes(stroke) })
	if i >= 0 {
		as[i].do()
	}
	return i >= 0
}

// hints returns the labelled actions, in order, on as many rows as they need. The first row may have a
// different width from the other rows.
func (as actions) hints(first, others int) []draw.Line {
	var rows []draw.Line
	for _, a := range as {
		if a.label == "" {
			continue
		}
		name, _, _ := strings.Cut(a.key.shown, " ")
		hint := draw.Join(draw.Accent.Text(name), draw.Plain.Text(" "+a.label))
		width := first
		if len(rows) > 1 {
			width = others
		}
		if last := len(rows) - 1; last >= 0 && rows[last].Width()+gutter+hint.Width() <= width {
			rows[last] = draw.Join(rows[last], draw.Space(gutter), hint)
		} else {
			rows = append(rows, hint)
		}
	}
	return rows
}
