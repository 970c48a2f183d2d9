package vault

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// findUnavailable reports each provider for which no client can be built. The
// other rules then stay silent about that provider.
func findUnavailable(ctx context.Context, s *scan, provider addrs.ProviderConfig) {
	users := s.users(provider)
	if len(users) == 0 && !s.Unmanaged {
		return
	}
	_, err := s.Vault(ctx, provider)
	failure, _ := errors.AsType[*vaultapi.Error](err)
	down := errors.Is(err, vaultapi.ErrSealed) || errors.Is(err, vaultapi.ErrUnreachable)
	switch {
	case err == nil || ctx.Err() != nil || isCredentialFault(err):
	case down && s.aboutToExist(provider, users):
		s.add(notReached(provider, fmt.Errorf("this plan creates the server: %w", detect.ErrAfterApply)))
	case errors.Is(err, vaultapi.ErrUnreachable) && s.planRead(users):
		f := notReached(provider, err)
		f.Evidence = append(f.Evidence, "the plan has just read from this server, so only tfrepair cannot connect")
		s.add(f)
	case down && len(users) > 0:
		s.add(s.unavailable(provider, failure, users))
	default:
		s.add(notReached(provider, err))
	}
}

// planRead reports whether a plan that was made just now has refreshed any of the resources.
func (s *scan) planRead(users []addrs.Address) bool {
	return !s.Plan.Saved && slices.ContainsFunc(users, func(addr addrs.Address) bool {
		change := s.Plan.Change(addr)
		return change != nil && (!change.Before().IsNull() || s.Plan.Drifted(addr) != nil)
	})
}

// isCredentialFault reports whether the rules about tokens and logins report the error.
func isCredentialFault(err error) bool {
	faults := []error{vaultapi.ErrInvalidToken, vaultapi.ErrNoToken, vaultapi.ErrLoginRefused, vaultapi.ErrDenied}
	return slices.ContainsFunc(faults, func(fault error) bool { return errors.Is(err, fault) })
}

func notReached(provider addrs.ProviderConfig, cause error) detect.Finding {
	f := detect.NotChecked(provider.String(), "the Vault of provider "+provider.String(), cause)
	if errors.Is(cause, vaultapi.ErrLoginUnsupported) {
		f.Advice = "Set VAULT_ADDR to that server and run `vault login`. tfrepair then uses your token for its checks."
	}
	return f
}

// allProviders lists the Vault provider configurations, as the items of a rule.
func allProviders(_ context.Context, pass *detect.Pass) []addrs.ProviderConfig {
	if !canJudge(pass) {
		return nil
	}
	return lists.Where(pass.Providers(), func(p addrs.ProviderConfig) bool { return p.Type == "vault" })
}

// users lists the resources for which the plan, or its apply, needs a provider.
func (s *scan) users(provider addrs.ProviderConfig) []addrs.Address {
	var users []addrs.Address
	seen := map[addrs.Address]bool{}
	add := func(addr addrs.Address) {
		if !seen[addr] && isVault(addr) && s.ProviderOf(addr) == provider {
			users = append(users, addr)
		}
		seen[addr] = true
	}
	for _, change := range s.Plan.Changes {
		add(change.Address)
	}
	for _, d := range s.Plan.Diagnostics.Errors() {
		add(d.Address)
	}
	if s.Plan.Failed() {
		// If a provider fails to start, its resources are not in the plan.
		for module, config := range s.Config.Modules {
			for addr := range config.Resources {
				addr.Module = module
				add(addr)
			}
		}
	}
	return users
}

// aboutToExist reports whether the plan creates the server: the plan passes, the state has no
// object of the provider, and the provider or its resources depend on a new resource.
func (s *scan) aboutToExist(provider addrs.ProviderConfig, users []addrs.Address) bool {
	isStoredThere := func(o *tfstate.Object) bool { return o.Provider == provider }
	if s.Plan.Failed() || slices.ContainsFunc(s.State.Objects, isStoredThere) {
		return false
	}
	isNew := func(change *tfplan.Change) bool {
		return change != nil && change.Action.Creates() && !isVault(change.Address)
	}
	fromNew := func(flow eval.Flow) bool { return isNew(s.Plan.Change(flow.From)) }
	waits := func(addr addrs.Address) bool {
		return s.dependsOn(addr) || slices.ContainsFunc(s.Configured(addr).Flows, fromNew)
	}
	if slices.ContainsFunc(s.Provider(provider).Flows, fromNew) {
		return true
	}
	return slices.ContainsFunc(s.Plan.Changes, isNew) && slices.ContainsFunc(users, waits)
}

// dependsOn reports whether a resource, or a module around it, has depends_on.
func (s *scan) dependsOn(addr addrs.Address) bool {
	if block := s.Config.Resource(addr); block != nil && block.Arguments["depends_on"] != nil {
		return true
	}
	var caller addrs.Module
	for _, call := range addr.Module.Calls() {
		module := s.Config.Module(caller)
		if module != nil && module.Calls[call.Name] != nil && module.Calls[call.Name].Arguments["depends_on"] != nil {
			return true
		}
		caller = caller.Child(call.Name, "")
	}
	return false
}

func (s *scan) unavailable(
	provider addrs.ProviderConfig, failure *vaultapi.Error, users []addrs.Address,
) detect.Finding {
	state := "cannot be reached"
	advice := "Check the address, the network and the CA certificate. Nothing in the state needs repair."
	if errors.Is(failure, vaultapi.ErrSealed) {
		state = "is sealed"
		advice = "Unseal Vault, with `vault operator unseal` or by restoring its auto-unseal key. " +
			"Nothing in the state needs repair."
	}
	outcome := "apply will fail"
	if s.Plan.Failed() {
		outcome = "the plan fails"
	}
	host := failure.Address
	if u, err := url.Parse(host); err == nil && u.Host != "" {
		host = u.Host
	}
	return detect.Finding{
		Severity: detect.Error, Subject: provider.String(),
		Location: s.Provider(provider).Location, Covers: users, Advice: advice,
		Summary:  fmt.Sprintf("Vault at %s %s, so %s", failure.Address, state, outcome),
		Evidence: []string{failure.Error()},
		Explains: func(d tfdiags.Diagnostic) bool {
			ours := isVault(d.Address) && s.ProviderOf(d.Address) == provider
			symptoms := []string{"failed to lookup token", "Vault is sealed", "dial tcp", "tls:", "deadline exceeded"}
			return d.Mentions("//"+host+"/") || ours && d.Mentions(symptoms...)
		},
	}
}
