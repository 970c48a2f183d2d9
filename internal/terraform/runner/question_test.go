package runner_test

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/cliconfig"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// A probe is an open root whose engine records how each command was started.
type probe struct {
	*testing.T
	*lab.Stack
	root *runner.Root
}

// record saves each subcommand's environment. terraform-exec adds its user agent to the environment.
const record = `for word; do case $word in -*) ;; *) break;; esac; done; env >"$HOME/$word.env"` + "\n"

func (p probe) environment(subcommand string) terraform.Env {
	return strings.Split(p.Read(filepath.Join(p.Home, subcommand+".env")), "\n")
}

func (p probe) scan(ctx context.Context, opts runner.ScanOptions) scanned {
	p.Helper()
	snapshot, err := p.root.Scan(ctx, opts)
	if err != nil {
		p.Fatal(err)
	}
	return scanned{snapshot, p.root.Planner(snapshot)}
}

func (p probe) plan() *tfplan.Plan { return p.scan(p.Context(), runner.ScanOptions{}).Plan }

func (p probe) planner() *runner.Planner {
	return p.scan(p.Context(), runner.ScanOptions{NoPlan: true}).Planner
}

const (
	threeResources = `
variable "a" { default = "" }
variable "b" { default = "" }
resource "terraform_data" "x" { input = "${terraform.workspace} ${var.a} ${var.b}" }
resource "terraform_data" "y" {}
resource "terraform_data" "z" {}`
	cycle = `
resource "terraform_data" "x" { input = terraform_data.y.id }
resource "terraform_data" "y" { input = terraform_data.x.id }`
	oneProvider = `resource "null_resource" "x" {}`
)

var questions = []struct {
	name, subcommand, main string
	engine                 lab.Engine // Current, if not set
	env                    lab.Env
	opts                   runner.Options
	fallsBack              bool
	prepare                func(*lab.Stack)
	check                  func(probe)
}{
	{name: "version", subcommand: "version", main: threeResources, engine: lab.OpenTofu, check: func(p probe) {
		engine, err := runner.Identify(p.root, p.Context())
		if err != nil || !engine.IsOpenTofu() || engine.Version != lab.OpenTofu.Tool.Version {
			p.Errorf("the engine is %s, %v", engine, err)
		}
	}},
	{
		name: "variables, workspace and log", subcommand: "plan", main: threeResources,
		env:     lab.Env{"TF_VAR_a": "from env", "TF_VAR_b": "loses", "TF_LOG": "info", "TF_LOG_PATH": "debug.log"},
		opts:    runner.Options{Workspace: "prod", Inputs: []eval.Input{{Assignment: "b=hunter2"}}},
		prepare: func(s *lab.Stack) { s.Write("terraform.tfstate.d/prod/.keep", "") },
		check: func(p probe) {
			if got := p.plan().Changes[0].After().Get("input").Text(); got != "prod from env hunter2" {
				p.Errorf("the input is %q", got)
			}
			env := p.environment("plan")
			if env.Get("TF_LOG") != "info" || !p.Exists("debug.log") || len(env.Without("_TFREPAIR")) != len(env) {
				p.Errorf("the environment is %q", env)
			}
			if args := strings.Join(slices.Concat(p.Calls()...), " "); strings.Contains(args, "hunter2") {
				p.Errorf("a variable is among the arguments: %s", args)
			}
			if len(p.Calls("version")) != 1 || p.Exists(".terraform/environment") {
				p.Errorf("the version was asked again, or the selection changed: %v", p.Calls())
			}
		},
	},
	{
		name: "adopted flags and progress", subcommand: "plan", main: threeResources,
		env: lab.Env{
			"TF_CLI_ARGS_plan": "-replace=terraform_data.y -target=terraform_data.y -parallelism=3", "TF_LOG": "trace",
		},
		prepare: func(s *lab.Stack) { s.With(lab.Env{"TF_CLI_ARGS_plan": "", "TF_LOG": ""}).Apply() },
		check: func(p probe) {
			var refreshed atomic.Int64
			ctx := progress.With(p.Context(), func(event progress.Event) {
				if event.Kind == progress.Refresh {
					refreshed.Store(int64(event.Done))
				}
			})
			plan := p.scan(ctx, runner.ScanOptions{}).Plan
			if len(plan.Changes) != 1 || plan.Changes[0].Action != tfplan.Replace || refreshed.Load() != 1 {
				p.Errorf("after %d refreshes the plan is %+v", refreshed.Load(), plan)
			}
			if len(p.Calls("plan", "-parallelism=3", "-lock=false")) != 1 || p.environment("plan").Get("TF_LOG") != "" {
				p.Errorf("the engine got %v and %q", p.Calls(), p.environment("plan"))
			}
		},
	},
	{
		name: "exclusion", subcommand: "plan", main: threeResources, engine: lab.OpenTofu, fallsBack: true,
		env: lab.Env{"TF_CLI_ARGS_plan": "-exclude=terraform_data.y"},
		check: func(p probe) {
			if plan := p.plan(); len(plan.Changes) != 2 {
				p.Errorf("the plan is %+v", plan)
			}
		},
	},
	{name: "failed plan", subcommand: "plan", main: cycle, check: func(p probe) {
		if plan := p.plan(); len(plan.Diagnostics.Errors().Mentioning("Cycle")) != 1 {
			p.Errorf("the diagnostics are %v", plan.Diagnostics)
		}
	}},
	{name: "error as text", subcommand: "plan", main: threeResources, check: func(p probe) {
		p.Intercept(record + `if [ "$1" = plan ]; then echo "Error: made up" >&2; exit 1; fi`)
		if errs := p.plan().Diagnostics.Errors(); len(errs) != 1 || errs[0].Summary != "made up" {
			p.Errorf("the errors are %v", errs)
		}
	}},
	{name: "cancellation", subcommand: "plan", main: threeResources, check: checkCancellation},
	{
		name: "workspaces", subcommand: "workspace", main: threeResources, opts: runner.Options{Workspace: "typo"},
		prepare: func(s *lab.Stack) { s.Write("terraform.tfstate.d/prod/.keep", "") },
		check:   checkWorkspaces,
	},
	{
		name: "workspaces with static variables", subcommand: "workspace", engine: lab.OpenTofu, fallsBack: true,
		main: threeResources, opts: runner.Options{Workspace: "typo", Inputs: []eval.Input{{Assignment: "a=1"}}},
		prepare: func(s *lab.Stack) { s.Write("terraform.tfstate.d/prod/.keep", "") },
		check:   checkWorkspaces,
	},
	{name: "schemas", subcommand: "providers", main: `resource "aws_route53_record" "x" {}`, check: func(p probe) {
		const aws = "registry.terraform.io/hashicorp/aws"
		schemas, err := p.planner().Schemas(p.Context(), []string{aws})
		if _, found := schemas[aws]; err != nil || !found {
			p.Errorf("there are schemas for %v, %v", slices.Collect(maps.Keys(schemas)), err)
		}
	}},
	{name: "lock file", subcommand: "providers", main: oneProvider, check: checkLockFile},
}

