package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tfrepair/internal/detect"
)

// A value is a flag's value that checks what it is given.
type value struct {
	set        func(string) error
	initial    string // for the help
	repeatable bool
}

func (v *value) Set(text string) error { return v.set(text) }
func (v *value) String() string        { return v.initial }
func (v *value) Type() string          { return "string" }

// An empty value is nearly always a shell variable that was not set. If an empty --expect or --only were
// ignored, the run would repair more than the user meant.
var errEmpty = errors.New("it needs a value")

func text(target *string) *value {
	return &value{set: func(text string) error {
		*target = text
		if strings.TrimSpace(text) == "" {
			return errEmpty
		}
		return nil
	}}
}

func texts(target *[]string) *value { return appended(target, nameOf) }

// appended adds to a list. Flags that share a list keep their order in it.
func appended[T any](target *[]T, convert func(string) T) *value {
	return &value{repeatable: true, set: func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errEmpty
		}
		*target = append(*target, convert(text))
		return nil
	}}
}

func pairs(target *[]detect.Pair) *value {
	return &value{repeatable: true, set: func(text string) error {
		pair, err := detect.ParsePair(text)
		if err == nil {
			*target = append(*target, pair)
		}
		return err
	}}
}

func positive(target *int) *value {
	v := &value{set: func(text string) (err error) {
		*target, err = strconv.Atoi(text)
		if err != nil || *target < 1 {
			return errors.New("use a whole number, 1 or more")
		}
		return nil
	}}
	if *target > 0 {
		v.initial = strconv.Itoa(*target)
	}
	return v
}

// duration accepts Terraform's durations, and also days. A smaller value than least becomes least, so that a
// given 0 can differ from no value.
func duration(target *time.Duration, least time.Duration) *value {
	return &value{set: func(text string) error {
		d, err := time.ParseDuration(text)
		if days, ok := strings.CutSuffix(text, "d"); ok {
			var n uint64
			n, err = strconv.ParseUint(days, 10, 16)
			d = time.Duration(n) * 24 * time.Hour
		}
		if err != nil || d < 0 {
			return errors.New("use a duration such as 30s, 12h or 7d")
		}
		*target = max(d, least)
		return nil
	}}
}

// addChoice adds a flag that takes one of a few words, and completes them.
func addChoice[T comparable](cmd *cobra.Command, flag, usage string, target *T, choices []T, name func(T) string) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = name(choice)
	}
	cmd.Flags().Var(&value{initial: name(*target), set: func(text string) error {
		i := slices.Index(names, text)
		if i < 0 {
			return fmt.Errorf("use %s", alternatives(names))
		}
		*target = choices[i]
		return nil
	}}, flag, usage+": "+alternatives(names))
	complete(cmd, flag, names...)
}

func complete(cmd *cobra.Command, flag string, words ...string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func alternatives(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func nameOf[T ~string](word T) string { return string(word) }
