package ui

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/mattn/go-shellwords"

	"tfrepair/internal/terraform/addrs"
)

// callbackMsg is the outcome of something that was done outside Update.
type callbackMsg func()

// edit runs the user's editor in the terminal, and diagnoses again if the file has changed.
func (a *app) edit(r *root, at addrs.Location) {
	file := at.File
	if !filepath.IsAbs(file) {
		file = filepath.Join(r.place.Dir, file)
	}
	args, err := editorCommand(cmp.Or(a.getenv("VISUAL"), a.getenv("EDITOR"), defaultEditor()), file, at.Line)
	if err != nil {
		a.notify(markError, err.Error())
		return
	}
	before, _ := os.ReadFile(file) // the editor will say so if it cannot be read
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = a.env
	a.issue(tea.ExecProcess(cmd, func(err error) tea.Msg {
		after, _ := os.ReadFile(file)
		return callbackMsg(func() {
			if err != nil {
				a.notify(markError, fmt.Sprintf("The editor %s failed: %v. Set $EDITOR to your editor.", args[0], err))
			}
			if bytes.Equal(before, after) {
				return
			}
			if err := r.session.Editable(at.File); err != nil {
				a.notify(markWarning, "Your edit will not be kept: "+err.Error()+".")
			}
			a.rescan(r)
		})
	}))
}

func defaultEditor() string {
	if runtime.GOOS == "windows" {
		return "notepad"
	}
	return "vi"
}

// editorCommand returns the arguments that open a file at a line. No shell sees
// them, since a file's name comes from the project.
func editorCommand(editor, file string, line int) ([]string, error) {
	args := []string{editor}
	if _, err := exec.LookPath(editor); err != nil { // otherwise editor is a path, which may have spaces
		args, err = shellwords.Parse(editor)
		if err != nil || len(args) == 0 {
			return nil, fmt.Errorf("$EDITOR is not a command: %q", editor)
		}
	}
	number := strconv.Itoa(max(1, line))
	switch strings.TrimSuffix(strings.ToLower(filepath.Base(args[0])), ".exe") {
	case "code", "code-insiders", "codium", "cursor":
		return append(args, "--goto", file+":"+number), nil
	case "subl", "zed", "hx", "helix":
		return append(args, file+":"+number), nil
	case "idea", "goland", "pycharm", "kate", "mate":
		return append(args, "--line", number, file), nil
	case "notepad":
		return append(args, file), nil
	default:
		return append(args, "+"+number, file), nil
	}
}
