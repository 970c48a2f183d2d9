package vault

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
)

// allImportBlocks lists the import blocks for mounts that a failed plan did not import.
func allImportBlocks(_ context.Context, pass *detect.Pass) []tfconfig.Import {
	if pass.StateErr != nil || !pass.Plan.Failed() {
		return nil
	}
	return lists.Where(pass.Config.Root.Imports, func(block tfconfig.Import) bool {
		return isMount(block.To) && !block.ComputedKey && pass.Config.Resource(block.To) != nil &&
			pass.Plan.Change(block.To) == nil && pass.State.Object(block.To) == nil
	})
}

// findUnimportable finds the incomplete mount on which an import block fails. The
// provider treats a mount that has no config as missing.
func findUnimportable(ctx context.Context, s *scan, block tfconfig.Import) {
	r, values := s.newResource(block.To, nil, nil), s.Configured(block.To).Settings
	blamed := s.blamedOn(r.addr)
	explains := func(d tfdiags.Diagnostic) bool {
		return blamed(d) || d.Mentions(`"`+r.addr.String()+`"`, strconv.Quote(r.addr.String()))
	}
	if !r.needsConfig || len(s.Plan.Diagnostics.Errors().Where(explains)) == 0 {
		return
	}
	scope := s.scopeOf(r.addr, values)
	t, ok := s.table(ctx, scope, r.table)
	if !ok {
		return
	}
	m, exists := t.at(r.declaredPath(values))
	id, isLiteral := block.Arguments["id"].Literal()
	if !exists || !slices.Contains(r.vaultTypes(values), m.Type) ||
		isLiteral && vaultapi.CleanPath(id.Text()) != m.Path {
		return
	}
	o := orphan{r, scope, values, m, s.contents(ctx, scope, m), &block}
	if !o.lacksConfig() {
		return
	}
	f := detect.Finding{
		Severity: detect.Error, Address: r.addr, Explains: explains,
		Summary: name(m) + " is mounted in Vault without its config, " +
			"so the provider treats it as missing and the import fails",
		Evidence: append([]string{
			fmt.Sprintf("the import block at %s names this mount", block.Location),
			"Vault has " + describe(m) + " there with no config",
		}, contentsEvidence(o.contents)...),
		Sides: detect.Sides{Config: name(m), State: "no entry", Live: describe(m) + " with no config"},
	}
	if other, owned := s.otherOwner(ctx, scope, m); owned {
		f.Evidence, f.Advice = append(f.Evidence, "it is already managed by "+other.String()), adviseOneOwner(other)
	} else if owner := s.localOwner(ctx, scope, m); owner != nil {
		f.Evidence, f.Advice = append(f.Evidence, "it is already managed by "+owner.addr.String()), pickAnotherPath
	} else {
		s.offer(ctx, o, &f)
		f.Advice = strings.TrimSpace(f.Advice + " Once the mount has its config, the next apply imports it. To park " +
			"or disable the mount instead, remove the import block and run tfrepair again.")
	}
	s.report(ctx, scope, f)
}
