package graph

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// movesOutsideTargets reports the valid moves that a targeted plan leaves out.
func movesOutsideTargets(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	excluded := excludedBy(pass.Plan)
	if len(excluded) == 0 {
		return nil, nil
	}
	f := detect.Finding{
		Subject: "targets", Title: "Move outside the targets",
		Location: blockThatMoves(pass, excluded...),
		Summary: fmt.Sprintf("the targeted plan excludes %s, which has a pending move, so the plan fails",
			words.Few(words.Of(excluded), detect.MaxListed)),
		Advice: "Record the moves, or plan once without targets. " +
			"If you add those resources as targets, their other changes are applied too.",
		Explains: detect.ExplainingMentions(tfdiags.MovesExcluded),
	}
	moves, err := pendingMoves(ctx, pass, excluded)
	if len(moves) == 0 {
		return []detect.Finding{f}, err
	}
	var targets []addrs.Address
	for _, move := range moves {
		targets = append(targets, move.MovedFrom, move.Address)
	}
	slices.SortFunc(targets, addrs.Address.Compare)
	f.Location = blockThatMoves(pass, moves[0].MovedFrom)
	f.Evidence = detect.Listed(moves, func(move *tfplan.Change) string {
		return fmt.Sprintf("%s moves to %s", move.MovedFrom, move.Address)
	})
	f.Fixes = []fix.Fix{{
		Kind: fix.KindRefresh, Risk: fix.Review, Title: "Record " + words.Count(len(moves), "move") + " in the state",
		Steps: []fix.Step{fix.Refresh{Targets: slices.Compact(targets), Moves: true}},
	}}
	return []detect.Finding{f}, nil
}

func excludedBy(plan *tfplan.Plan) []addrs.Address {
	var excluded []addrs.Address
	for _, text := range plan.Diagnostics.ExcludedByTargeting() {
		if addr, err := addrs.ParseAddress(text); err == nil {
			excluded = append(excluded, addr)
		}
	}
	return excluded
}

// pendingMoves asks the engine, because only the engine knows the moves that a new count implies.
func pendingMoves(ctx context.Context, pass *detect.Pass, targets []addrs.Address) ([]*tfplan.Change, error) {
	plan, err := pass.Speculate(ctx, terraform.PlanRequest{Targets: targets, RefreshOnly: true})
	if err == nil && len(excludedBy(plan)) > 0 { // the moves that were inside the user's targets
		targets = slices.Concat(targets, excludedBy(plan))
		plan, err = pass.Speculate(ctx, terraform.PlanRequest{Targets: targets, RefreshOnly: true})
	}
	if err != nil {
		return nil, fmt.Errorf("planning the pending moves: %w", err)
	}
	return lists.Where(plan.Drift, func(c *tfplan.Change) bool { return !c.MovedFrom.IsZero() }), nil
}

func blockThatMoves(pass *detect.Pass, from ...addrs.Address) addrs.Location {
	for _, s := range pass.Config.Statements() {
		if s.Type == tfconfig.MovedBlock && slices.ContainsFunc(from, s.Takes) {
			return s.Location
		}
	}
	return pass.Config.Location(from[0])
}

var couldNotMove = regexp.MustCompile(`(?m)^\s*- (.+) could not move to (.+)$`)

// blockedMoves reports the objects that the plan deletes because their new address
// is taken. The engine gives only a warning for them.
func blockedMoves(pass *detect.Pass) []detect.Finding {
	var findings []detect.Finding
	for _, d := range pass.Plan.Warnings().Mentioning("Unresolved resource instance address changes") {
		for _, match := range couldNotMove.FindAllStringSubmatch(d.Detail, -1) {
			for _, change := range pass.Plan.Changes {
				wanted, blocked := rebased(change.Address, match[1], match[2])
				if blocked && change.Action == tfplan.Delete && change.Deposed == "" && !change.Address.Data &&
					!pass.Destroying {
					findings = append(findings, blockedMove(pass, change, wanted))
				}
			}
		}
	}
	return findings
}

func blockedMove(pass *detect.Pass, change *tfplan.Change, wanted addrs.Address) detect.Finding {
	addr := change.Address
	f := detect.Finding{
		Address: addr, Location: blockThatMoves(pass, addr), Title: "New address taken", Covers: []addrs.Address{addr},
		Summary: fmt.Sprintf("%s cannot move to %s, so the plan deletes it", addr, wanted),
	}
	if holds := pass.LossOf(addr, change.Before()).Holds; holds != "" {
		f.Summary += ", with its " + holds
	}
	if pass.State.Object(wanted) == nil {
		f.Evidence = []string{"the state has other objects in the destination resource or module"}
		f.Advice = "Move this instance alone, with `" +
			fix.Shell(pass.Engine.Command(), "state", "mv", addr.String(), wanted.String()) + "`."
		return f
	}
	f.Evidence = []string{"the state already has an entry at " + wanted.String()}
	f.Advice = fmt.Sprintf("Find out which of the two objects is in use. To keep the object at %s, forget %s, and "+
		"the move then succeeds. If you want the plan to delete that object, delete the moved block.", addr, wanted)
	f.Fixes = []fix.Fix{{
		Kind: fix.KindForget, Risk: fix.Destructive, Title: "Forget " + addr.String() + ", and keep both objects",
		Steps:      []fix.Step{fix.Forget{Addresses: []addrs.Address{addr}}},
		Afterwards: "The object still exists, and Terraform no longer manages it.",
	}}
	return f
}

// rebased returns the address that an instance has once the resource or module around it has moved.
func rebased(addr addrs.Address, from, to string) (addrs.Address, bool) {
	rest, ok := strings.CutPrefix(addr.String(), from)
	if !ok || rest != "" && rest[0] != '.' && rest[0] != '[' {
		return addrs.Address{}, false
	}
	moved, err := addrs.ParseAddress(to + rest)
	return moved, err == nil
}
