package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"tfrepair/internal/terraform"
)

// A command is one run of the engine. It always starts in the real root module, so that a version manager and
// path.cwd get the same directory as in the user's own runs.
type command struct {
	args   []string
	mirror *mirror       // set for a command that runs with an overlay
	chdir  string        // the root module in that mirror
	env    terraform.Env // variables to add to the root's environment
	stdin  []byte
	output *os.File // receives the standard output, if that is read while the command runs
}

// name returns the subcommand, without flags or arguments.
func (c command) name() string {
	if c.args[0] == "state" || c.args[0] == "workspace" || c.args[0] == "providers" {
		return c.args[0] + " " + c.args[1]
	}
	return c.args[0]
}

// arguments returns the command's arguments, with -chdir if it has a mirror. Variable files have absolute paths,
// so the path of a changed file is replaced with its path in the mirror.
func (c command) arguments() []string {
	if c.mirror == nil {
		return c.args
	}
	args := []string{"-chdir=" + c.chdir}
	for _, arg := range c.args {
		if file, ok := strings.CutPrefix(arg, "-var-file="); ok && c.mirror.changes(file) {
			arg = "-var-file=" + c.mirror.locate(file)
		}
		args = append(args, arg)
	}
	return args
}

// prepare builds a process that runs in a new session. A Ctrl-C at the terminal then reaches only tfrepair, which
// decides whether to pass it on. This matters because a second SIGINT makes Terraform exit without saving the
// state.
func (r *Root) prepare(ctx context.Context, c command) *exec.Cmd {
	cmd := exec.CommandContext(ctx, r.binary, c.arguments()...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = r.Dir, r.Env.With(c.env...), detached()
	cmd.Cancel = func() error { return interrupt(cmd.Process) }
	if c.stdin != nil {
		cmd.Stdin = bytes.NewReader(c.stdin)
	}
	return cmd
}

// readGrace is how long a cancelled read-only command may take to stop its providers. It is short enough that
// tfrepair exits within ten seconds of a signal.
const readGrace = 7 * time.Second

// read runs a command that changes nothing, and returns its standard output.
func (r *Root) read(ctx context.Context, c command) ([]byte, error) {
	var stdout bytes.Buffer
	stderr, err := r.runDetached(ctx, c, &stdout)
	return stdout.Bytes(), r.explain(c, err, nil, stderr)
}

// watch runs a command that changes nothing, and reads its events while it runs.
func (r *Root) watch(ctx context.Context, q question[bool], events *stream) (stderr string, err error) {
	output, err := os.Create(r.scratch.Path("events"))
	if err != nil {
		return "", err
	}
	defer os.Remove(output.Name())
	defer output.Close()
	stop, err := events.follow(output.Name())
	if err != nil {
		return "", err
	}
	defer stop()
	q.output = output
	_, stderr, err = q.put(ctx, r)
	if isExit(err) {
		// On a full disk, the engine cannot save a plan or report why. Check before removing the events file frees
		// space.
		err = cmp.Or(r.scratch.CheckRoom(), err)
	}
	return stderr, err
}

// runDetached runs a command that changes nothing, and returns its standard error.
func (r *Root) runDetached(ctx context.Context, c command, stdout io.Writer) (string, error) {
	var stderr strings.Builder
	cmd := r.prepare(ctx, c)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, readGrace
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil // the command succeeded, but a child process still has its pipes open
	}
	return stderr.String(), err
}
