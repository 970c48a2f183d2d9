package ui

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEditorCommand(t *testing.T) {
	const file = "/my stack/$(main).tf"
	spaced := filepath.Join(t.TempDir(), "my editor.exe")
	if err := os.WriteFile(spaced, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	for editor, want := range map[string][]string{
		"nvim":                   {"nvim", "+14", file},
		"emacsclient -t -a ''":   {"emacsclient", "-t", "-a", "", "+14", file},
		"code --wait":            {"code", "--wait", "--goto", file + ":14"},
		"'/opt/My Apps/subl' -w": {"/opt/My Apps/subl", "-w", file + ":14"},
		"goland":                 {"goland", "--line", "14", file},
		"Notepad.exe":            {"Notepad.exe", file},
		spaced:                   {spaced, "+14", file},
		"vi 'unclosed":           nil,
		" ":                      nil,
	} {
		got, err := editorCommand(editor, file, 14)
		wantEqual(t, editor, want, got)
		wantEqual(t, editor+" is refused", want == nil, err != nil)
	}
}
