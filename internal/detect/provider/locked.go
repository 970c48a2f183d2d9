package provider

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
)

// uninstallableLocks reports the providers that are in the lock file but not in the configuration, and that init
// cannot install. The engine runs no state command while a locked provider is missing, so the state can be
// neither read nor repaired until that provider is removed from the lock file.
func uninstallableLocks(pass *detect.Pass) []detect.Finding {
	var findings []detect.Finding
	declared, errs := pass.Config.Sources(), initErrors(pass)
	for _, locked := range pass.Config.LockedProviders() {
		failedOn := func(d tfdiags.Diagnostic) bool { return d.CannotInstall(locked.Source) }
		if locked.Source.IsZero() || slices.Contains(declared, locked.Source) || !slices.ContainsFunc(errs, failedOn) {
			continue
		}
		name := locked.Source.ForDisplay()
		findings = append(findings, detect.Finding{
			Subject: name, Title: "Provider cannot be installed", Location: locked.Location,
			Summary: fmt.Sprintf("the configuration no longer uses the provider %s and init cannot install it, "+
				"so neither a plan nor a state command can work", name),
			Evidence: []string{
				"init failed on this provider: " + errs.Where(failedOn)[0].Summary,
				"the state cannot be read while the lock file selects a provider that is missing",
			},
			Advice: fmt.Sprintf("Delete the block of %s from %s, and keep the other blocks. Then run tfrepair "+
				"again: it can then read the state, and repair the entries that name the provider.",
				name, tfconfig.LockFile),
			Explains: func(d tfdiags.Diagnostic) bool { return d.LacksProvider() || failedOn(d) },
		})
	}
	return findings
}

// unreadableLegacyState reports a legacy address in a state that cannot be read. Older engines
// stop init at that address before they install the locked providers, which a read needs.
func unreadableLegacyState(pass *detect.Pass) []detect.Finding {
	const phrase = "Invalid legacy provider address"
	if len(initErrors(pass).Mentioning(phrase)) == 0 || len(pass.Config.LockedProviders()) == 0 {
		return nil
	}
	return []detect.Finding{{
		Subject: "legacy", Title: "Legacy provider address",
		Summary: "the state names a provider as Terraform 0.12 did, so neither init nor a plan can work",
		Evidence: []string{
			"init failed on this provider: " + phrase,
			"the state cannot be read while the lock file selects a provider that is missing",
		},
		Advice: fmt.Sprintf("Move %s aside, and run `tfrepair --fix --allow review --only provider-changed`. "+
			"Then put the file back before init, to keep your versions.", tfconfig.LockFile),
		Explains: func(d tfdiags.Diagnostic) bool { return d.LacksProvider() || d.Mentions(phrase) },
	}}
}
