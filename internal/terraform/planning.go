package terraform

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// A PlanRequest describes a plan of the root, or of a Shadow of it.
type PlanRequest struct {
	// Targets limits the plan. With none it has the scope of the user's own.
	Targets     []Address
	Replace     []Address
	RefreshOnly bool
	NoRefresh   bool
	Shadow      Shadow
	Env         Env      // additions
	Flags       []string // further flags, such as -generate-config-out
}

// Speculate makes a plan, which takes no lock and changes nothing. A plan that
// fails is no error: see Plan.Failed.
func (s *Snapshot) Speculate(ctx context.Context, request PlanRequest) (plan *Plan, err error) {
	err = s.inShadow(ctx, request.Shadow, func(c command) error {
		plan, err = s.root.plan(ctx, c, request, nil)
		return err
	})
	return plan, err
}

func (r *Root) plan(ctx context.Context, c command, request PlanRequest, total *atomic.Int64) (*Plan, error) {
	file := r.scratch.Path("tfplan")
	c.env = c.env.with(request.Env...)
	c.args = slices.Concat([]string{"plan", "-json", "-input=false", "-lock=false", "-out=" + file}, r.planArgs(request))
	events := newStream(ctx)
	events.total = total
	stderr, err := r.watch(ctx, c, events)
	diagnostics := events.diagnostics
	var failed *CommandError
	if err := r.explain(c, err, diagnostics, events.text.String()+stderr); errors.As(err, &failed) {
		diagnostics = append(diagnostics.Where(func(d Diagnostic) bool { return d.Warning }), failed.Diagnostics...)
	} else if err != nil {
		return nil, err
	}

	// A plan that fails still leaves a file with the changes that it got to.
	plan := &Plan{Missing: true}
	if exists(file) {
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

func (r *Root) planArgs(request PlanRequest) []string {
	args := slices.Concat(r.varFlags, r.parallelismFlag(), request.Flags,
		flagEach("-target=", Strings(request.Targets)), flagEach("-replace=", Strings(request.Replace)))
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

func (r *Root) show(ctx context.Context, c command, file string) (*Plan, error) {
	c.args = append(r.withStaticVars("show", "-json"), file)
	c.env = c.env.with(r.brisk()...)
	out, err := r.read(ctx, c)
	if err != nil {
		return nil, err
	}
	return ParsePlan(out)
}

// brisk has a command that only converts a file to JSON collect less garbage,
// which is much of its time. The plan is left alone: its providers may be large.
func (r *Root) brisk() Env {
	if r.Env.Get("GOGC") != "" {
		return nil
	}
	return Env{"GOGC=300"}
}

// PullState reads the state as it is stored now, without taking the lock.
func (r *Root) PullState(ctx context.Context) (*State, error) {
	out, err := r.read(ctx, command{args: r.withStaticVars("state", "pull"), env: r.brisk()})
	if err != nil {
		return nil, err
	}
	return ParseState(out)
}
