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

// A backendChange is the step from the place that init recorded to the one that is declared now.
type backendChange struct {
	pass       *detect.Pass
	old, now   place
	was, holds holding // of this workspace
}

// WantsMigration reports whether init has stopped where it would have to copy a state or leave it.
func WantsMigration(errs tfdiags.Diagnostics) bool {
	return len(errs.Mentioning("Backend configuration changed", "state migration")) > 0
}

// CompareBackends returns, as lines, what the finding for a changed backend would say.
func CompareBackends(ctx context.Context, pass *detect.Pass) string {
	var finding detect.Finding
	adviseOnBackend(ctx, pass, &finding)
	return "  - " + strings.Join(finding.Evidence, "\n  - ") + "\n" + finding.Advice
}

// adviseOnBackend says which flag of init keeps the right state. It only reads, with
// tfrepair's own clients: the engine would store an empty state in the new place.
func adviseOnBackend(ctx context.Context, pass *detect.Pass, finding *detect.Finding) {
	c := backendChange{pass: pass, old: placeOf(pass, pass.Backend), now: placeOf(pass, pass.DeclaredBackend())}
	finding.Location = pass.BackendBlock().Location
	finding.Evidence = append(finding.Evidence, changedSettings(c.old.Backend, c.now.Backend)...)
	if c.holds.err = c.incomplete(); c.holds.err == nil {
		c.was, c.holds = c.old.read(ctx, pass.Workspace), c.now.read(ctx, pass.Workspace)
		finding.Evidence = append(finding.Evidence, "the old place "+c.was.String())
	}
	finding.Evidence = append(finding.Evidence, "the new place "+c.holds.String())
	finding.Advice = c.advice()
	if c.holds.err == nil {
		finding.Summary = strings.Replace(finding.Summary, ", so ", ", and "+c.verdict()+", so ", 1)
		c.addOtherWorkspaces(ctx, finding)
	}
}

func (c backendChange) verdict() string {
	switch {
	case !c.holds.hasState():
		return "the new place holds no state"
	case c.was.sameLineage(c.holds):
		return "the new place holds this state already"
	case c.was.state != nil && c.holds.state != nil && c.was.hasState():
		return "the new place holds a state of its own"
	}
	return "the new place holds a state already"
}

func (c backendChange) advice() string {
	reconfigure, migrate := c.reconfigure(), c.init("-migrate-state")
	const notMeant = " If the change was not meant, revert it."
	switch {
	case c.now.Type == "cloud":
		return "A cloud block takes neither -reconfigure nor -migrate-state. Run `" + c.pass.Engine.Command() +
			" init` at a terminal, and let it copy the state only if the workspace there has none." + notMeant
	case errors.Is(c.holds.err, errors.ErrUnsupported) && c.old.ID == c.now.ID:
		return "The settings that name the state's place are as they were. If the others lead to the same server, " +
			reconfigure + "."
	case c.holds.err != nil:
		return fmt.Sprintf("Look in the new place first. If it holds the right state, %s. Only if it holds none, "+
			"run %s, which copies the old state over whatever is there.", reconfigure, migrate) + notMeant
	case !c.holds.hasState() && c.was.err == nil && !c.was.hasState():
		return "Neither place holds an object, so there is nothing to copy: " + reconfigure + "."
	case !c.holds.hasState():
		return fmt.Sprintf("To take the state along, run %s. With -reconfigure, the next plan would create "+
			"everything again, which is right only for a new environment.", migrate) + notMeant
	case c.was.sameLineage(c.holds) && c.was.state.Serial > c.holds.state.Serial:
		return fmt.Sprintf("The copy in the new place is the older one, and -reconfigure would lose what was applied "+
			"since. If nobody has applied from that copy, run %s to bring it up to date.", migrate) + notMeant
	case c.was.sameLineage(c.holds):
		return "There is nothing to copy: " + reconfigure + "."
	}
	return fmt.Sprintf("To work with the state that is there, %s. "+
		"Do not use -migrate-state: it would copy the old state over that one.", reconfigure) + notMeant
}

// reconfigure allows for a local state in the usual place, which init offers to copy whatever the flags.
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

// addOtherWorkspaces warns of what either flag would do to them, since one init serves them all.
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
	warn(behind, "Take care with -reconfigure: it leaves behind the state of workspace %s.")
	warn(overwritten, "Take care with -migrate-state: it copies every workspace, and the new place has "+
		"another state for %s.")
	warn(unread, "Either flag acts on every workspace, and %s could not be compared.")
}

// maxCompared bounds the states that are downloaded from each place.
const maxCompared = 20
