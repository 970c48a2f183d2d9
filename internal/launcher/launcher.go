// Package launcher lets terraform-exec start this program in the engine's place.
//
// That library drops TF_WORKSPACE, refuses TF_VAR_* and TF_LOG, leaves its child on the
// terminal, and reads the child through pipes. The launcher corrects all of that and then
// replaces itself with the engine, so a run is the same whichever way it was started.
//
// The package must import no package that depends on unicode, as strings and fmt do. Go
// then initialises it before nearly all the others, which saves 20 ms at each launch.
package launcher

import (
	"os"
	"strconv"
)

// The launcher takes its orders from these variables, which the engine never sees.
const (
	prefix = "_TFREPAIR_LAUNCH_"
	// Engine is the path of the program to run.
	Engine = prefix + "ENGINE"
	// Stdout and Stderr name files that the engine writes to instead of the library's pipes.
	Stdout = prefix + "STDOUT"
	Stderr = prefix + "STDERR"
)

// Hide renames some variables of an environment. The launcher gives them their names back.
func Hide(env map[string]string, names []string) {
	for i, name := range names {
		nameKey, valueKey := hidden(i)
		env[nameKey], env[valueKey] = name, env[name]
		delete(env, name)
	}
}

func hidden(i int) (nameKey, valueKey string) {
	return prefix + "NAME_" + strconv.Itoa(i), prefix + "VALUE_" + strconv.Itoa(i)
}

// The launcher starts in init and not in main, so that a test can be a launcher too.
func init() {
	engine := take(Engine)
	if engine == "" {
		return
	}
	err := restoreHidden()
	if err == nil {
		err = become(engine, take(Stdout), take(Stderr))
	}
	_, _ = os.Stderr.WriteString("Error: cannot start " + engine + ": " + err.Error() + "\n")
	os.Exit(1)
}

func restoreHidden() error {
	for i := 0; ; i++ {
		nameKey, valueKey := hidden(i)
		name := take(nameKey)
		if name == "" {
			return nil
		}
		if err := os.Setenv(name, take(valueKey)); err != nil {
			return err
		}
	}
}

// take returns the value of a variable, and removes the variable from the environment.
func take(name string) string {
	value := os.Getenv(name)
	_ = os.Unsetenv(name)
	return value
}
