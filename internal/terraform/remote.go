package terraform

import (
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runlog"
)

// A Remote is a workspace whose plans and applies run on HCP Terraform, on Terraform Enterprise or on an agent.
type Remote struct {
	ID   string
	Name string // ORGANIZATION/WORKSPACE
	// RunsEndpoint is set if only the API can start a targeted apply, as in a workspace that is connected to a VCS.
	RunsEndpoint string
	// Variables has the variables that the workspace sets, and Env has its environment variables. A sensitive
	// value is unknown in Variables, and empty in Env.
	Variables eval.Variables
	Env       Env
	// Run is set if the snapshot is of a run that someone else started.
	Run *Run
}

// A Run is a remote run that is diagnosed after the fact.
type Run struct {
	ID, Link, Stage string
	// Log has the output of its plan and of its apply.
	Log *runlog.Log
	// Failed is set if an error, a check or a cancellation stopped it, and ApplyFailed if that was in its apply.
	Failed, ApplyFailed bool
}

// What cannot be done for a root whose runs are remote.
const (
	ErrLoginElsewhere refusal.Reason = "the credentials exist only in the workspace"
	ErrNoApply        refusal.Reason = "tfrepair never applies in a workspace whose runs are remote"
	ErrStateHidden    refusal.Reason = "a speculative plan cannot use a changed copy of the state"
	ErrNoMoreRuns     refusal.Reason = "tfrepair starts no further remote run"
)

// WithRemote returns a copy of the snapshot that has the variables of a remote run. The workspace's variables
// override the files that every plan reads. The values that the CLI sends with the run override both.
func (s *Snapshot) WithRemote(remote *Remote) *Snapshot {
	next, variables := *s, eval.Variables{}
	next.Remote = remote
	for name := range s.Config.Root.Variables {
		own, given := s.Variables[name]
		switch theirs, set := remote.Variables[name]; {
		case given && s.Sends(own):
			variables[name] = own
		case set:
			variables[name] = theirs
		case given && own.Outside == "":
			variables[name] = own
		}
	}
	return next.evaluated(variables)
}

// PastRun returns the run that the snapshot describes, or nil if tfrepair made the plan or read it from a file.
func (s *Snapshot) PastRun() *Run {
	if s.Remote == nil {
		return nil
	}
	return s.Remote.Run
}

// Sends reports whether the CLI would send a value along with a remote run. The remote backend sends none.
func (s *Snapshot) Sends(given eval.Assignment) bool {
	return s.Backend.Type == "cloud" && (given.Named || given.Outside != "")
}

// CannotApply returns why tfrepair may not apply or import in the root, or nil.
func (s *Snapshot) CannotApply() error {
	if s.Remote == nil {
		return nil
	}
	return ErrNoApply.Errorf("%s runs its applies remotely, and tfrepair starts none; start that run yourself",
		s.Remote.Name)
}

// hiddenVariables returns the values of the workspace's sensitive variables, which are readable in the plan
// that an admin downloads.
func (s *Snapshot) hiddenVariables() []string {
	var secrets []string
	for name, given := range s.Remote.Variables {
		if given.Value.IsUnknown() && given.Value.IsSensitive() {
			secrets = append(secrets, s.Plan.Variables[name].Strings()...)
		}
	}
	return secrets
}
