package setup

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
)

var notInitializedRule = detect.Rule{
	ID: "not-initialized", Title: "Not initialised", Severity: detect.Error,
	Kinds: []fix.Kind{fix.KindInit, fix.KindRelock}, BlocksRepairs: true,
	Doc: "The root's providers, modules or backend are not set up, so Terraform cannot plan.\n\n" +
		"The fix runs `init`, which installs the versions in the lock file. It never upgrades a provider or migrates " +
		"a state. If `init` would have to do either, the finding prints the command and leaves the decision to you. " +
		"If the backend has changed, the rule reads the old and the new backend, and says whether `-reconfigure` or " +
		"`-migrate-state` keeps the right state. If a provider cannot be executed, the finding names the file and " +
		"says how to repair it.\n\n" +
		"If the lock file has only another platform's hashes, `relock` adds this platform's hashes at the locked " +
		"versions, from the registry or mirror that `init` would use. That fix trusts the package there, " +
		"so it needs review.\n\n" +
		"If the lock file lacks a provider, `init` selects the newest allowed version. It does the same if " +
		"OpenTofu wrote the lock file and you run Terraform, or the reverse. " +
		"That needs review if a version was installed or locked before, or if there may be a state.",
	Run: func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		if pass.Plan.Remote {
			return wrongEncodings(pass), nil
		}
		return slices.Concat(
			notInitialized(ctx, pass), unexecutableProviders(pass), setUpErrors(pass), wrongEncodings(pass),
		), nil
	},
}

// An initCause is one reason for which Terraform asks for init.
type initCause struct {
	subject string
	phrases []string
	summary string
	// advise adds the advice and the fixes to the finding.
	advise func(context.Context, *detect.Pass, *detect.Finding)
}

// initCauses lists the specific causes before the general causes, because they share phrases.
var initCauses = []initCause{
	{"backend", []string{
		"Reason: Backend configuration", "Reason: Backend type changed", "Reason: Unsetting the previously set",
		"Reason: Changed from",
	},
		"the backend's configuration has changed since init", adviseOnBackend},
	{"backend", []string{"initialization required"}, "the backend has not been initialised", adviseOnNewBackend},
	{"modules", []string{
		"Module not installed", "Module source has changed", "Module version requirements have changed",
	},
		"a module is not installed", adviseInit},
	{"providers", []string{"locked version selection"},
		"the lock file selects a provider version that the configuration no longer allows", adviseUpgrade},
	{"providers", []string{"the cached package for"},
		"an installed provider does not match its checksum in the lock file", adviseReinstall},
	{"providers", []string{
		"Inconsistent dependency lock file", "Required plugins are not installed", "Missing required provider",
		"Provider requirements cannot be satisfied", "Plugin reinitialization required", "unavailable provider",
	}, "a provider is not installed", adviseInit},
}

// notInitialized gives one finding, because one init handles all the causes together.
func notInitialized(ctx context.Context, pass *detect.Pass) []detect.Finding {
	errs := pass.Plan.Diagnostics.Errors()
	i := slices.IndexFunc(initCauses, func(c initCause) bool { return len(errs.Mentioning(c.phrases...)) > 0 })
	if i < 0 {
		return nil
	}
	cause := initCauses[i]
	errs = errs.Where(asksForInit)
	var reasons []string
	for _, d := range errs {
		reasons = append(reasons, initReasons(d)...)
	}
	finding := detect.Finding{
		Subject: cause.subject, Severity: detect.Error, Location: errs[0].Location,
		Summary:  cause.summary + ", so Terraform cannot plan",
		Evidence: detect.Listed(reasons, strings.TrimSpace),
		Explains: asksForInit,
	}
	cause.advise(ctx, pass, &finding)
	return []detect.Finding{finding}
}

func adviseInit(_ context.Context, pass *detect.Pass, finding *detect.Finding) {
	offerInit(pass, finding)
	if !blamePlatform(pass, finding) {
		blameChecksums(pass, finding)
	}
}

func adviseOnNewBackend(ctx context.Context, pass *detect.Pass, finding *detect.Finding) {
	if !hasLocalState(pass) {
		adviseInit(ctx, pass, finding)
		return
	}
	finding.Evidence = append(finding.Evidence,
		"the local state has objects, which init would offer to copy to the backend")
	adviseOnBackend(ctx, pass, finding)
}

func adviseUpgrade(_ context.Context, pass *detect.Pass, finding *detect.Finding) {
	finding.Advice = fmt.Sprintf("Run `%s init -upgrade` to select new versions, or revert the version constraint.",
		pass.Engine.Command())
}

func adviseReinstall(_ context.Context, pass *detect.Pass, finding *detect.Finding) {
	finding.Advice = "The installed copy may be damaged. " + installAgain(pass) + " Do not remove the checksum."
	blameChecksums(pass, finding)
}

func asksForInit(d tfdiags.Diagnostic) bool {
	return slices.ContainsFunc(initCauses, func(c initCause) bool { return d.Mentions(c.phrases...) })
}

var reasonLine = regexp.MustCompile(`(?m)^\s*(?:- |Reason: )(.+)$`)

// initReasons extracts the specific reasons from Terraform's long explanation.
func initReasons(d tfdiags.Diagnostic) []string {
	var reasons []string
	for _, match := range reasonLine.FindAllStringSubmatch(d.Detail, -1) {
		reasons = append(reasons, match[1])
	}
	switch {
	case len(reasons) > 0:
		return reasons
	case d.Location.IsZero():
		return []string{d.Text()}
	}
	return []string{fmt.Sprintf("%s: %s", d.Location, d.Summary)}
}

func hasLocalState(pass *detect.Pass) bool {
	state, err := tfstate.ReadFile(pass.Backend.StateFile)
	return err == nil && len(state.Objects) > 0
}
