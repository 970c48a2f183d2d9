package fakehcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	slug "github.com/hashicorp/go-slug"
)

// An Engine prepares Terraform or OpenTofu for a run, with the environment of a worker.
type Engine func(ctx context.Context, args ...string) *exec.Cmd

// A worker carries out one run in a separate directory.
type worker struct {
	*Server
	run      *run
	settings Settings // as they were when the run began
	dir      string
}

// startRun is called with the mutex held. Unlike the real service, it does not queue a run while the workspace is
// locked.
func (s *Server) startRun(w *workspace, c *configuration, options RunOptions) *run {
	options.PlanOnly = options.PlanOnly || c.speculative
	r := &run{
		Run:       Run{RunOptions: options, ID: s.newID("run"), Status: "planning", WhileLocked: w.Holder.Type != ""},
		workspace: w, configuration: c, created: time.Now(), plan: "running", apply: "pending",
		confirmed: make(chan struct{}),
	}
	if !r.PlanOnly && !r.SavePlan && w.Holder.Type == "" {
		w.Holder = Holder{Type: "runs", Name: r.ID}
	}
	s.runs = append(s.runs, r)
	s.blobs[r.idOf("plan")+"-log"], s.blobs[r.idOf("apply")+"-log"] = []byte(logHead), []byte{}
	var state []byte
	if current := s.current(w); current != nil {
		state = s.blobs[current.id]
	}
	ctx, stop := context.WithCancel(context.Background())
	r.stop = stop
	k, archive := &worker{Server: s, run: r, settings: w.Settings}, s.blobs[c.id]
	s.working.Go(func() {
		if err := k.work(ctx, archive, state); err != nil {
			k.finish(ctx, "plan", []byte("Error: "+err.Error()+"\n"), false, func() {})
		}
	})
	return r
}

const logHead = "\x02Terraform\non stand-in\nInitializing plugins and modules...\n"

func (k *worker) work(ctx context.Context, archive, state []byte) error {
	top, err := os.MkdirTemp("", "run")
	if err != nil {
		return err
	}
	defer os.RemoveAll(top)
	if err := k.unpack(top, archive, state); err != nil {
		return err
	}
	if k.settings.Stall {
		<-ctx.Done()
		return nil
	}
	if !k.plan(ctx) {
		return nil
	}
	select {
	case <-ctx.Done():
	case <-k.run.confirmed:
		k.apply(ctx)
	}
	return nil
}

func (k *worker) unpack(top string, archive, state []byte) error {
	if err := slug.Unpack(bytes.NewReader(archive), top); err != nil {
		return err
	}
	var names []string
	_ = filepath.WalkDir(top, func(path string, entry os.DirEntry, _ error) error { // it has just been written
		if name, _ := filepath.Rel(top, path); !entry.IsDir() {
			names = append(names, filepath.ToSlash(name))
		}
		return nil
	})
	k.mu.Lock()
	k.run.Files = names
	k.mu.Unlock()

	// The workspace's variables override the files, and the run's variables override both.
	var stored, sent []byte
	for _, v := range k.settings.Variables {
		if v.HCL {
			stored = fmt.Appendf(stored, "%s = %s\n", v.Name, v.Value)
		} else if !v.Environment {
			stored = fmt.Appendf(stored, "%s = %q\n", v.Name, v.Value)
		}
	}
	for _, v := range k.run.Variables {
		sent = fmt.Appendf(sent, "%s = %s\n", v.Key, v.Value)
	}
	k.dir = filepath.Join(top, k.settings.WorkingDirectory)
	var failures error
	for name, content := range map[string][]byte{
		"zzz_backend_override.tf": []byte("terraform {\n  backend \"local\" {}\n}\n"),
		"_workspace.tfvars":       stored, "_run.tfvars": sent, "terraform.tfstate": state,
	} {
		failures = errors.Join(failures, os.WriteFile(filepath.Join(k.dir, name), content, 0o600))
	}
	return failures
}

