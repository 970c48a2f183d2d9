package setup

import (
	"fmt"
	"regexp"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
)

// A setUpError is a failure that only the user can repair, and that has a known next
// step. In its texts, $1 and $2 stand for the pattern's groups.
type setUpError struct {
	pattern                         *regexp.Regexp
	subject, title, summary, advice string
}

var knownSetUpErrors = []setUpError{
	{
		regexp.MustCompile(`^No value for required variable: .*?variable "([^"]+)"`),
		"var.$1", "Missing variable", "the variable $1 has no value",
		"Give tfrepair the variables that you give Terraform: --var $1=VALUE, --var-file FILE, " +
			"or TF_VAR_$1 in the environment.",
	},
	{
		regexp.MustCompile(`^Resource instance managed by newer provider version: ` +
			`.* Upgrade (?:the )?(\S+) (?:provider )?to work`),
		"provider.$1", "State from a newer provider",
		"the state was written by a newer $1 provider than the one that is installed",
		"Someone applied with a later provider version. Get their lock file and run init, or allow that version and " +
			"run init -upgrade. Do not edit the state: the older provider would misread it.",
	},
	{
		regexp.MustCompile(`Unsupported state file format: The state file uses format version (\d+)`),
		"state-format", "State from a newer Terraform",
		"the state has format version $1, which this version of Terraform or OpenTofu cannot read",
		"Use the version that wrote the state, with --terraform-bin PATH or --terraform-version VERSION. " +
			"Do not edit the state.",
	},
	{
		regexp.MustCompile(`Unsupported state file format: This state file is encrypted`),
		"state-encryption", "Encrypted state", "the state is encrypted, and no encryption is configured",
		"Run tfrepair with OpenTofu, and with the encryption block or the TF_ENCRYPTION setting that wrote the state.",
	},
	{
		regexp.MustCompile(`^Unsupported (\w+) Core version: .*? version (\S+)\. `),
		"required_version", "Wrong Terraform version", "the configuration does not allow $1 $2",
		"Choose a version that required_version allows, with --terraform-bin PATH or --terraform-version VERSION.",
	},
}

// setUpErrors reports each known error once, however many resources have it.
func setUpErrors(pass *detect.Pass) []detect.Finding {
	var findings []detect.Finding
	for _, known := range knownSetUpErrors {
		errs := pass.Plan.Diagnostics.Errors().Where(known.matches)
		for _, group := range lists.GroupBy(errs, known.subjectOf) {
			first := group[0]
			subject := known.subjectOf(first)
			findings = append(findings, detect.Finding{
				Rule: detect.PlanFailed, Subject: subject, Severity: detect.Error, Location: first.Location,
				Title:    known.title,
				Summary:  fmt.Sprintf("%s, so the plan fails", known.expand(known.summary, first)),
				Evidence: detect.Listed(group, tfdiags.Diagnostic.Text),
				Advice:   known.expand(known.advice, first),
				Explains: func(d tfdiags.Diagnostic) bool { return known.subjectOf(d) == subject },
			})
		}
	}
	return findings
}

func (e setUpError) matches(d tfdiags.Diagnostic) bool { return e.pattern.MatchString(d.Text()) }

func (e setUpError) subjectOf(d tfdiags.Diagnostic) string { return e.expand(e.subject, d) }

// expand fills in a template from a diagnostic, and gives "" for one of another kind.
func (e setUpError) expand(template string, d tfdiags.Diagnostic) string {
	match := e.pattern.FindStringSubmatchIndex(d.Text())
	if match == nil {
		return ""
	}
	return string(e.pattern.ExpandString(nil, template, d.Text(), match))
}
