package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// An orphan is a live mount that a resource describes and Terraform does not manage.
type orphan struct {
	*resource
	scope    fix.Vault
	values   attr.Value // as planned
	mount    vaultapi.Mount
	contents vaultapi.Contents
	// importBlock is the user's import block, if one fails on the mount.
	importBlock *tfconfig.Import
}

func findOrphan(ctx context.Context, s *scan, r *resource) {
	o, found := s.collidingOrphan(ctx, r)
	if r.change == nil {
		o, found = s.unreadableOrphan(ctx, r)
	}
	if !found {
		return
	}
	f := detect.Finding{
		Severity: detect.Error, Address: r.addr,
		Summary:  name(o.mount) + " is mounted in Vault but missing from the state, so apply will fail",
		Evidence: []string{"the plan creates the mount"},
		Sides:    detect.Sides{Config: name(o.mount), State: "no entry", Live: describe(o.mount)},
		Explains: collisionAt(r.addr, o.mount.Path),
	}
	var lack string
	if o.contents.Config == vaultapi.ConfigMissing {
		lack = " with no config"
	}
	f.Sides.Live += lack
	if o.hasEntry() {
		f.Summary = name(o.mount) + " is mounted in Vault but incomplete, " +
			"so the provider treats it as missing and apply will fail"
		f.Sides.State = "an entry that the refresh removes"
	}
	if r.change == nil {
		f.Summary = name(o.mount) + " is mounted in Vault without its config, " +
			"and the provider fails when it reads the mount"
		f.Evidence = []string{"the plan fails when it refreshes the mount"}
		f.Explains = s.blamedOn(r.addr)
		f.Sides.State = "an entry that cannot be refreshed"
	}
	if o.hasEntry() && r.tainted() {
		f.Evidence = append(f.Evidence, "its state entry is tainted, which happens after a failed apply")
	}
	f.Evidence = append(f.Evidence, "Vault has "+describe(o.mount)+" there"+lack)
	f.Evidence = append(f.Evidence, contentsEvidence(o.contents)...)
	for _, logged := range s.LoggedErrors() {
		if logged.Address == r.addr && !logged.Mentions("already in use") {
			f.Evidence = append(f.Evidence, "the failed run said: "+logged.Text())
		}
	}
	s.offer(ctx, o, &f)
	s.report(ctx, o.scope, f)
}

// collidingOrphan finds the live mount on which a planned create will fail.
func (s *scan) collidingOrphan(ctx context.Context, r *resource) (orphan, bool) {
	if r.does(tfplan.Create) && r.planned.path == "" {
		what := "whether the path of " + r.addr.String() + " is free"
		s.add(detect.NotChecked(r.addr.String(), what, detect.ErrAfterApply))
	}
	applied := s.Plan.Stale && r.entry != nil
	if !r.does(tfplan.Create) || !r.arrives() || applied {
		return orphan{}, false
	}
	scope := r.planned.scope
	t, ok := s.table(ctx, scope, r.table)
	if !ok {
		return orphan{}, false
	}
	m, exists := t.at(r.planned.path)
	if _, moved := t.movedTo(r); !exists || moved {
		return orphan{}, false
	}
	if owner := s.localOwner(ctx, scope, m); owner != nil && owner != r {
		return orphan{}, false
	}
	if _, conflicts := s.conflict(ctx, r, t); conflicts {
		return orphan{}, false
	}
	return orphan{r, scope, r.change.After(), m, s.contents(ctx, scope, m), nil}, true
}

// unreadableOrphan finds an incomplete mount on which the provider fails or crashes. For
// other types of mount, the provider reports an incomplete mount as missing.
func (s *scan) unreadableOrphan(ctx context.Context, r *resource) (orphan, bool) {
	if !r.needsConfig || s.Config.Resource(r.addr) == nil || !s.fails(r.addr) {
		return orphan{}, false
	}
	scope := r.stored.scope
	t, ok := s.table(ctx, scope, r.table)
	if !ok {
		return orphan{}, false
	}
	m, exists := t.at(r.stored.path)
	if _, moved := t.movedTo(r); !exists || moved || !slices.Contains(r.types, m.Type) {
		return orphan{}, false
	}
	o := orphan{r, scope, s.Configured(r.addr).Settings, m, s.contents(ctx, scope, m), nil}
	return o, o.lacksConfig()
}

// hasEntry reports whether the state has an entry for exactly this path.
func (o orphan) hasEntry() bool { return o.entry != nil && o.stored == location{o.scope, o.mount.Path} }