func (k *worker) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := k.engine(ctx, args...)
	cmd.Dir = k.dir
	for _, v := range k.settings.Variables {
		if v.Environment {
			cmd.Env = append(cmd.Env, v.Name+"="+v.Value)
		}
	}
	return cmd
}

func (k *worker) logged(ctx context.Context, subcommand string, args ...string) (log []byte, exit int) {
	if !k.settings.TextLogs && subcommand != "init" {
		args = append([]string{"-json"}, args...)
	}
	cmd := k.command(ctx, append([]string{subcommand, "-input=false"}, args...)...)
	log, _ = cmd.CombinedOutput() // the exit code reports a failure
	return log, cmd.ProcessState.ExitCode()
}

func (r RunOptions) flags() []string {
	flags := []string{"-detailed-exitcode", "-var-file=_workspace.tfvars", "-var-file=_run.tfvars", "-out=_plan"}
	for flag, values := range map[string][]string{"-target=": r.Targets, "-replace=": r.Replace} {
		for _, value := range values {
			flags = append(flags, flag+value)
		}
	}
	for flag, set := range map[string]bool{
		"-destroy": r.Destroy, "-refresh-only": r.RefreshOnly, "-refresh=false": r.Refresh != nil && !*r.Refresh,
	} {
		if set {
			flags = append(flags, flag)
		}
	}
	return flags
}

// plan reports whether there is a plan to apply.
func (k *worker) plan(ctx context.Context) (applicable bool) {
	const hasChanges = 2
	r := k.run
	log, exit := k.logged(ctx, "init")
	var shown, redacted []byte
	if exit == 0 {
		log, exit = k.logged(ctx, "plan", r.flags()...)
		shown, _ = k.command(ctx, "show", "-json", "_plan").Output() // a plan that fails may leave none
	}
	if len(shown) > 0 {
		var schemas []byte
		if !k.settings.TextLogs && r.Message == "" { // only the CLI renders the plan, and its runs have no message
			schemas, _ = k.command(ctx, "providers", "schema", "-json").Output()
		}
		redacted = redact(shown, schemas)
	}
	passed := exit == 0 || exit == hasChanges
	if !passed {
		redacted = []byte("{}") // as in Terraform's sample of a failed plan
	}
	k.finish(ctx, "plan", log, passed, func() {
		if len(shown) > 0 {
			k.blobs[r.idOf("plan")+"-json-output"], k.blobs[r.idOf("plan")+"-json-output-redacted"] = shown, redacted
		}
		r.changes = exit == hasChanges
		switch applicable = r.changes && !r.PlanOnly; {
		case !applicable:
			r.end("planned_and_finished")
		case r.SavePlan:
			r.Status = "planned_and_saved"
		case r.AutoApply:
			r.Status, r.apply = "applying", "running"
			close(r.confirmed)
		default:
			r.Status = "planned"
		}
	})
	return applicable
}

func (k *worker) apply(ctx context.Context) {
	before, _ := os.ReadFile(filepath.Join(k.dir, "terraform.tfstate"))
	log, exit := k.logged(ctx, "apply", "_plan")
	state, _ := os.ReadFile(filepath.Join(k.dir, "terraform.tfstate"))
	k.finish(ctx, "apply", log, exit == 0, func() {
		k.run.end("applied")
		var head struct {
			Serial  int
			Lineage string
		}
		if json.Unmarshal(state, &head) == nil && !bytes.Equal(before, state) {
			k.addVersion(k.run.workspace, head.Serial, head.Lineage, state).run = k.run
		}
	})
}

// finish ends a phase, unless the run has been cancelled. It calls conclude with the mutex held.
func (k *worker) finish(ctx context.Context, phase string, log []byte, passed bool, conclude func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	k.blobs[k.run.idOf(phase)+"-log"] = slices.Concat([]byte(logHead), log, []byte("\x03"))
	status := map[string]*string{"plan": &k.run.plan, "apply": &k.run.apply}[phase]
	*status = "finished"
	conclude()
	if !passed {
		*status = "errored"
		k.run.end("errored")
	}
}
