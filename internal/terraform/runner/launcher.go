package runner

import (
	"fmt"
	"os"
	"strings"
)

// The launcher is this program, started by terraform-exec in the engine's place.
// The library drops TF_WORKSPACE, refuses TF_VAR_* and TF_LOG, leaves its child
// on the terminal, and reads it through pipes. The launcher puts that right and
// then becomes the engine, so a run is the same whichever way it was started.
//
// It takes its orders from these variables, which the engine never sees.
const (
	launchPrefix = "_TFREPAIR_LAUNCH_"
	launchEngine = launchPrefix + "ENGINE" // the program to become
	launchStdout = launchPrefix + "STDOUT" // a file to write to, in place of the pipe
	launchStderr = launchPrefix + "STDERR"
	launchKept   = launchPrefix + "KEPT_" // before the name of a variable to put back
)

// The launcher starts here rather than in main, so that every program that can
// open a Root, a test included, can also serve as its launcher.
func init() {
	engine := os.Getenv(launchEngine)
	if engine == "" {
		return
	}
	err := become(engine, os.Args[1:], engineEnv(os.Environ()))
	fmt.Fprintf(os.Stderr, "Error: cannot start %s: %v\n", engine, err)
	os.Exit(1)
}

// engineEnv is the inverse of launcherEnv.
func engineEnv(entries []string) []string {
	kept := map[string]bool{}
	var env []string
	for _, entry := range entries {
		if original, ok := strings.CutPrefix(entry, launchKept); ok {
			name, _, _ := strings.Cut(original, "=")
			kept[name] = true
			env = append(env, original)
		}
	}
	for _, entry := range entries {
		if name, _, _ := strings.Cut(entry, "="); !kept[name] && !strings.HasPrefix(name, launchPrefix) {
			env = append(env, entry)
		}
	}
	return env
}
