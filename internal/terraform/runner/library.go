package runner

import (
	"context"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-exec/tfexec"

	"tfrepair/internal/launcher"
)

// A library runs a root's engine through terraform-exec, by way of the launcher.
type library struct {
	root *Root

	// The root reuses one client, for one run at a time, because each new client starts an extra process to find
	// the engine's version.
	mu     sync.Mutex
	client *tfexec.Terraform
}

// newLibrary returns nil if the launcher cannot be used. Windows cannot replace a process, and on Windows
// terraform-exec also kills a run that it cancels.
func newLibrary(r *Root) *library {
	self, err := os.Executable()
	if err != nil || runtime.GOOS == "windows" {
		return nil
	}
	client, err := newClient(r.Dir, self)
	if err != nil {
		return nil
	}
	return &library{root: r, client: client}
}

func newClient(dir, program string) (*tfexec.Terraform, error) {
	client, err := tfexec.NewTerraform(dir, program)
	if err != nil {
		return nil, err
	}
	// Without this, a child process that has the engine's output open would block a cancelled run.
	if err := client.SetEnableLegacyPipeClosing(true); err != nil {
		return nil, err
	}
	return client, client.SetWaitDelay(readGrace)
}

// run passes call a client that is set up for the command. It returns the engine's standard error.
func (l *library) run(ctx context.Context, c command, call func(*tfexec.Terraform) error) (stderr string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	client, env := l.client, l.root.Env.With(c.env...)
	if c.mirror != nil {
		// terraform-exec has no -chdir.
		client, err = newClient(c.chdir, client.ExecPath())
		if err != nil {
			return "", err
		}
		env = env.With("PWD=" + c.chdir)
	}
	stderrFile, err := l.root.scratch.WriteFile("stderr", nil)
	if err != nil {
		return "", err
	}
	defer os.Remove(stderrFile)
	env = env.With(launcher.Engine+"="+l.root.binary, launcher.Stderr+"="+stderrFile)
	if c.output != nil {
		env = env.With(launcher.Stdout + "=" + c.output.Name())
	}
	if err := client.SetEnv(launcherEnv(env)); err != nil {
		return "", err
	}
	// Some calls leave their writer set on the client, where it would receive the next call's output.
	defer client.SetStdout(nil)
	err = call(client)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	text, _ := os.ReadFile(stderrFile) // if the file is unreadable, the error still has the exit status
	return string(text), err
}

// launcherEnv renames the variables that terraform-exec refuses, so that the
// launcher can put them back.
func launcherEnv(entries []string) map[string]string {
	env := map[string]string{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	launcher.Hide(env, tfexec.ProhibitedEnv(env))
	return env
}
