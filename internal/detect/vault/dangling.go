package vault

import (
	"context"
	"fmt"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// mostCommands limits the number of commands in the advice.
const mostCommands = 20

func findDangling(ctx context.Context, s *scan, r *resource) {
	if r.table != vaultapi.Auth || r.accessor == "" || !s.inDoubt(r) {
		return
	}
	scope := r.stored.scope
	t, ok := s.table(ctx, scope, r.table)
	if !ok {
		return
	}
	m, there := t.at(r.stored.path)
	if _, alive := t.byAccessor[r.accessor]; alive || !there {
		return
	}
	all, err := s.aliases(ctx, scope)
	if err != nil {
		s.notChecked(scope, "identity/entity-alias/id", "the identity aliases", err)
		return
	}
	rebound := s.aliasesInPlan()
	var stranded, managed, commands []string
	for _, alias := range all {
		if alias.MountAccessor != r.accessor {
			continue
		}
		if rebound[alias.ID] {
			managed = append(managed, alias.Name)
			continue
		}
		stranded = append(stranded, alias.Name)
		commands = append(commands, s.stepScope(ctx, scope).Command("write", alias.Path(),
			"name="+alias.Name, "canonical_id="+alias.CanonicalID, "mount_accessor="+m.Accessor))
	}
	if len(stranded) == 0 {
		return
	}
	f := detect.Finding{
		Severity: detect.Warning, Address: r.addr,
		Summary: fmt.Sprintf("%s was created again, which disconnected %s: "+
			"those users get a new identity without their policies", name(m), words.Count(len(stranded), "alias")),
		Evidence: []string{
			fmt.Sprintf("its accessor was %s and is now %s", r.accessor, m.Accessor),
			"these aliases still use the old accessor, and the plan does not update them: " + and(stranded),
		},
		Sides: detect.Sides{Config: name(m), State: r.accessor, Live: m.Accessor},
		Advice: "If the new mount has the same users, point the aliases at it with these commands. Do that before " +
			"you apply, because the apply removes the old accessor from the state.\n" +
			strings.Join(words.Lines(commands, mostCommands), "\n"),
	}
	if len(managed) > 0 {
		f.Evidence = append(f.Evidence, "apply will rebind "+and(managed))
	}
	s.report(ctx, scope, f)
}

// aliasesInPlan returns the IDs of the aliases that apply will change.
func (s *scan) aliasesInPlan() map[string]bool {
	type key struct{}
	return detect.Memo(s.Pass, key{}, func() map[string]bool {
		ids := map[string]bool{}
		for _, change := range s.Plan.Active() {
			if isAlias(change.Address) {
				ids[change.Before().Get("id").Text()] = true
			}
		}
		return ids
	})
}

func isAlias(addr addrs.Address) bool {
	return addr.Type == "vault_identity_entity_alias" || addr.Type == "vault_identity_group_alias"
}