// hasLeadingSlash reports whether the path is written so that the provider never finds the mount.
func (o orphan) hasLeadingSlash() bool {
	return o.table == vaultapi.Auth && strings.HasPrefix(o.values.Get(o.pathArgument()).Text(), "/")
}

// lacksConfig reports whether the mount's config was never written. If Vault denies the read, a
// tainted entry that the provider cannot read counts as proof that the config is missing.
func (o orphan) lacksConfig() bool {
	unseen := o.contents.Config == vaultapi.ConfigUnknown && o.hasEntry() && o.tainted()
	return o.config != "" && (o.contents.Config == vaultapi.ConfigMissing || unseen)
}

// offer adds the fixes for an orphan to a finding, the best fix first.
func (s *scan) offer(ctx context.Context, o orphan, f *detect.Finding) {
	var write []fix.Step
	var obstacle error
	if o.lacksConfig() && (o.needsConfig || o.contents.Empty()) {
		write, obstacle = s.configWrite(ctx, o.resource, o.scope, o.mount, o.values)
	}
	// An empty mount that needs no config is complete, and so may belong to another root.
	halfMade := o.lacksConfig() && o.contents.Empty() && (len(write) > 0 || obstacle != nil)
	var claims []string
	if halfMade {
		claims = s.declaredElsewhere(o.mount)
	}
	f.Evidence = append(f.Evidence, claims...)
	risk := fix.Review
	if halfMade && len(claims) == 0 {
		risk = fix.Safe
	} else if !o.hasEntry() {
		f.Advice = "First make sure that no other root manages the mount. Vault records no owner, so another root's " +
			"mount looks the same. To check, run `tfrepair --recursive` from a directory above both roots."
	}

	if obstacle != nil {
		f.Evidence = append(f.Evidence, "tfrepair cannot write the mount's config: "+obstacle.Error())
	}
	if o.hasLeadingSlash() {
		f.Summary = name(o.mount) +
			" has a leading slash in its configured path, so the provider cannot find the mount and apply will fail"
		f.Evidence = append(f.Evidence,
			"Vault removes the leading slash, and the provider then looks for the path with the slash")
	}
	if obstacle == nil || !o.needsConfig {
		adoption, err := s.adoption(ctx, o, write, risk, f)
		if err == nil {
			f.Fixes = append(f.Fixes, adoption)
		} else {
			f.Advice = strings.TrimSpace(f.Advice + " " + adviseOnRefusal(err))
			if !halfMade {
				return // parking a mount that may be in use must not become the first choice
			}
		}
	}
	if o.table == vaultapi.Audit {
		return // a device cannot be moved, and disabling it loses the salt of its hashes
	}
	if o.hasLeadingSlash() || o.importBlock != nil {
		return // even without the mount, the next apply would fail
	}
	var forget []fix.Step
	if o.hasEntry() {
		forget = []fix.Step{fix.Forget{Addresses: []addrs.Address{o.entry.Address}}}
	}
	f.Fixes = append(f.Fixes, park(s.stepScope(ctx, o.scope), o.mount, risk, forget...))
	slices.SortStableFunc(f.Fixes, func(a, b fix.Fix) int { return int(a.Risk) - int(b.Risk) })
	if o.contents.Empty() {
		f.Fixes = append(f.Fixes, fix.Fix{
			Kind: fix.KindCleanup, Risk: fix.Destructive,
			Title: "Disable the empty mount, so that apply can create it again", Basis: o.mount.Accessor,
			Steps: append(slices.Clone(forget), fix.VaultDisable{
				Vault: s.stepScope(ctx, o.scope), Path: o.mount.FullPath(), Accessor: o.mount.Accessor,
			}),
		})
	}
}

// parkedFolder is the folder that parked mounts are moved to.
const parkedFolder = "tfrepair-parked/"

// park returns the fix that moves a mount to a unique path, which is inside no other mount.
func park(scope fix.Vault, m vaultapi.Mount, risk fix.Risk, first ...fix.Step) fix.Fix {
	unique := m.Accessor[strings.LastIndex(m.Accessor, "_")+1:]
	to := m.Table.FullPath(fmt.Sprintf("%s%s-%s", parkedFolder, strings.ReplaceAll(m.Path, "/", "-"), unique))
	return fix.Fix{
		Kind: fix.KindPark, Risk: risk, Title: "Move the mount aside, to " + to, Basis: m.Accessor,
		Steps: append(slices.Clone(first), fix.VaultMove{
			Vault: scope, From: m.FullPath(), To: to, Accessor: m.Accessor,
		}),
		Afterwards: fmt.Sprintf("The mount is now at %s with its data, and its leases are revoked. Disable the mount "+
			"once you are sure that nothing needs it.", to),
	}
}
