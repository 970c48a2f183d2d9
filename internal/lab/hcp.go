package lab

import (
	"context"
	"encoding/pem"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/lab/fakehcp"
)

// HCPWorkspace is the workspace that StartHCP makes.
const HCPWorkspace = "app"

// HCP is this project's stand-in for HCP Terraform. As an Option, it gives a stack a cloud block, unless the stack has
// a cloud.tf, and makes the runs use the stack's engine.
type HCP struct {
	*fakehcp.Server
	t     T
	stack *Stack
}

// StartHCP starts the stand-in with one workspace. The test fails if tfrepair sends the token to another address.
func StartHCP(t T, settings fakehcp.Settings) *HCP {
	h := &HCP{t: t}
	h.Server = fakehcp.Start(h.worker)
	t.Cleanup(func() {
		h.Close()
		if n := h.StrayTokens(); n > 0 {
			t.Fatalf("tfrepair sent the token to another address %d times", n)
		}
	})
	h.Set(HCPWorkspace, func(s *fakehcp.Settings) { *s = settings })
	return h
}

// Block returns a terraform block. Kind is `cloud` or `backend "remote"`, and mapping is its workspaces block.
func (h *HCP) Block(kind, mapping string) Files {
	return Files{"cloud.tf": fmt.Sprintf("terraform {\n  %s {\n    hostname     = %q\n    organization = %q\n"+
		"    token        = %q\n    workspaces { %s }\n  }\n}\n",
		kind, h.Host(), fakehcp.Organization, fakehcp.Token, mapping)}
}

func (h *HCP) apply(s *Stack) {
	h.stack = s
	authority := filepath.Join(s.Home, "hcp.pem")
	s.Write(authority, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: h.API.Certificate().Raw})))
	s.Setenv("SSL_CERT_FILE", authority)
	if !s.Exists("cloud.tf") {
		h.Block("cloud", fmt.Sprintf("name = %q", HCPWorkspace)).apply(s)
	}
}

// worker gives a run none of the stack's variables or credentials.
func (h *HCP) worker(ctx context.Context, args ...string) *exec.Cmd {
	bare := &Stack{Home: h.stack.Tmp, Tmp: h.stack.Tmp, Elsewhere: h.stack.Elsewhere}
	bare.env = bare.baseEnv()
	cmd := exec.CommandContext(ctx, Tool(h.t, h.stack.Engine.Tool), args...)
	cmd.Env = slices.Concat(bare.Environ(), engineTuning,
		[]string{"PATH=" + systemPath, "TF_CLI_CONFIG_FILE=" + h.stack.mirror.Config()})
	cmd.WaitDelay = time.Second
	return cmd
}

// Run queues a run of the stack's files in the workspace, as a commit does, and waits until it has settled.
func (h *HCP) Run(s *Stack, options fakehcp.RunOptions) fakehcp.Run {
	s.t.Helper()
	var within string
	workspace := s.Getenv("TF_WORKSPACE")
	if workspace == "" {
		workspace = HCPWorkspace
	}
	h.Set(workspace, func(settings *fakehcp.Settings) { within = settings.WorkingDirectory })
	id, err := h.Queue(workspace, strings.TrimSuffix(s.Dir, within), options)
	check(s.t, err)
	return h.Await(id)
}

// Await returns a run once it has settled.
func (h *HCP) Await(id string) (run fakehcp.Run) {
	h.t.Helper()
	Eventually(h.t, "the end of "+id, func() bool {
		runs := h.Runs()
		run = runs[slices.IndexFunc(runs, func(r fakehcp.Run) bool { return r.ID == id })]
		return run.Settled()
	})
	return run
}

// Apply is like Run, for a run that must end as applied.
func (h *HCP) Apply(s *Stack) fakehcp.Run {
	s.t.Helper()
	run := h.Run(s, fakehcp.RunOptions{AutoApply: true})
	if run.Status != "applied" {
		s.t.Fatalf("%s is %s, want applied", run.ID, run.Status)
	}
	return run
}
