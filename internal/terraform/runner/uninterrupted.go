package runner

import (
	"context"
	"os/exec"
	"time"

	"tfrepair/internal/progress"
)

// WriteGrace is how long a cancelled command may continue before it is interrupted. A repair is small, so it is
// safer to let it finish. An interrupt can stop an API call that has already created an object, and that object
// would then be missing from the state.
const WriteGrace = 10 * time.Second

// write runs a command that continues even if tfrepair crashes or is killed. The output goes to a file, because a
// broken pipe would kill the command before it saves the state. After a cancellation, write sends at most one
// SIGINT, and waits with no time limit.
func (w *Writer) write(ctx context.Context, c command) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	output, err := w.root.scratch.Output()
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }()
	events := newStream(ctx)
	events.echo = true
	stop, err := events.follow(output.Name())
	if err != nil {
		return err
	}
	cmd := w.root.prepare(context.WithoutCancel(ctx), c)
	cmd.Stdout, cmd.Stderr = output, output
	err = cmd.Start()
	if err == nil {
		err = await(ctx, cmd)
	}
	stop()
	return w.root.explain(c, err, events.diagnostics, events.text.String())
}

func await(ctx context.Context, cmd *exec.Cmd) error {
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	var overdue <-chan time.Time
	for cancelled := ctx.Done(); ; {
		select {
		case <-cancelled:
			cancelled, overdue = nil, time.After(WriteGrace)
			progress.Say(ctx, progress.Waiting, "waiting for Terraform to finish and save the state")
		case <-overdue:
			progress.Say(ctx, progress.Waiting, "asked Terraform to stop; waiting for it to save the state")
			_ = interrupt(cmd.Process) // the process may have exited already
		case err := <-exited:
			return err
		}
	}
}
