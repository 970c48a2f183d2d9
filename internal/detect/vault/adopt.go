package vault

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// adoption returns the fix that imports an orphaned mount and the objects that the
// configuration declares inside it. It also adds evidence to the finding. A fix that writes
// the missing config and needs no edit has the risk finishRisk. adoption fails if a necessary
// edit cannot be made, or if the next apply would overwrite a secret.
func (s *scan) adoption(
	ctx context.Context, o orphan, write []fix.Step, finishRisk fix.Risk, f *detect.Finding,
) (fix.Fix, error) {
	adoption := fix.Fix{Kind: fix.KindImport, Risk: fix.Review, Title: "Import the mount", Basis: o.mount.Accessor}
	// An entry whose mount only lacks its config needs no import: the provider can read it once the config is written.
	revive := o.hasEntry() && len(write) > 0
	var in importSet
	switch {
	case o.hasLeadingSlash():
		revive = false
		s.dropLeadingSlash(o, &in)
	case !revive && o.importBlock == nil:
		in.add(o.addr, o.importID(o.values, o.mount), o.entry)
	}
	// Vault never shows the secrets in a mount's config. A mount with no config has no secret to lose.
	if secret, lost := s.overwrittenSetting(o.addr, o.values, attr.Value{}); lost && !o.lacksConfig() {
		in.refusal = secretError{secret}
	}
	hazards := s.replaceHazards(o.resource, o.values, o.mount, !revive)
	if len(hazards) > 0 {
		in.addEdit(s.hazardEdit(o.addr, hazards))
	}
	for _, h := range hazards {
		f.Evidence = append(f.Evidence, h.harm)
	}
	own := len(in.objects)
	inside := s.takeInside(ctx, o.scope, o.mount, &in)
	f.Covers = append(f.Covers, inside...)
	if o.hasLeadingSlash() {
		// their IDs have the slash too, so they are imported in the next round
		in.objects, inside = in.objects[:own], nil
	}
	if in.refusal != nil {
		return fix.Fix{}, in.refusal
	}
	if !o.lacksConfig() {
		f.Evidence = append(f.Evidence, s.rewrittenSecretsEvidence(ctx, o)...)
	}

	switch {
	case revive && o.tainted():
		// If the entry stayed tainted, the next apply would replace the mount once it has a config.
		adoption.Steps = append(adoption.Steps, fix.Untaint{Address: o.entry.Address})
		adoption.Kind, adoption.Title = fix.KindFinish, "Untaint the mount and write its missing config"
	case revive, o.importBlock != nil:
		adoption.Kind, adoption.Title = fix.KindFinish, "Write the mount's missing config"
	case len(write) > 0:
		adoption.Kind, adoption.Title = fix.KindFinish, "Write the missing config and import the mount"
	}
	if revive {
		adoption.Steps = slices.Concat(in.edits, adoption.Steps)
		in.edits = nil
	}
	adoption.Steps = slices.Concat(adoption.Steps, write, in.steps(o.scope))
	if len(inside) > 0 {
		f.Evidence = append(f.Evidence, "the plan also creates objects that "+
			"are already in the mount: "+and(words.Of(inside)))
		adoption.Title += " and its contents"
	}
	if len(hazards) > 0 || o.hasLeadingSlash() {
		adoption.Kind = fix.KindEdit
		adoption.Title += afterEditing + in.reach
	} else if len(write) > 0 {
		adoption.Risk = finishRisk
	}
	return adoption, nil
}

// dropLeadingSlash adds the edit that corrects the orphan's path, and the import at the corrected path.
func (s *scan) dropLeadingSlash(o orphan, in *importSet) {
	edit, path := s.EditBlock(o.addr), attr.Path{o.pathArgument()}
	if err := edit.Set(attr.At(path, attr.String(o.mount.Path)), path); err != nil {
		in.refusal = fmt.Errorf("remove the leading slash from `%s` (%w)", path, err)
	}
	in.addEdit(edit)
	in.add(o.addr, o.mount.Path, o.entry)
}

// takeInside adds to an importSet the live objects in a mount that the plan would create. If an object's secret
// would be overwritten, the whole set is refused, and that object gets a separate finding.
func (s *scan) takeInside(ctx context.Context, scope fix.Vault, m vaultapi.Mount, in *importSet) []addrs.Address {
	var taken []addrs.Address
	for _, c := range s.plannedObjectsIn(ctx, scope, m) {
		failedReads := len(s.findings)
		live, exists := s.probe(ctx, c)
		// If Vault denies the read, assume that the secret exists.
		if unseen := !exists && len(s.findings) > failedReads; unseen && c.isSecret() {
			in.refusal = cmp.Or[error](in.refusal, unseenSecretError{c.addr})
		}
		if !exists || c.importID(live.data) == "" || !c.twin.IsZero() {
			continue
		}
		if _, owned := s.objectOwner(ctx, c); owned {
			continue
		}
		if secret, lost := s.overwrittenSecret(c, live); lost {
			in.refusal = cmp.Or[error](in.refusal, secretError{secret})
			continue
		}
		s.takeObject(c, live.data, in)
		taken = append(taken, c.addr)
	}
	return taken
}
