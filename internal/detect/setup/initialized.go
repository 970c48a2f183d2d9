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
		"The fix runs `init`, which installs what the lock file selects and never upgrades it or migrates a " +
		"state. Where `init` would have to do either, or an installed provider fails its checksum, " +
		"the finding gives the command and leaves the decision to you.\n\n" +
		"For a provider that the lock file lacks, or has only for the other engine, `init` takes the newest version " +
		"allowed. That needs review if a version was installed or locked before, or if there may be a state.",
	Run: func(_ context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		return slices.Concat(notInitialized(pass), setUpErrors(pass), wrongEncodings(pass)), nil
	},
}

// An initCause is one reason for which Terraform asks for init.
type initCause struct {
	subject string
	phrases []string
	summary string
	// advice is set where a plain init is not the answer. ENGINE stands for the command.
	advice string
}

const reinstall = "If the installed copy is damaged, delete the providers directory in .terraform and run " +
	"`ENGINE init`. Do not remove the checksum."

// initCauses has the specific causes before the general ones whose phrases they share.
var initCauses = []initCause{
	{"backend", []string{
		"Reason: Backend configuration", "Reason: Backend type changed", "Reason: Unsetting the previously set",
		"Reason: Changed from",
	},
		"the backend's configuration has changed since init",
		"If the state is already in the new place, run `ENGINE init -reconfigure`. To copy it there, " +
			"run `ENGINE init -migrate-state`. If the change was not meant, revert it."},
	{"backend", []string{"initialization required"}, "the backend has not been initialised", ""},
	{"modules", []string{
		"Module not installed", "Module source has changed", "Module version requirements have changed",
	},
		"a module is not installed", ""},
	{"providers", []string{"locked version selection"},
		"the lock file selects a provider version that the configuration no longer allows",
		"Run `ENGINE init -upgrade` to select new versions, or put the version constraint back."},
	{"providers", []string{"the cached package for"},
		"an installed provider does not match its checksum in the lock file", reinstall},
	{"providers", []string{
		"Inconsistent dependency lock file", "Required plugins are not installed", "Missing required provider",
		"Provider requirements cannot be satisfied", "Plugin reinitialization required", "unavailable provider",
	}, "a provider is not installed", ""},
}

// notInitialized gives one finding, since one init mends all that it can.
func notInitialized(pass *detect.Pass) []detect.Finding {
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
	if cause.subject == "backend" && cause.advice == "" && hasLocalState(pass) {
		reasons = append(reasons, "the local state has objects, which init would offer to copy to the backend")
		cause.advice = "To copy the local state to the backend, run `ENGINE init -migrate-state`. " +
			"If the backend already has the right state, move the local file away first."
	}
	finding := detect.Finding{
		Subject: cause.subject, Severity: detect.Error, Location: errs[0].Location,
		Summary:  cause.summary + ", so Terraform cannot plan",
		Evidence: detect.Listed(reasons, strings.TrimSpace),
		Advice:   strings.ReplaceAll(cause.advice, "ENGINE", pass.Engine.Command()),
		Explains: asksForInit,
	}
	if cause.advice == "" {
		offerInit(pass, &finding)
	}
	if cause.advice == "" || cause.advice == reinstall {
		blameChecksums(pass, &finding)
	}
	return []detect.Finding{finding}
}

func asksForInit(d tfdiags.Diagnostic) bool {
	return slices.ContainsFunc(initCauses, func(c initCause) bool { return d.Mentions(c.phrases...) })
}

var reasonLine = regexp.MustCompile(`(?m)^\s*(?:- |Reason: )(.+)$`)

// initReasons picks the particulars out of Terraform's long explanation.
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
