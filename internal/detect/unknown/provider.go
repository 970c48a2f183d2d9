package unknown

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

const providerPrevention = "This happens again whenever the setting depends on a pending change. " +
	"To prevent it in future, move the provider and its resources to a separate root module, " +
	"which is applied after this root module."

// providerWaits finds the providers that fail, or ask the wrong server, because a setting is not known.
func providerWaits(pass *detect.Pass) []wait {
	errs := map[addrs.ProviderConfig]tfdiags.Diagnostics{}
	for _, d := range pass.Plan.Diagnostics.Errors().Where(pass.FailsUnconfigured) {
		errs[pass.Blamed(d)] = append(errs[pass.Blamed(d)], d)
	}
	unseen := map[addrs.ProviderConfig][]addrs.Address{}
	for _, drift := range pass.Plan.Drift {
		if provider := pass.ProviderOf(drift.Address); drift.Action == tfplan.Delete {
			unseen[provider] = append(unseen[provider], drift.Address)
		}
	}
	if len(errs) == 0 && len(unseen) == 0 {
		return nil
	}
	var waits []wait
	for _, provider := range pass.Providers() {
		if len(errs[provider]) == 0 && len(unseen[provider]) == 0 {
			continue
		}
		if w, ok := providerWait(pass, provider, errs[provider], unseen[provider]); ok {
			waits = append(waits, w)
		}
	}
	return waits
}

func providerWait(
	pass *detect.Pass, provider addrs.ProviderConfig, errs tfdiags.Diagnostics, unseen []addrs.Address,
) (wait, bool) {
	w := wait{name: "provider " + provider.String(), needs: pass.AwaitedSettings(provider), errors: errs}
	why := "a provider treats an unknown setting as not set, and uses its default"
	if len(w.needs) == 0 {
		// If the value is known, only the error's text can show that the value names something that does not exist.
		errs, unseen = errs.Where(detect.SoundsUnconfigured), nil
		w.needs, w.errors = pass.UnmadeSettings(provider), errs
		why = "that value is known, but the object that it names does not exist yet"
	}
	if len(w.needs) == 0 {
		return w, false
	}
	for _, object := range pass.State.Objects {
		if pass.ProviderOf(object.Address) == provider {
			w.unreliable = append(w.unreliable, object.Address)
		}
	}
	// A provider that has read some of its objects does not need the setting.
	if slices.ContainsFunc(w.unreliable, func(addr addrs.Address) bool {
		return !addr.Data && pass.Plan.Change(addr) != nil && !slices.Contains(unseen, addr)
	}) {
		w.errors, unseen = errs.Where(detect.SoundsUnconfigured), nil
	}
	if len(w.errors) == 0 && (len(unseen) == 0 || hasOwnRule(pass, w.needs)) {
		return w, false
	}

	w.location, w.prevention = pass.Provider(provider).Location, providerPrevention
	if prevention := deferralPrevention(w.needs); prevention != "" {
		w.prevention = prevention
	}
	w.evidence = detect.Listed(lists.GroupBy(w.needs, eval.Need.String), func(alike []eval.Need) string {
		settings := lists.Map(alike, func(need eval.Need) string { return need.Argument.String() })
		return fmt.Sprintf("%s takes its %s from %s", w.name, words.And(settings), alike[0])
	})
	w.evidence = append(w.evidence, why)
	if len(w.errors) > 0 {
		w.evidence = append(w.evidence, failedAt(w.errors))
	}
	if len(unseen) > 0 {
		w.evidence = append(w.evidence, fmt.Sprintf("with that default, the provider does not find %s, "+
			"which may still exist", words.Few(words.Of(unseen), 3)))
	}
	if len(w.unreliable) > 0 {
		w.caution = "Do not remove the provider's resources from the state: they have not been read."
	}
	return w, true
}

// hasOwnRule reports whether a setting waits for a catalogued token, which token-pending reports.
func hasOwnRule(pass *detect.Pass, needs []eval.Need) bool {
	return slices.ContainsFunc(changesFor(pass, needs), func(change *tfplan.Change) bool {
		_, isToken := pass.Project.Token(change.Address.Type)
		return isToken && change.Action.Creates()
	})
}
