package vault

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform"
	"tfrepair/internal/vault"
)

// findUnavailable reports, for all the rules, each provider that gives no client.
func findUnavailable(ctx context.Context, s *scan) {
	each(s.providers(), func(provider terraform.ProviderAddress) {
		users := s.users(provider)
		if len(users) == 0 && !s.Unmanaged {
			return
		}
		_, err := s.Vault(ctx, provider)
		failure, _ := errors.AsType[*vault.Error](err)
		down := errors.Is(err, vault.ErrSealed) || errors.Is(err, vault.ErrUnreachable)
		switch {
		case err == nil || ctx.Err() != nil || isCredentialFault(err):
		case down && s.aboutToExist(provider, users):
			s.add(notReached(provider, fmt.Errorf("this plan creates the server: %w", detect.ErrAfterApply)))
		case down && len(users) > 0:
			s.add(s.unavailable(provider, failure, users))
		default:
			s.add(notReached(provider, err))
		}
	})
}

// isCredentialFault reports whether the error is one for the rules about tokens and logins.
func isCredentialFault(err error) bool {
	return slices.ContainsFunc([]error{vault.ErrInvalidToken, vault.ErrNoToken, vault.ErrLoginRefused, vault.ErrDenied},
		func(kind error) bool { return errors.Is(err, kind) })
}

func notReached(provider terraform.ProviderAddress, cause error) detect.Finding {
	f := detect.NotChecked(provider.String(), "the Vault of provider "+provider.String(), cause)
	if errors.Is(cause, vault.ErrLoginUnsupported) {
		f.Advice = "Set VAULT_ADDR to that server and run `vault login`; your own token is then used to look."
	}
	return f
}

func (s *scan) providers() []terraform.ProviderAddress {
	return slices.DeleteFunc(s.Providers(), func(p terraform.ProviderAddress) bool { return p.Type != "vault" })
}

// users lists the resources for which the plan, or its apply, needs a provider.
func (s *scan) users(provider terraform.ProviderAddress) []terraform.Address {
	var users []terraform.Address
	seen := map[terraform.Address]bool{}
	add := func(addr terraform.Address) {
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
		// A provider that fails to start leaves no trace of its resources in the plan.
		for module, config := range s.Config.Modules {
			for addr := range config.Resources {
				addr.Module = module
				add(addr)
			}
		}
	}
	return users
}

// aboutToExist reports whether the plan makes the server: it passes, nothing is
// stored there yet, and the provider or its resources wait on something new.
func (s *scan) aboutToExist(provider terraform.ProviderAddress, users []terraform.Address) bool {
	if s.Plan.Failed() || slices.ContainsFunc(s.State.Objects, func(o *terraform.Object) bool { return o.Provider == provider }) {
		return false
	}
	isNew := func(change *terraform.Change) bool {
		return change != nil && change.Action.Creates() && !isVault(change.Address)
	}
	fromNew := func(flow terraform.Flow) bool { return isNew(s.Plan.Change(flow.From)) }
	waits := func(addr terraform.Address) bool {
		return s.dependsOn(addr) || slices.ContainsFunc(s.Configured(addr).Flows, fromNew)
	}
	return slices.ContainsFunc(s.Provider(provider).Flows, fromNew) || slices.ContainsFunc(s.Plan.Changes, isNew) && slices.ContainsFunc(users, waits)
}

// dependsOn reports whether a resource, or a module around it, has depends_on.
func (s *scan) dependsOn(addr terraform.Address) bool {
	if block := s.Config.Resource(addr); block != nil && block.Arguments["depends_on"] != nil {
		return true
	}
	var caller terraform.Module
	for _, call := range addr.Module.Calls() {
		if module := s.Config.Module(caller); module != nil && module.Calls[call.Name] != nil && module.Calls[call.Name].Arguments["depends_on"] != nil {
			return true
		}
		caller = caller.Child(call.Name, "")
	}
	return false
}

func (s *scan) unavailable(provider terraform.ProviderAddress, failure *vault.Error, users []terraform.Address) detect.Finding {
	state, advice := "cannot be reached", "Check the address, the network and the CA certificate. Nothing in the state needs repair."
	if errors.Is(failure, vault.ErrSealed) {
		state, advice = "is sealed", "Unseal it, with `vault operator unseal` or by restoring its auto-unseal key. Nothing in the state needs repair."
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
		Severity: detect.Error, Subject: provider.String(), Location: s.Provider(provider).Location, Covers: users, Advice: advice,
		Summary:  fmt.Sprintf("Vault at %s %s, so %s", failure.Address, state, outcome),
		Evidence: []string{failure.Error()},
		Explains: func(d terraform.Diagnostic) bool {
			ours := isVault(d.Address) && s.ProviderOf(d.Address) == provider
			return d.Mentions("//"+host+"/") || ours && d.Mentions("failed to lookup token", "Vault is sealed", "dial tcp", "tls:", "deadline exceeded")
		},
	}
}
