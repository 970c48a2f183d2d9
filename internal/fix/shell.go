package fix

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_@%+=:,./-]+$`)

// Shell returns a command line that a POSIX shell splits into exactly these words. The result is always one line, even
// if a word contains a line break.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quoteWord(word)
	}
	return strings.Join(quoted, " ")
}

func quoteWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	if !strings.ContainsFunc(word, isInvisible) {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var escaped strings.Builder
	for _, r := range word {
		if !isInvisible(r) && r != '\'' && r != '\\' {
			escaped.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&escaped, `\%03o`, b)
		}
	}
	return "$'" + escaped.String() + "'"
}

func isInvisible(r rune) bool { return !unicode.IsPrint(r) }

// ByHand describes a step for which there is no command. The result is a shell comment, so that a list of steps can be
// pasted into a shell.
func ByHand(format string, args ...any) string {
	return "# " + strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " ")
}

// command returns one command line that runs the engine.
func command(engine terraform.Engine, args ...string) []string {
	return []string{Shell(append([]string{engine.Command()}, args...)...)}
}

func flags(name string, addresses []addrs.Address) []string {
	flags := words.Of(addresses)
	for i := range flags {
		flags[i] = name + "=" + flags[i]
	}
	return flags
}

// JoinScripts concatenates the commands of several fixes. Fixes that share their work have identical commands, and
// these appear only once.
func JoinScripts(scripts [][]string) []string {
	var commands []string
	for _, same := range lists.GroupBy(scripts, func(script []string) string { return strings.Join(script, "\n") }) {
		commands = append(commands, same[0]...)
	}
	return commands
}