func checkWorkspaces(p probe) {
	if _, err := p.root.Scan(p.Context(), runner.ScanOptions{}); err == nil || p.Exists("terraform.tfstate.d/typo") {
		p.Errorf("a workspace that does not exist gave %v", err)
	}
	if names, err := p.root.Workspaces(p.Context()); err != nil || !slices.Equal(names, []string{"default", "prod"}) {
		p.Errorf("the workspaces are %q, %v", names, err)
	}
}

func checkLockFile(p probe) {
	before := p.Snapshot()
	null := addrs.ParseProvider("hashicorp/null", false)
	mirror := filepath.Join(filepath.Dir(p.Getenv("TF_CLI_CONFIG_FILE")), "providers")
	hashes, err := p.planner().LockProviders(p.Context(), terraform.LockRequest{
		Provider: null, Version: tfconfig.Load(p.Dir, "", false).LockedVersion(null).String(),
		From: cliconfig.Method{Kind: cliconfig.FilesystemMirror, Location: mirror},
	})
	if err != nil || len(hashes) != 1 || !strings.HasPrefix(hashes[0], "h1:") {
		p.Errorf("the hashes are %q, %v", hashes, err)
	}
	before.WantUnchanged()
}

// checkCancellation replaces the plan with a script that takes a moment to stop.
func checkCancellation(p probe) {
	p.Intercept(record + `if [ "$1" = plan ]; then
	trap 'echo interrupt >>"$HOME/signals"' INT
	ps -o pid= -o pgid= -p $$ >"$HOME/ids"; mv "$HOME/ids" "$HOME/started"
	until [ -e "$HOME/signals" ] || [ ! -d "$HOME" ]; do sleep 0.05; done
	echo '{"type": "log"}'; sleep 0.2; echo stopped >>"$HOME/signals"; exit 1
fi`)
	ctx, cancel := context.WithCancel(p.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := p.root.Scan(ctx, runner.ScanOptions{})
		ended <- err
	}()
	started := filepath.Join(p.Home, "started")
	lab.Eventually(p.T, "the plan starts", func() bool { return p.Exists(started) })
	if ids := strings.Fields(p.Read(started)); len(ids) != 2 || ids[0] != ids[1] {
		p.Errorf("the plan does not lead a process group, so the terminal would signal it: %v", ids)
	}
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		p.Errorf("the scan ended with %v", err)
	}
	if got := p.Read(filepath.Join(p.Home, "signals")); got != "interrupt\nstopped\n" {
		p.Errorf("the plan met %q", got)
	}
}

func TestAQuestionHasOneAnswerEitherWay(t *testing.T) {
	t.Parallel()
	for _, tt := range questions {
		for way, withLibrary := range map[string]bool{"library": true, "detached": false} {
			t.Run(tt.name+"/"+way, func(t *testing.T) {
				t.Parallel()
				options := []lab.Option{lab.Main(tt.main), tt.env}
				if tt.engine.Providers != nil {
					options = append(options, tt.engine)
				}
				stack := lab.NewStack(t, options...)
				if tt.prepare != nil {
					tt.prepare(stack)
				}
				stack.Intercept(record)
				opts := tt.opts
				opts.Dir, opts.Env = stack.Dir, stack.Environ()
				opts.Binary = filepath.Join(stack.Bin, stack.Engine.Tool.Program)
				root, err := runner.Open(t.Context(), opts)
				if err != nil {
					t.Fatal(err)
				}
				defer root.Close()
				if !withLibrary {
					root.WithoutLibrary()
				}
				p := probe{t, stack, root}
				tt.check(p)
				used := strings.Contains(p.environment(tt.subcommand).Get("TF_APPEND_USER_AGENT"), "terraform-exec")
				if used != (withLibrary && !tt.fallsBack) {
					t.Errorf("whether terraform-exec ran %s: %t", tt.subcommand, used)
				}
			})
		}
	}
}
