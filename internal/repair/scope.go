package repair

import (
	"errors"

	"tfrepair/internal/detect"
)

// scopeGaps reports the cases in which tfrepair checked less than the user may expect.
func scopeGaps(pass *detect.Pass) []detect.Finding {
	var findings []detect.Finding
	if pass.NoConfig {
		finding := detect.NotChecked("configuration", "anything except drift and what the plan destroys",
			errors.New("there are no .tf files here, so the providers' settings are not known"))
		finding.Advice = "Run tfrepair in the root module that the plan was made from, " +
			"or name that directory with --chdir."
		findings = append(findings, finding)
	}
	for _, target := range pass.UnmatchedTargets() {
		finding := detect.NotChecked("target/"+target, "the target "+target+", which matches nothing",
			errors.New("neither the plan nor the state has anything at that address"))
		finding.Advice = "Check the target's spelling. `" + pass.Engine.Command() +
			" state list` shows the addresses in the state."
		findings = append(findings, finding)
	}
	return findings
}
