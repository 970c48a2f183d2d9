package provider

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
)

// deadLocks reports the providers that only the lock file is known to name, and that
// init cannot install. The engine runs no state command while a locked provider is
// missing, so the state can be neither read nor repaired until the entry is gone.
func deadLocks(pass *detect.Pass) []detect.Finding {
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
				"init has failed on it: " + errs.Where(failedOn)[0].Summary,
				"the state cannot be read while the lock file selects a provider that is missing",
			},
			Advice: fmt.Sprintf("Delete the block of %s from %s, and keep the others. Then run tfrepair again: "+
				"it can then read the state, and repair the entries that name the provider.", name, tfconfig.LockFile),
			Explains: func(d tfdiags.Diagnostic) bool { return d.LacksProvider() || failedOn(d) },
		})
	}
	return findings
}
