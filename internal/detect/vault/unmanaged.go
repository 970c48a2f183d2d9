package vault

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
)

// adoptedFile receives the blocks of unmanaged mounts.
const adoptedFile = "vault_mounts.tf"

// findUnmanaged checks the mounts one at a time, because each mount needs a resource name that no earlier mount has.
func findUnmanaged(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	if !pass.Unmanaged || !canJudge(pass) {
		return nil, nil
	}
	if pass.StateErr != nil { // a saved plan is checked without the state
		return []detect.Finding{detect.NotChecked("unmanaged", "for mounts that are in no state", pass.StateErr)}, nil
	}
	s := &scan{Pass: pass}
	names := map[addrs.Address]bool{}
	for _, scope := range s.scopes(ctx) {
		for _, which := range []vaultapi.Table{vaultapi.Engines, vaultapi.Auth, vaultapi.Audit} {
			t, ok := s.table(ctx, scope, which)
			if !ok {
				continue
			}
			for _, m := range t.mounts {
				if !s.accountedFor(ctx, scope, m) {
					s.report(ctx, scope, s.unmanaged(ctx, scope, m, names))
				}
			}
		}
	}
	slices.SortStableFunc(s.findings, func(a, b detect.Finding) int { return strings.Compare(a.Subject, b.Subject) })
	return s.findings, ctx.Err()
}

// scopes lists each server and namespace that the root uses, once.
func (s *scan) scopes(ctx context.Context) []fix.Vault {
	var all, distinct []fix.Vault
	for _, provider := range allProviders(ctx, s.Pass) {
		all = append(all, fix.Vault{Provider: provider})
	}
	for _, r := range s.resources() {
		if r.entry != nil {
			all = append(all, r.stored.scope)
		}
	}
	seen := map[serverPath]bool{"": true}
	for _, scope := range all {
		if at := s.serverPath(ctx, scope, "", ""); !seen[at] {
			seen[at], distinct = true, append(distinct, scope)
		}
	}
	return distinct
}

func (s *scan) accountedFor(ctx context.Context, scope fix.Vault, m vaultapi.Mount) bool {
	wanted := s.mountIndex(ctx).arriving[s.serverPath(ctx, scope, m.Table, m.Path)] != nil
	if m.BuiltIn() || wanted || s.localOwner(ctx, scope, m) != nil {
		return true
	}
	_, elsewhere := s.otherOwner(ctx, scope, m)
	return elsewhere
}

