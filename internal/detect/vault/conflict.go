package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/tfplan"
)

// A conflict is the reason why a mount can be neither created nor imported at its path.
type conflict struct {
	what    string // "is inside the mount at teams"
	advice  string
	blocker vaultapi.Mount // zero if the obstacle is not a live mount
}

const pickAnotherPath = "Give the mount another path, or remove the resource block."

func findConflict(ctx context.Context, s *scan, r *resource) {
	if !r.arrives() {
		return
	}
	t, ok := s.table(ctx, r.planned.scope, r.table)
	if !ok {
		return
	}
	c, found := s.conflict(ctx, r, t)
	if !found {
		return
	}
	wanted := nameOf(r.table, r.planned.path)
	f := detect.Finding{
		Severity: detect.Error, Address: r.addr, Advice: c.advice,
		Summary:  fmt.Sprintf("%s %s, so apply will fail", wanted, c.what),
		Evidence: []string{"the plan puts a mount at " + wanted},
		Sides:    detect.Sides{Config: wanted, State: "nothing there", Live: "nothing there"},
		Explains: collisionAt(r.addr, r.planned.path),
	}
	if m := c.blocker; m.Path != "" {
		f.Sides.Live = describe(m) + " at " + name(m)
		f.Evidence = append(f.Evidence, "Vault has "+f.Sides.Live)
		if m.Description != "" {
			f.Evidence = append(f.Evidence, fmt.Sprintf("that mount has the description %q", m.Description))
		}
		// The objects that are declared inside the mount must not be imported either.
		if m.Path == r.planned.path {
			f.Covers = detect.AddressesOf(s.plannedObjectsIn(ctx, r.planned.scope, m))
		}
	}
	s.report(ctx, r.planned.scope, f)
}

// conflict finds the obstacle at a resource's planned path. A mount that this plan removes
// from the path is not an obstacle: that case is a rename, or a mount at risk.
func (s *scan) conflict(ctx context.Context, r *resource, t *table) (conflict, bool) {
	scope, path := r.planned.scope, r.planned.path
	if _, moved := t.movedTo(r); moved {
		return conflict{}, false
	}
	if r.table == vaultapi.Engines && strings.HasPrefix(path+"/", "auth/") {
		return conflict{what: "is reserved for auth methods", advice: pickAnotherPath}, true
	}
	blockers := t.below(path)
	if parent, ok := t.around(path); ok {
		blockers = append(blockers, parent)
	}
	for _, m := range blockers {
		switch owner := s.localOwner(ctx, scope, m); {
		case owner == nil || !owner.leaves():
			return nested(path, m), true
		case owner == r && r.does(tfplan.Update):
			c := nested(path, m)
			c.advice = "Vault cannot move a mount to a parent or a child of its current path. First apply an unused " +
				"path, and then apply this path."
			return c, true
		}
	}
	for _, wanted := range append(parents(path), path) {
		if other := s.mountIndex(ctx).arriving[s.serverPath(ctx, scope, r.table, wanted)]; other != nil && other != r {
			return conflict{
				what:   fmt.Sprintf("collides with %s, which the same plan mounts at %s", other.addr, wanted),
				advice: pickAnotherPath,
			}, true
		}
	}
	if m, taken := t.at(path); taken && !r.replaces(m) {
		return s.conflictWith(ctx, r, m)
	}
	return conflict{}, false
}

func nested(path string, m vaultapi.Mount) conflict {
	what := "would enclose the mount at "
	if len(m.Path) < len(path) {
		what = "is inside the mount at "
	}
	advice := pickAnotherPath + " Do not import the existing mount: mounts cannot be nested, and the provider may " +
		"take over the wrong mount."
	return conflict{what + name(m), advice, m}
}

func adviseOneOwner(other detect.Owner) string {
	if other.Workspace != "" {
		return other.WorkspaceAdvice() + "Otherwise give each workspace a different path. With two owners, a destroy " +
			"in either workspace deletes the data."
	}
	return "Keep one owner: with two, a destroy in either root deletes the data. Remove the resource block here, or " +
		"remove the resource from the state and the configuration of " + other.Root + " and run tfrepair again."
}

// conflictWith judges the mount that is at exactly the planned path.
func (s *scan) conflictWith(ctx context.Context, r *resource, m vaultapi.Mount) (conflict, bool) {
	if owner := s.localOwner(ctx, r.planned.scope, m); owner != nil && owner != r {
		return conflict{"is already managed by " + owner.addr.String(), pickAnotherPath, m}, !owner.leaves()
	}
	if other, owned := s.otherOwner(ctx, r.planned.scope, m); owned {
		return conflict{"is already managed by " + other.String(), adviseOneOwner(other), m}, true
	}
	if old, doomed := s.doomedAt(ctx, r.planned.scope, "sys/"+string(m.Table)+"/"+m.Path); doomed {
		what := fmt.Sprintf("is managed by %s, whose planned delete disables the mount", old)
		return conflict{what, old.AdviseOnDelete(s.Engine), m}, true
	}
	if types := r.vaultTypes(r.change.After()); m.BuiltIn() || types != nil && !slices.Contains(types, m.Type) {
		advice := pickAnotherPath + " Do not import the existing mount: Terraform would replace or delete it."
		return conflict{"is taken by " + describe(m), advice, m}, true
	}
	return conflict{"is taken by " + describe(m), pickAnotherPath, m}, !r.does(tfplan.Create)
}
