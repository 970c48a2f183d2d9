package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tfrepair/internal/report"
)

// withTwoDashes rewrites Terraform's -flag as --flag, and does not change the flags' values.
func withTwoDashes(args []string, flags *pflag.FlagSet) []string {
	args = append([]string{}, args...) // given nil, cobra would read os.Args
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if len(args[i]) <= len("-h") || args[i][0] != '-' {
			continue
		}
		if args[i][1] != '-' {
			args[i] = "-" + args[i]
		}
		if flag := flags.Lookup(args[i][2:]); flag != nil && flag.NoOptDefVal == "" {
			i++
		}
	}
	return args
}

// writeDeciding are the flags that no environment variable can set. The command line alone must show what a run
// will write.
var writeDeciding = []string{"fix", "allow", "use", "attribute", "only", "pair", "adopt", "from"}

func variableOf(flag string) string {
	return "TFREPAIR_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// inherit sets the flags that the command line left out from TFREPAIR_ variables.
func (p *program) inherit(flags *pflag.FlagSet) (err error) {
	p.inherited = map[string]bool{}
	// --var and --var-file share one list, in which the last value wins. The command line's values must
	// therefore come last.
	given := p.inputs
	p.inputs = nil
	defer func() { p.inputs = append(p.inputs, given...) }()

	flags.VisitAll(func(flag *pflag.Flag) {
		text, set := os.LookupEnv(variableOf(flag.Name))
		switch {
		case err != nil || !set || flag.Changed || flag.Name == "help":
		case text == "" && (flag.Name != "expect" || !p.fix):
		case slices.Contains(writeDeciding, flag.Name):
			p.progress.note(fmt.Sprintf(
				"%s is ignored: --%s decides what gets written, so only the command line can set it",
				variableOf(flag.Name), flag.Name))
		default:
			p.inherited[flag.Name], err = true, inheritFlag(flag, text)
		}
	})
	return err
}

func inheritFlag(flag *pflag.Flag, text string) error {
	values := []string{text}
	if v, ok := flag.Value.(*value); ok && v.repeatable && flag.Name != "var" {
		values = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	}
	for _, text := range values {
		// A format that is meant for reports must not break `tfrepair history`.
		forReports := flag.Name == "format" && slices.Contains(report.Formats, report.Format(text))
		if err := flag.Value.Set(text); err != nil && !forReports {
			return badValue(variableOf(flag.Name), flag, text, err)
		}
	}
	return nil
}

func badValue(name string, flag *pflag.Flag, text string, cause error) error {
	if flag.Value.Type() == "bool" {
		cause = errors.New("use true or false")
	}
	return fmt.Errorf("%s cannot be %q: %w", name, text, cause)
}

// explainFlagError says in one line what is wrong with a flag, and what to do.
func explainFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return badValue("--"+invalid.GetFlag().Name, invalid.GetFlag(), invalid.GetValue(), invalid.Unwrap())
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return fmt.Errorf("--%s needs a value", missing.GetFlag().Name)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name := unknown.GetSpecifiedName()
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	switch near := nearest(name, names); {
	case name == "version" || name == "v":
		return fmt.Errorf("%w; run `tfrepair version`", err)
	case cmd.Name() == "check" && cmd.Root().Flags().Lookup(name) != nil:
		return fmt.Errorf("check changes nothing, so it does not accept --%s; to repair, run `tfrepair --fix`", name)
	case near != "" && cmd.Root().Flags().Lookup(name) == nil:
		return fmt.Errorf("%w; did you mean --%s?", err, near)
	default:
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	}
}

// atMost accepts up to n arguments.
func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) <= n {
			return nil
		}
		// Text after an equals sign is probably the value of a forgotten --var, and may be a secret.
		word, _, _ := strings.Cut(args[n], "=")
		var commands []string
		for _, sub := range cmd.Commands() {
			if !sub.Hidden {
				commands = append(commands, sub.Name())
			}
		}
		info, err := os.Stat(word)
		switch near := nearest(word, commands); {
		case err == nil && info.IsDir() && cmd.Flags().Lookup("chdir") != nil:
			return fmt.Errorf("unexpected argument %q; name a directory with --chdir", word)
		case word == "fix":
			return errors.New(`unknown command "fix"; did you mean --fix?`)
		case near != "":
			return fmt.Errorf("unknown command %q; did you mean %q?", word, near)
		case !cmd.HasParent():
			return fmt.Errorf("unknown command %q; see `tfrepair --help`", word)
		default:
			return fmt.Errorf("unexpected argument %q; see `%s --help`", word, cmd.CommandPath())
		}
	}
}

// nearest returns the candidate that a mistyped word most likely means, or "".
func nearest(word string, candidates []string) (best string) {
	least := min(len(word)/2+1, max(3, len(word)/4))
	for _, candidate := range candidates {
		if distance := levenshtein.Distance(word, candidate, nil); distance < least {
			best, least = candidate, distance
		}
	}
	return best
}
