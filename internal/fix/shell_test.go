package fix

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAShellReadsBackTheSameWords(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("bash is not installed")
	}
	pieces := []string{
		"'", `"`, `\`, "$(echo x)", "`echo x`", "${x}", "\n", "\t", "\x1b[2J", "\u202e",
		" ", ";", "*", "~", "#", "!", "é", "a", "7", "-",
	}
	random := rand.New(rand.NewPCG(7, 8))
	words := make([]string, 1000)
	for i := range words {
		for range random.IntN(5) {
			words[i] += pieces[random.IntN(len(pieces))]
		}
	}
	line := Shell(append([]string{"printf", `%s\0`}, words...)...)
	if strings.ContainsAny(line, "\n\t\x1b\u202e") {
		t.Error("the command is not one line of plain text")
	}
	out, err := exec.Command(bash, "-c", line).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
		t.Errorf("the shell read other words: %v", err)
	}
}

func TestJoinScriptsDropsOnlyAWholeScriptThatRepeats(t *testing.T) {
	got := JoinScripts([][]string{{"pull", "edit a", "push"}, {"pull", "edit b", "push"}, {"pull", "edit a", "push"}})
	if want := []string{"pull", "edit a", "push", "pull", "edit b", "push"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
