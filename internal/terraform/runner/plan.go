package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"tfrepair/internal/disk"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

func (r *Root) plan(ctx context.Context, c command, request terraform.PlanRequest, total *atomic.Int64) (*tfplan.Plan, error) {
	file := r.scratch.Path("tfplan")
	c.env = c.env.With(request.Env...)
	c.args = slices.Concat([]string{"plan", "-json", "-input=false", "-lock=false", "-out=" + file}, r.planArgs(request))
	events := newStream(ctx)
	events.total = total
	stderr, err := r.watch(ctx, c, events)
	diagnostics := events.diagnostics
	var failed *tfdiags.CommandError
	if err := r.explain(c, err, diagnostics, events.text.String()+stderr); errors.As(err, &failed) {
		diagnostics = append(diagnostics.Where(func(d tfdiags.Diagnostic) bool { return d.Warning }), failed.Diagnostics...)
	} else if err != nil {
		return nil, err
	}

	// A plan that fails still leaves a file with the changes that it got to.
	plan := &tfplan.Plan{Missing: true}
	if disk.Exists(file) {
		switch shown, err := r.show(ctx, c, file); {
		case err == nil:
			plan = shown
		case failed == nil || ctx.Err() != nil:
			return nil, err
		}
	} else if failed == nil {
		return nil, fmt.Errorf("%s plan saved no plan file; if %s is a wrapper, name the real binary with --terraform-bin", r.Engine.Command(), r.binary)
	}
	plan.File, plan.Diagnostics = file, diagnostics
	if _, trace, ok := strings.Cut(stderr, "panic: "); ok {
		plan.Crash = "panic: " + trace
	}
	return plan, nil
}

func (r *Root) planArgs(request terraform.PlanRequest) []string {
	args := slices.Concat(r.varFlags, r.parallelismFlag(), request.Flags,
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

func (r *Root) parallelismFlag() []string {
	if r.Parallelism == 0 {
		return nil
	}
	return []string{"-parallelism=" + strconv.Itoa(r.Parallelism)}
}

func flagEach(flag string, values []string) []string {
	flags := make([]string, len(values))
	for i, value := range values {
		flags[i] = flag + value
	}
	return flags
}

func (r *Root) show(ctx context.Context, c command, file string) (*tfplan.Plan, error) {
	c.args = append(r.withStaticVars("show", "-json"), file)
	c.env = c.env.With(r.gcEnv()...)
	out, err := r.read(ctx, c)
	if err != nil {
		return nil, err
	}
	return tfplan.Parse(out)
}

// gcEnv has a command that only converts a file to JSON collect less garbage,
// which is much of its time. The plan is left alone: its providers may be large.
func (r *Root) gcEnv() terraform.Env {
	if r.Env.Get("GOGC") != "" {
		return nil
	}
	return terraform.Env{"GOGC=300"}
}

// PullState reads the state as it is stored now, without taking the lock.
func (r *Root) PullState(ctx context.Context) (*tfstate.State, error) {
	out, err := r.read(ctx, command{args: r.withStaticVars("state", "pull"), env: r.gcEnv()})
	if err != nil {
		return nil, err
	}
	return tfstate.Parse(out)
}
