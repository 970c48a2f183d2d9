package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// A backendChange is the change from the backend that init recorded to the backend that is declared now.
type backendChange struct {
	pass       *detect.Pass
	old, now   place
	was, holds workspaceState // of this workspace
}

// WantsMigration reports whether init stopped because it would have to copy a state or abandon it.
func WantsMigration(errs tfdiags.Diagnostics) bool {
	return len(errs.Mentioning("Backend configuration changed", "state migration")) > 0
}

// CompareBackends returns, as lines, what the finding for a changed backend would say.
func CompareBackends(ctx context.Context, pass *detect.Pass) string {
	var finding detect.Finding
	adviseOnBackend(ctx, pass, &finding)
	return "  - " + strings.Join(finding.Evidence, "\n  - ") + "\n" + finding.Advice
}

// adviseOnBackend says which flag of init keeps the right state. It reads with tfrepair's
// clients, because the engine would store an empty state in the new backend.
func adviseOnBackend(ctx context.Context, pass *detect.Pass, finding *detect.Finding) {
	c := backendChange{pass: pass, old: placeOf(pass, pass.Backend), now: placeOf(pass, pass.DeclaredBackend())}
	finding.Location = pass.BackendBlock().Location
	finding.Evidence = append(finding.Evidence, changedSettings(c.old.Backend, c.now.Backend)...)
	c.holds.err = c.incomplete()
	if c.holds.err == nil {
		c.was, c.holds = c.old.read(ctx, pass.Workspace), c.now.read(ctx, pass.Workspace)
		finding.Evidence = append(finding.Evidence, "the old backend "+c.was.String())
	}
	finding.Evidence = append(finding.Evidence, "the new backend "+c.holds.String())
	finding.Advice = c.advice()
	if c.holds.err == nil {
		finding.Summary = strings.Replace(finding.Summary, ", so ", ", and "+c.comparison()+", so ", 1)
		c.addOtherWorkspaces(ctx, finding)
	}
}

func (c backendChange) comparison() string {
	switch {
	case !c.holds.hasState():
		return "the new backend has no state"
	case c.was.sameLineage(c.holds):
		return "the new backend already has this state"
	case c.was.state != nil && c.holds.state != nil && c.was.hasState():
		return "the new backend has a different state"
	}
	return "the new backend already has a state"
}

func (c backendChange) advice() string {
	reconfigure, migrate := c.reconfigure(), c.init("-migrate-state")
	const notMeant = " If you did not intend the change, revert it."
	switch {
	case c.now.Type == "cloud":
		return "A cloud block takes neither -reconfigure nor -migrate-state. Run `" + c.pass.Engine.Command() +
			" init` in a terminal, and let it copy the state only if the remote workspace has no state." + notMeant
	case errors.Is(c.holds.err, errors.ErrUnsupported) && c.old.ID == c.now.ID:
		return "The settings that name the state's location have not changed. " +
			"If the other settings lead to the same server, " + reconfigure + "."
	case c.holds.err != nil:
		return fmt.Sprintf("Look in the new backend first. If it has the right state, %s. Only if it has no state, "+
			"run %s, which overwrites any state there with the old state.", reconfigure, migrate) + notMeant
	case !c.holds.hasState() && c.was.err == nil && !c.was.hasState():
		return "Neither backend has an object, so there is nothing to copy: " + reconfigure + "."
	case !c.holds.hasState():
		return fmt.Sprintf("To copy the state to the new backend, run %s. With -reconfigure, the next plan would "+
			"create everything again, which is right only for a new environment.", migrate) + notMeant
	case c.was.sameLineage(c.holds) && c.was.state.Serial > c.holds.state.Serial:
		return fmt.Sprintf("The new backend has an older copy of the state, and -reconfigure would lose the later "+
			"applies. If nobody has applied from that copy, run %s to update it.", migrate) + notMeant
	case c.was.sameLineage(c.holds):
		return "There is nothing to copy: " + reconfigure + "."
	}
	return fmt.Sprintf("To use the state in the new backend, %s. Do not use -migrate-state: it would overwrite that "+
		"state with the old state.", reconfigure) + notMeant
}

// reconfigure says how to run init -reconfigure. If a local state is at the default path,
// init offers to copy it whatever the flags, so the file must be moved first.
func (c backendChange) reconfigure() string {
	usual := filepath.Join(c.pass.Dir, "terraform.tfstate")
	if state, err := tfstate.ReadFile(usual); err == nil && len(state.Objects) > 0 && c.now.StateFile != usual {
		return "move terraform.tfstate out of this directory and run " + c.init("-reconfigure")
	}
	return "run " + c.init("-reconfigure")
}

func (c backendChange) init(flag string) string {
	command := "`" + fix.Shell(c.pass.Engine.Command(), "init", flag) + "`"
	if len(c.pass.BackendConfig) > 0 {
		return command + " with your -backend-config"
	}
	return command
}

// addOtherWorkspaces warns about the effect of each flag on the other workspaces, because one init changes all of them.
func (c backendChange) addOtherWorkspaces(ctx context.Context, finding *detect.Finding) {
	names, err := c.old.store.Workspaces(ctx)
	if err != nil {
		finding.Evidence = append(finding.Evidence, "the other workspaces were not compared: "+err.Error())
		return
	}
	var behind, overwritten, unread []string
	for i, name := range names {
		if name == c.pass.Workspace {
			continue
		}
		if i >= maxCompared {
			unread = append(unread, name)
			continue
		}
		switch was, holds := c.old.read(ctx, name), c.now.read(ctx, name); {
		case was.err != nil || holds.err != nil:
			unread = append(unread, name)
		case !was.hasState():
		case !holds.hasState(), was.sameLineage(holds) && was.state.Serial > holds.state.Serial:
			behind = append(behind, name)
		case !was.sameLineage(holds) || was.state.Serial < holds.state.Serial:
			overwritten = append(overwritten, name)
		}
	}
	warn := func(names []string, format string) {
		if len(names) > 0 {
			finding.Advice += "\n" + fmt.Sprintf(format, words.Few(names, detect.MaxListed))
		}
	}
	warn(behind, "Take care with -reconfigure: it leaves the state of workspace %s in the old backend.")
	warn(overwritten, "Take care with -migrate-state: it copies every workspace, "+
		"and the new backend has another state for %s.")
	warn(unread, "Either flag acts on every workspace, and %s could not be compared.")
}

// maxCompared limits the number of states that are downloaded from each backend.
const maxCompared = 20
