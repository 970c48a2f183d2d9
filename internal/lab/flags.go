package lab

import (
	"slices"
	"strconv"
	"strings"
)

// The flags of tfrepair that determine which plan it makes.
var (
	valueFlags  = []string{"chdir", "workspace", "var", "var-file", "target"}
	switchFlags = []string{"recursive", "dry-run"}
)

type givenFlag struct{ name, value string }

// givenFlags keeps the flags in order, because the last value of a variable wins.
type givenFlags []givenFlag

// parseFlags finds those flags in the arguments. For a flag that is absent, it reads the TFREPAIR_ environment
// variable.
func (s *Stack) parseFlags(args []string) givenFlags {
	var given, inherited givenFlags
	for i, arg := range args {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case !strings.HasPrefix(arg, "-"):
		case joined:
			given = append(given, givenFlag{name, value})
		case slices.Contains(switchFlags, name):
			given = append(given, givenFlag{name, "true"})
		case slices.Contains(valueFlags, name) && i+1 < len(args):
			given = append(given, givenFlag{name, args[i+1]})
		}
	}
	for _, name := range slices.Concat(valueFlags, switchFlags) {
		text := s.Getenv("TFREPAIR_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_")))
		if text == "" || given.last(name) != "" {
			continue
		}
		values := []string{text}
		if name != "var" {
			values = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
		}
		for _, value := range values {
			inherited = append(inherited, givenFlag{name, value})
		}
	}
	return append(inherited, given...)
}

func (f givenFlags) last(name string) string {
	for _, flag := range slices.Backward(f) {
		if flag.name == name {
			return flag.value
		}
	}
	return ""
}

func (f givenFlags) isSet(name string) bool {
	on, _ := strconv.ParseBool(f.last(name))
	return on
}
