package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"
	"github.com/charmbracelet/colorprofile"

	"tfrepair/internal/secret"
	"tfrepair/internal/ui/draw"
	"tfrepair/internal/words"
)

// A page is one screen of the app.
type page interface {
	// actions returns what the keys do now, in the order of the key bar.
	actions(*app) actions
	view(a *app, width, height int) []draw.Line
}

// app is the Bubble Tea model. Only the program's goroutine touches it.
type app struct {
	ctx   context.Context
	env   []string
	jobs  int
	roots []*root

	now       func() time.Time
	clipboard func(string) error

	root   *root // the root that is shown; nil in the list of roots
	pages  []page
	prompt *prompt
	notice notice

	width, height int
	theme         draw.Theme
	monochrome    bool

	commands []tea.Cmd // for the end of this Update
	ticking  bool

	quitting    bool // the app is waiting for its tasks to end
	interrupted bool
	failure     error
}

// A notice stays above the key bar until the next key.
type notice struct {
	mark mark
	text string
}

func newApp(ctx context.Context, roots []*root, opts Options) *app {
	a := &app{
		ctx: ctx, env: opts.Env, jobs: max(1, opts.Jobs), roots: roots, now: time.Now,
		clipboard: clipboard.WriteAll, theme: draw.Basic(),
	}
	// Bubble Tea would still use colour with NO_COLOR=yes or NO_COLOR=0.
	a.monochrome = opts.NoColor || a.getenv("NO_COLOR") != ""
	if a.monochrome {
		a.theme = draw.Monochrome()
	}
	if len(roots) == 1 {
		a.root, a.pages = roots[0], []page{roots[0].page}
	} else {
		a.pages = []page{&rootsPage{rows: roots}}
	}
	return a
}

func (a *app) getenv(name string) string {
	for _, entry := range slices.Backward(a.env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Init implements tea.Model.
func (a *app) Init() tea.Cmd {
	a.scanQueued()
	return a.issued()
}

// Update implements tea.Model.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.ColorProfileMsg:
		// With only sixteen colours, the theme cannot be tuned to the background. The app does not wait for the
		// terminal's answer.
		if !a.monochrome && msg.Profile >= colorprofile.ANSI256 {
			a.issue(tea.RequestBackgroundColor)
		}
	case tea.BackgroundColorMsg:
		a.theme = draw.Tuned(msg.IsDark())
	case tea.KeyPressMsg:
		a.press(msg)
	case tea.PasteMsg:
		if a.prompt != nil {
			a.prompt.edit(msg)
		}
	case tickMsg:
		a.tick()
	case taskDoneMsg:
		a.finish(msg.task)
	case callbackMsg:
		msg()
	}
	if a.quitting && len(a.tasks()) == 0 {
		a.issue(tea.Quit)
	}
	return a, a.issued()
}

func (a *app) press(msg tea.KeyPressMsg) {
	a.notice = notice{}
	switch {
	case a.actions().press(msg.String()):
	case a.prompt != nil:
		a.prompt.edit(msg)
	default:
		a.notify(markInfo, a.explainKey(msg.String()))
	}
}

const (
	busyNotice    = "Terraform is still running. Try again when it has finished."
	runningNotice = "A repair is running. Let it finish, or stop it with ctrl+c."
)

func (a *app) issue(cmd tea.Cmd) { a.commands = append(a.commands, cmd) }

func (a *app) issued() tea.Cmd {
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}

// actions returns all that the keys do now.
func (a *app) actions() actions { return append(a.pageActions(), a.commonActions()...) }

func (a *app) pageActions() actions {
	switch {
	case a.quitting || a.tooSmall(): // the user must not confirm something that is not visible
		return nil
	case a.prompt != nil:
		return a.prompt.actions(a)
	}
	as := a.top().actions(a)
	for i, offered := range as {
		if offered.needsSession && a.root.task != nil {
			as[i].label, as[i].do = "", func() { a.notify(markWarning, busyNotice) }
		}
	}
	return as
}

func (a *app) commonActions() actions {
	var as actions
	if a.quitting {
		return nil
	}
	if a.prompt == nil {
		_, helping := a.top().(*helpPage)
		as.when(!helping, keyHelp, "help", func() { a.push(&helpPage{}) })
		as.when(!a.writing(), keyQuit, "quit", a.quit)
		as.when(!a.writing(), keySuspend, "", func() { a.issue(tea.Suspend) })
		as.add(keyQuit, "", func() { a.notify(markWarning, runningNotice) })
	}
	as.add(keyInterrupt, "", a.interrupt)
	return as
}

func (a *app) top() page   { return a.pages[len(a.pages)-1] }
func (a *app) push(p page) { a.pages = append(a.pages, p) }
func (a *app) pop()        { a.pages = a.pages[:len(a.pages)-1] }

// popTo closes the pages above this one.
func (a *app) popTo(p page) { a.pages = a.pages[:slices.Index(a.pages, p)+1] }

func (a *app) notify(m mark, text string) { a.notice = notice{m, text} }

func (a *app) writing() bool {
	return slices.ContainsFunc(a.roots, func(r *root) bool { return r.task != nil && r.task.writes })
}

func (a *app) interrupt() {
	a.interrupted = true
	a.quit()
}

// quit stops the tasks. The app ends when the last task has ended.
func (a *app) quit() {
	a.quitting, a.prompt = true, nil
	for _, t := range a.tasks() {
		t.cancel()
	}
}

// toClipboard copies in two ways: through the terminal, which works over SSH, and through the desktop, for
// terminals that cannot copy. Neither way reports whether it succeeded.
func (a *app) toClipboard(what, text string) {
	text = secret.Clean(text)
	a.issue(tea.SetClipboard(text))
	a.issue(func() tea.Msg {
		_ = a.clipboard(text)
		return nil
	})
	a.notify(markDone, fmt.Sprintf("Sent %s to the clipboard.", what))
}

func (a *app) copyCommands(commands []string) {
	a.toClipboard(words.Count(len(commands), "command"), strings.Join(commands, "\n"))
}
