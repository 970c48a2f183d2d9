package vault

import (
	"context"
	"iter"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// serverEvidence says how well this state proves that a provider uses the server on which its objects were created.
func (s *scan) serverEvidence(ctx context.Context, provider addrs.ProviderConfig) detect.ServerEvidence {
	type key struct{ addrs.ProviderConfig }
	return detect.Memo(s.Pass, key{provider}, func() detect.ServerEvidence {
		return detect.JudgeServer(func(yield func(detect.Observation) bool) {
			for _, r := range s.resources() {
				if r.accessor == "" || !s.sameServer(ctx, r.stored.scope.Provider, provider) {
					continue
				}
				if seen, ok := s.observe(ctx, r.stored.scope, r.table, r.accessor); ok && !yield(seen) {
					return
				}
			}
			if s.refreshedIdentity(provider) {
				yield(detect.Observation{Found: true, Unique: true})
			}
		})
	})
}

// refreshedIdentity reports whether the provider has found an entity or a group,
// which it reads by an ID that no other server has.
func (s *scan) refreshedIdentity(provider addrs.ProviderConfig) bool {
	return slices.ContainsFunc(s.Plan.Changes, func(c *tfplan.Change) bool {
		byID := c.Address.Type == "vault_identity_entity" || c.Address.Type == "vault_identity_group"
		return byID && !c.Address.Data && !c.Importing && !c.Before().IsNull() && s.ProviderOf(c.Address) == provider
	})
}

// rootsOnServer returns the names of the rivals that may use the scope's server. A
// rival is excluded only if its state shows that it uses another server.
func (s *scan) rootsOnServer(ctx context.Context, scope fix.Vault) map[string]bool {
	type key struct{ fix.Vault }
	return detect.Memo(s.Pass, key{scope}, func() map[string]bool {
		near := map[string]bool{}
		for _, root := range s.Rivals(ctx).Read {
			if detect.JudgeServer(s.observeState(ctx, scope, root.State)) != detect.ServerContradicted {
				near[root.Name] = true
			}
		}
		return near
	})
}

// observeState looks in the scope for the accessors of another root's mounts.
func (s *scan) observeState(ctx context.Context, scope fix.Vault, state *tfstate.State) iter.Seq[detect.Observation] {
	return func(yield func(detect.Observation) bool) {
		for _, entry := range state.Objects {
			if !isMount(entry.Address) {
				continue
			}
			accessor := entry.Attributes().Get("accessor").Text()
			if seen, ok := s.observe(ctx, scope, kinds[entry.Address.Type].table, accessor); ok && !yield(seen) {
				return
			}
		}
	}
}

// observe looks for an accessor. It fails if there is none, or the table cannot be read.
func (s *scan) observe(
	ctx context.Context, scope fix.Vault, which vaultapi.Table, accessor string,
) (detect.Observation, bool) {
	if accessor == "" {
		return detect.Observation{}, false
	}
	t, err := s.readTable(ctx, scope, which)
	if err != nil {
		return detect.Observation{}, false
	}
	_, found := t.byAccessor[accessor]
	return detect.Observation{Found: found, Unique: true}, true
}

func (s *scan) sameServer(ctx context.Context, a, b addrs.ProviderConfig) bool {
	first, errA := s.Vault(ctx, a)
	second, errB := s.Vault(ctx, b)
	return errA == nil && errB == nil && first.Address() == second.Address()
}
