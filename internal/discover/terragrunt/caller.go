package terragrunt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A caller is the command line of the Terragrunt process that runs tfrepair as a hook. Terragrunt does not pass
// it to the hook, although a -var in it changes the plan.
type caller []string

// maxWrappers is how many shells and scripts may run between Terragrunt and its hook.
const maxWrappers = 4

func findCaller() (caller, error) {
	pid := os.Getppid()
	for range maxWrappers + 1 {
		args, parent, err := process(pid)
		if err != nil {
			break
		}
		if len(args) > 0 && strings.HasPrefix(filepath.Base(args[0]), program) {
			return args, nil
		}
		pid = parent
	}
	return nil, errors.New("this hook cannot read the command line of terragrunt, which may set variables; " +
		"run tfrepair in the unit's directory")
}

// binary prefers the Terragrunt binary that is running, which need not be on PATH.
func (c caller) binary() string {
	if len(c) > 0 && filepath.IsAbs(c[0]) {
		return c[0]
	}
	return program
}

// planArgs returns the arguments that affect a plan.
func (c caller) planArgs() []string {
	var args []string
	for i := 1; i < len(c); i++ {
		switch name, attached := flagName(c[i]); {
		case name == "destroy":
			args = append(args, c[i])
		case !slices.Contains([]string{"var", "var-file", "target", "replace"}, name):
		case attached:
			args = append(args, c[i])
		case i+1 < len(c):
			args = append(args, c[i], c[i+1])
			i++
		}
	}
	return args
}

// doubt returns an error for a flag that makes Terragrunt read the unit differently.
func (c caller) doubt() error {
	for _, arg := range c {
		if name, _ := flagName(arg); name == "config" || name == "feature" {
			return fmt.Errorf("terragrunt was given --%s, which a hook does not inherit; set TG_%s instead", name,
				strings.ToUpper(name))
		}
	}
	return nil
}

// flagName returns "" for an argument that is not a flag.
func flagName(arg string) (name string, attached bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", false
	}
	name, _, attached = strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name, attached
}
