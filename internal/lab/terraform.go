package lab

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// TerraformCommand prepares the stack's engine.
func (s *Stack) TerraformCommand(args ...string) *exec.Cmd {
	s.t.Helper()
	cmd := s.Program(Tool(s.t, s.Engine.Tool), args...)
	cmd.Env = append(cmd.Env, engineTuning...)
	return cmd
}

// Terraform runs the stack's engine, and accepts any exit code.
func (s *Stack) Terraform(args ...string) Result {
	s.t.Helper()
	return Exec(s.t, s.TerraformCommand(args...))
}

func (s *Stack) tryApply(args []string) Result {
	s.t.Helper()
	return s.Terraform(append([]string{"apply", "-auto-approve", "-input=false", "-no-color"}, args...)...)
}

// Apply runs an apply that must succeed.
func (s *Stack) Apply(args ...string) Result {
	s.t.Helper()
	return s.tryApply(args).WantExit(0)
}

// ApplyFails runs an apply that must fail with the message.
func (s *Stack) ApplyFails(message string, args ...string) Result {
	s.t.Helper()
	return s.tryApply(args).WantExit(1).WantOutput(message)
}

// KillApply starts an apply, and kills it together with its providers as soon as reached returns true for its output.
// Nobody answers the apply's questions. The test fails if the apply ends by itself.
func (s *Stack) KillApply(reached func(output string) bool, args ...string) {
	s.t.Helper()
	log, err := os.Create(filepath.Join(tempDir(s.t), "log"))
	check(s.t, err)
	defer log.Close()
	apply := s.TerraformCommand(append([]string{"apply", "-no-color"}, args...)...)
	apply.Stdout, apply.Stderr = log, log
	_, err = apply.StdinPipe()
	check(s.t, err)
	kill, err := startGroup(apply)
	check(s.t, err)
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = apply.Wait() // it reports the signal
	}()
	Eventually(s.t, "the moment to kill the apply", func() bool {
		select {
		case <-exited:
			s.t.Fatalf("the apply ended before it was killed:\n%s", s.Read(log.Name()))
		default:
		}
		return reached(s.Read(log.Name()))
	})
	kill()
	<-exited
}

// Changes holds an action for each address: "create", "update", "replace",
// "delete", "read", "move", "import" or "remove".
type Changes map[string]string

// Plan is the outcome of a plan.
type Plan struct {
	Result
	Changes, Drift Changes
}

// planEvent is a line of `plan -json`.
type planEvent struct {
	Type   string
	Change struct {
		Resource struct{ Addr string }
		Action   string
	}
}

func (s *Stack) plan(args []string) Plan {
	s.t.Helper()
	p := Plan{s.Terraform(append([]string{"plan", "-json", "-input=false"}, args...)...), Changes{}, Changes{}}
	for line := range strings.Lines(p.Stdout) {
		var event planEvent
		if json.Unmarshal([]byte(line), &event) != nil {
			continue // some errors come as plain text
		}
		switch event.Type {
		case "planned_change":
			p.Changes[event.Change.Resource.Addr] = event.Change.Action
		case "resource_drift":
			p.Drift[event.Change.Resource.Addr] = event.Change.Action
		}
	}
	return p
}

// Plan runs a plan that must succeed.
func (s *Stack) Plan(args ...string) Plan {
	s.t.Helper()
	p := s.plan(args)
	p.WantExit(0)
	return p
}

// PlanFails runs a plan that must fail with the message.
func (s *Stack) PlanFails(message string, args ...string) Plan {
	s.t.Helper()
	p := s.plan(args)
	p.WantExit(1).WantOutput(message)
	return p
}

// WantPlan fails the test unless a plan succeeds with exactly these changes. nil means no changes.
func (s *Stack) WantPlan(want Changes, args ...string) {
	s.t.Helper()
	if got := s.Plan(args...).Changes; !maps.Equal(got, want) {
		s.t.Fatalf("the plan has the changes %v, want %v", got, want)
	}
}

// Show decodes a saved plan.
func (s *Stack) Show(file string) *tfjson.Plan {
	s.t.Helper()
	var plan tfjson.Plan
	check(s.t, json.Unmarshal([]byte(s.Terraform("show", "-json", file).WantExit(0).Stdout), &plan))
	return &plan
}
