package vault

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
)

// movedTo returns a resource's mount, if its accessor is not at the stored path.
func (t *table) movedTo(r *resource) (vaultapi.Mount, bool) {
	m, found := t.byAccessor[r.accessor]
	return m, found && m.Path != r.stored.path
}

func findMoved(ctx context.Context, s *scan, r *resource) {
	if !s.inDoubt(r) || s.Config.Resource(r.addr) == nil {
		return
	}
	scope := r.stored.scope
	t, ok := s.table(ctx, scope, r.table)
	if !ok {
		return
	}
	m, moved := t.movedTo(r)
	if !moved {
		return
	}
	was, inside := nameOf(r.table, r.stored.path), s.storedInside(r)
	f := detect.Finding{
		Severity: detect.Error, Address: r.addr, Covers: inside, Explains: s.blamedOn(append(inside, r.addr)...),
		Summary: fmt.Sprintf(
			"%s was moved to %s outside Terraform, so apply would create an empty mount and abandon the data",
			was, name(m)),
		Evidence: slices.Concat(
			[]string{fmt.Sprintf("its accessor %s is now at %s", m.Accessor, name(m))},
			contentsEvidence(s.contents(ctx, scope, m)),
		),
		Sides: detect.Sides{Config: was, State: was, Live: name(m)},
	}
	if other, owned := s.otherOwner(ctx, scope, m); owned {
		f.Evidence = append(f.Evidence, "it is also managed by "+other.String())
		f.Advice = adviseOneOwner(other)
		s.report(ctx, scope, f)
		return
	}
	follow, err := s.follow(ctx, r, m)
	switch obstacle, blocked := t.obstacleAt(r.stored.path); {
	case r.planned == location{scope, m.Path}:
		f.Summary = fmt.Sprintf(
			"%s was moved to %s, as configured, but the state still has the old path, so apply will fail", was, name(m))
		f.Sides.Config = name(m)
		offerOrAdvise(&f, follow, err)
		f.Covers = append(f.Covers, detect.AddressesOf(s.plannedObjectsIn(ctx, scope, m))...)
		s.report(ctx, scope, f)
		return
	case blocked:
		f.Summary = fmt.Sprintf("%s was moved to %s outside Terraform, so apply would abandon its data", was, name(m))
		f.Evidence = append(f.Evidence, fmt.Sprintf("the mount cannot be moved back: there is now %s at %s",
			describe(obstacle), name(obstacle)))
	default:
		f.Fixes = []fix.Fix{{
			Kind: fix.KindRemount, Risk: fix.Review, Title: "Move the mount back to " + was, Basis: m.Accessor,
			Steps: []fix.Step{fix.VaultMove{
				Vault: s.stepScope(ctx, scope), From: m.FullPath(), To: was, Accessor: m.Accessor,
			}},
			Afterwards: "The move revoked the mount's leases. Clients that had switched to " + name(m) + " must " +
				"switch back.",
		}}
	}
	if err == nil && r.planned.path != m.Path {
		f.Fixes = append(f.Fixes, follow)
	} else {
		f.Advice = fmt.Sprintf("To keep the mount at its new path, set the resource's %s to %q and run tfrepair again.",
			r.pathArgument(), m.Path)
	}
	s.report(ctx, scope, f)
}

// follow returns the fix that imports the mount at its new path. It fails if a necessary edit of the
// configuration cannot be made, or if the next apply would overwrite a secret in the mount.
func (s *scan) follow(ctx context.Context, r *resource, m vaultapi.Mount) (fix.Fix, error) {
	follow := fix.Fix{
		Kind: fix.KindImport, Risk: fix.Review, Title: "Import the mount at its new path", Basis: m.Accessor,
	}
	var in importSet
	// Changing the path alone would still plan a create.
	in.add(r.addr, r.importID(s.Configured(r.addr).Settings, m), r.entry)
	if r.planned.path != m.Path {
		edit, path := s.EditBlock(r.addr), attr.Path{r.pathArgument()}
		if err := edit.Set(attr.At(path, attr.String(m.Path)), path); err != nil {
			return fix.Fix{}, err
		}
		in.addEdit(edit)
		follow.Title = "Change the path to " + m.Path + " and import the mount there"
	}
	if hazards := s.replaceHazards(r, r.entry.Attributes(), m, true); len(hazards) > 0 {
		in.addEdit(s.hazardEdit(r.addr, hazards))
	}
	s.takeInside(ctx, r.stored.scope, m, &in)
	follow.Steps = in.steps(r.stored.scope)
	if len(in.edits) > 0 {
		follow.Kind = fix.KindEdit
	}
	return follow, in.refusal
}

// obstacleAt returns a mount that prevents another mount from moving to a path.
func (t *table) obstacleAt(path string) (vaultapi.Mount, bool) {
	if m, taken := t.at(path); taken {
		return m, true
	}
	if m, taken := t.around(path); taken {
		return m, true
	}
	if below := t.below(path); len(below) > 0 {
		return below[0], true
	}
	return vaultapi.Mount{}, false
}

// storedInside lists the state entries whose objects are inside a resource's mount.
func (s *scan) storedInside(r *resource) []addrs.Address {
	type key struct{}
	type home struct {
		location
		table vaultapi.Table
	}
	inside := detect.Memo(s.Pass, key{}, func() map[home][]addrs.Address {
		inside := map[home][]addrs.Address{}
		for _, entry := range s.State.Objects {
			if !isVault(entry.Address) || entry.Address.Data || isMount(entry.Address) || entry.Deposed != "" {
				continue
			}
			table, paths := mountOf(entry.Address.Type, entry.Attributes())
			for _, path := range paths {
				at := home{location{s.scopeOf(entry.Address, entry.Attributes()), path}, table}
				inside[at] = append(inside[at], entry.Address)
			}
		}
		return inside
	})
	found := inside[home{r.stored, r.table}]
	return found[:len(found):len(found)]
}
