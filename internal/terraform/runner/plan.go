package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/terraform-exec/tfexec"

	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// diagnose makes the plan that the user would make. total is the number of resources to refresh, once that is
// known.
func (r *Root) diagnose(ctx context.Context, total *atomic.Int64) (*tfplan.Plan, error) {
	file := r.scratch.Path("tfplan")
	q := question[bool]{command: command{args: r.planArgs(file, terraform.PlanRequest{})}}
	if options, expressible := r.planOptions(file); expressible {
		q.library = func(ctx context.Context, tf *tfexec.Terraform) (bool, error) {
			return tf.PlanJSON(ctx, io.Discard, options...) // the launcher sends the events to a file
		}
	}
	return r.plan(ctx, q, file, total)
}

// speculate makes a speculative plan, in the mirror that c names if it has one.
func (r *Root) speculate(ctx context.Context, c command, request terraform.PlanRequest) (*tfplan.Plan, error) {
	file := r.scratch.Path("tfplan")
	c.args, c.env = r.planArgs(file, request), c.env.With(request.Env...)
	return r.plan(ctx, question[bool]{command: c}, file, nil)
}

// plan runs a command that saves a plan in file, and reads that file.
func (r *Root) plan(ctx context.Context, q question[bool], file string, total *atomic.Int64) (*tfplan.Plan, error) {
	q.env = q.env.With(r.planGCEnv()...)
	events := newStream(ctx)
	events.total = total
	stderr, err := r.watch(ctx, q, events)
	diagnostics := events.diagnostics
	var failed *tfdiags.CommandError
	if err := r.explain(q.command, err, diagnostics, events.text.String()+stderr); errors.As(err, &failed) {
		diagnostics = append(diagnostics.Warnings(), failed.Diagnostics...)
	} else if err != nil {
		return nil, err
	}

	// A failed plan still saves a file, with the changes that were planned before the failure.
	plan := &tfplan.Plan{Missing: true}
	if unchanged := r.unchangedPlan(q.command, &events.outline, file); unchanged != nil && failed == nil {
		plan = unchanged
	} else if disk.Exists(file) {
		switch shown, err := r.show(ctx, q.command, file); {
		case err == nil:
			plan = shown
		case failed == nil && showStateErrors(err) != nil:
			diagnostics = append(diagnostics, showStateErrors(err)...)
		case failed == nil || ctx.Err() != nil:
			// On a full disk, the engine does not notice that it has saved only a part of the file.
			return nil, cmp.Or(r.scratch.CheckRoom(), err)
		}
	} else if failed == nil {
		return nil, fmt.Errorf("%s plan saved no plan file; if %s is a wrapper, "+
			"name the real binary with --terraform-bin", r.Engine.Command(), r.binary)
	}
	plan.File, plan.Diagnostics, plan.Crash = file, diagnostics, panicIn(stderr)
	return plan, nil
}

// showStateErrors returns the errors of a `show` that failed on an entry of the state. Such errors are a problem
// of the root, so they belong in the diagnosis.
func showStateErrors(err error) tfdiags.Diagnostics {
	if failed, ok := errors.AsType[*tfdiags.CommandError](err); ok {
		return failed.Diagnostics.Where(tfdiags.Diagnostic.CannotShowState)
	}
	return nil
}

func (r *Root) planArgs(file string, request terraform.PlanRequest) []string {
	args := slices.Concat([]string{"plan", "-json", "-input=false", "-lock=false", "-out=" + file},
		r.varFlags, parallelismFlag(r.Parallelism), request.Flags,
		flagEach("-target=", words.Of(request.Targets)), flagEach("-replace=", words.Of(request.Replace)))
	if len(request.Targets) == 0 {
		args = slices.Concat(args, flagEach("-target=", r.Targets), r.planFlags)
	}
	if request.RefreshOnly {
		args = append(args, "-refresh-only")
	}
	if request.NoRefresh {
		args = append(args, "-refresh=false")
	}
	return args
}

// planOptions returns terraform-exec's options for the user's plan. The library has no options for OpenTofu's
// -exclude, -target-file and -exclude-file.
func (r *Root) planOptions(file string) (options []tfexec.PlanOption, expressible bool) {
	options = []tfexec.PlanOption{tfexec.Lock(false), tfexec.Out(file)}
	if r.Parallelism != 0 {
		options = append(options, tfexec.Parallelism(r.Parallelism))
	}
	for _, flag := range slices.Concat(r.varFlags, flagEach("-target=", r.Targets), r.planFlags) {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "-var-file":
			options = append(options, tfexec.VarFile(value))
		case "-target":
			options = append(options, tfexec.Target(value))
		case "-replace":
			options = append(options, tfexec.Replace(value))
		case "-destroy":
			options = append(options, tfexec.Destroy(true))
		default:
			return nil, false
		}
	}
	return options, true
}

func parallelismFlag(n int) []string {
	if n == 0 {
		return nil
	}
	return []string{"-parallelism=" + strconv.Itoa(n)}
}

func flagEach(flag string, values []string) []string {
	return lists.Map(values, func(value string) string { return flag + value })
}

// show does not use terraform-exec, whose ShowPlanFile decodes every value of a plan. On a plan of 10 MB, that
// takes three times the time and the memory of tfplan.Decode, which decodes a value only when a rule needs it.
func (r *Root) show(ctx context.Context, c command, file string) (*tfplan.Plan, error) {
	c.args = append(r.withStaticVars("show", "-json"), file)
	c.env = c.env.With(r.gcEnv()...)
	text, stdout := io.Pipe()
	ended := make(chan error)
	go func() {
		stderr, err := r.runDetached(ctx, c, stdout)
		_ = stdout.Close()
		ended <- r.explain(c, err, nil, stderr)
	}()
	plan, err := tfplan.Decode(text)
	_, _ = io.Copy(io.Discard, text) // after a decoding error, the engine must not block on its output
	return plan, cmp.Or(<-ended, err)
}