func (s *scan) unmanaged(
	ctx context.Context, scope fix.Vault, m vaultapi.Mount, names map[addrs.Address]bool,
) detect.Finding {
	f := detect.Finding{
		Severity: detect.Warning, Subject: vaultapi.CleanPath(scope.Namespace + "/" + name(m)),
		Summary:  fmt.Sprintf("%s is %s that is in no state", name(m), describe(m)),
		Evidence: []string{"the mount is not in this root's state"},
		Sides:    detect.Sides{Config: "not declared", State: "no entry", Live: describe(m)},
		Advice: "The mount may belong to a root that tfrepair did not read. To exclude the mounts of all your " +
			"roots, run `tfrepair --recursive --unmanaged` from a directory above them.",
	}
	if scope.Provider != (addrs.ProviderConfig{Type: "vault"}) {
		f.Subject = scope.Provider.String() + ":" + f.Subject
	}
	if len(s.Others) > 0 {
		f.Evidence[0] += ", nor in the state of any other root that was read"
	}
	if m.Description != "" {
		f.Evidence = append(f.Evidence, fmt.Sprintf("the mount has the description %q", m.Description))
	}
	switch {
	case strings.HasPrefix(m.Path, parkedFolder):
		f.Severity, f.Summary = detect.Info, name(m)+" was parked by a repair"
		f.Advice = "Disable the mount once you are sure that nothing needs it."
	case s.Plan.Failed() || s.Targeted:
		f.Advice = "The plan does not cover the whole configuration, which may declare the mount already. Run " +
			"tfrepair again with a full plan that passes."
	case slices.ContainsFunc(s.Rivals(ctx).Read, func(rival detect.OtherRoot) bool {
		return rival.Workspace != "" && s.rootsOnServer(ctx, scope)[rival.Name]
	}):
		f.Advice = "Another workspace uses this server, so a new block would make both workspaces manage the mount. " +
			"Declare the mount by hand, with a count that selects one workspace."
	case len(s.rootsOnServer(ctx, scope)) > 0:
		// The fix would declare the mount in each of the roots, and give it several owners.
		f.Advice = "To declare or park the mount, run `tfrepair --fix --unmanaged --allow review " +
			fix.Shell("--only", "vault-mount-unmanaged:"+f.Subject) +
			"` in the one root that should own it."
	case scope.Provider.Module != "":
		f.Advice = "Declare the mount in " + string(scope.Provider.Module) + ", which configures the provider."
	default:
		f.Fixes = []fix.Fix{s.declare(scope, m, s.freeAddress(m, names))}
		if m.Table != vaultapi.Audit {
			f.Fixes = append(f.Fixes, park(s.stepScope(ctx, scope), m, fix.Review))
		}
	}
	return f
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// freeAddress names a resource after its mount, and marks that name as taken.
func (s *scan) freeAddress(m vaultapi.Mount, taken map[addrs.Address]bool) addrs.Address {
	base := strings.Trim(notInName.ReplaceAllString(m.Path, "_"), "_")
	if base == "" || base[0] <= '9' {
		base = "mount_" + base
	}
	addr := addrs.Address{Type: plainKinds[m.Table], Name: base}
	for n := 2; taken[addr] || s.Config.Resource(addr) != nil || s.State.Object(addr) != nil; n++ {
		addr.Name = fmt.Sprintf("%s_%d", base, n)
	}
	taken[addr] = true
	return addr
}

// declare writes a mount's resource block, with the import that goes with it.
func (s *scan) declare(scope fix.Vault, m vaultapi.Mount, addr addrs.Address) fix.Fix {
	block := hcledit.Resource{Type: addr.Type, Name: addr.Name, Attributes: arguments(m, scope.Namespace)}
	if scope.Provider.Alias != "" {
		block.Provider = scope.Provider.String()
	}
	declare := fix.Fix{
		Kind: fix.KindEdit, Risk: fix.Review, Title: "Declare the mount as " + addr.String() + " in " + adoptedFile,
		Basis: m.Accessor,
	}
	var in importSet
	added := hcledit.Append{Blocks: []hcledit.Block{block}}
	edit := fix.Edit{File: adoptedFile}
	// An import block cannot name a namespace.
	if s.Engine.HasImportBlocks() && scope.Namespace == "" {
		added.Blocks = append(added.Blocks, hcledit.Import{To: addr.String(), ID: m.Path})
		edit.Protects, declare.Afterwards = []addrs.Address{addr}, "The next apply imports the mount."
	} else {
		in.add(addr, m.Path, nil)
	}
	edit.Changes = []hcledit.Change{added}
	in.edits = []fix.Step{edit}
	declare.Steps = in.steps(scope)
	return declare
}

// arguments returns the arguments that a plain resource needs, so that the plan does not change the mount.
func arguments(m vaultapi.Mount, namespace string) attr.Value {
	all := map[string]attr.Value{
		"path": attr.String(m.Path), "type": attr.String(m.Type),
		"description": attr.String(m.Description), "namespace": attr.String(namespace),
	}
	switch m.Table {
	case vaultapi.Audit:
		all["options"] = m.Options // but not local, which import does not read
	case vaultapi.Auth:
		all["local"] = attr.Bool(m.Local)
	case vaultapi.Engines:
		all["local"], all["options"] = attr.Bool(m.Local), m.Options
		all["seal_wrap"], all["external_entropy_access"] = attr.Bool(m.SealWrap), attr.Bool(m.Entropy)
		for _, name := range []string{
			"listing_visibility", "passthrough_request_headers", "allowed_response_headers", "allowed_managed_keys",
		} {
			all[name] = m.Tuning.Get(name)
		}
	}
	for name, value := range all {
		if detect.IsZeroUntyped(value) && name != "path" {
			delete(all, name)
		}
	}
	return attr.Object(all)
}
