package repair

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var (
	// namesLoss matches a warning that the apply will lose something permanently.
	namesLoss = regexp.MustCompile(`(?i)could not move to|data loss|loss of|\b(is|are|be) lost\b|\blose\b|` +
		`cannot be (undone|recovered|restored)|irreversibl|unrecoverabl`)
	// predictsDestroy matches a warning that something will be destroyed or replaced. That may be an object, but it
	// may also be a deprecated feature.
	predictsDestroy = regexp.MustCompile(`(?i)(will|would|may|can) (also |then |now )?(be )?(permanently )?` +
		`(destroy|delet|replac|recreat|re-creat|overwrit|eras|wip|purg)(e|ed|ten)?\b`)
	// predictsForget matches a warning that an object will still exist, but will no longer be managed.
	predictsForget = regexp.MustCompile(`(?i)no longer (be )?manage|destruction considerations|` +
		`remov(e|ed|ing) (\S+ ){0,3}from (the )?(terraform |opentofu )?state`)
)

// severityOf returns the severity with which a warning is reported, or 0 if the warning predicts no loss.
func severityOf(d tfdiags.Diagnostic) detect.Severity {
	switch text := d.Text(); {
	case namesLoss.MatchString(text):
		return detect.Warning
	case strings.Contains(strings.ToLower(text), "deprecat"):
		return 0
	case predictsDestroy.MatchString(text):
		return detect.Warning
	case predictsForget.MatchString(text):
		return detect.Info // the object is kept, which is the purpose of a removed block
	}
	return 0
}

// lossWarnings reports the plan's warnings that predict a loss. If each object of a warning already has a finding
// of at least the same severity, the warning becomes evidence of those findings instead.
func lossWarnings(pass *detect.Pass, merged []originated) []detect.Finding {
	warnings := pass.Plan.Warnings()
	if pass.Plan.Saved { // a plan file contains no warnings
		warnings = tfdiags.Diagnostics(lists.Map(pass.Log.Diagnostics(), tfdiags.Logged)).Warnings()
	}
	predictsLoss := func(d tfdiags.Diagnostic) bool {
		// Some providers warn that they will recreate an object that the refresh did not find. That is drift.
		drift := pass.Plan.Drifted(d.Address)
		return severityOf(d) > 0 && (drift == nil || drift.Action != tfplan.Delete)
	}
	var unreported tfdiags.Diagnostics
	for _, d := range warnings.Where(predictsLoss) {
		findingIndexes := lists.Map(objectsIn(d), func(names []addrs.Address) int {
			return slices.IndexFunc(merged, func(f originated) bool {
				return f.Severity >= severityOf(d) && slices.Contains(names, f.Address)
			})
		})
		if len(findingIndexes) == 0 || slices.Contains(findingIndexes, -1) {
			unreported = append(unreported, d)
			continue
		}
		for _, i := range findingIndexes {
			merged[i].Evidence = lists.Distinct(append(slices.Clip(merged[i].Evidence), "the plan warns: "+d.Text()))
		}
	}
	slices.SortStableFunc(unreported, func(a, b tfdiags.Diagnostic) int { return a.Address.Compare(b.Address) })
	return lists.Map(lists.GroupBy(unreported, func(d tfdiags.Diagnostic) string { return d.Summary }), lossWarning)
}

// objectsIn lists the objects that a warning is about: the object at the warning's address, or one object for each
// item of a list in its text. An object that could not move has two addresses.
func objectsIn(d tfdiags.Diagnostic) [][]addrs.Address {
	if !d.Address.IsZero() {
		return [][]addrs.Address{{d.Address}}
	}
	var objects [][]addrs.Address
	for line := range strings.Lines(d.Detail) {
		if item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- "); isItem {
			var names []addrs.Address
			for name := range strings.SplitSeq(item, " could not move to ") {
				if addr, err := addrs.ParseAddress(name); err == nil {
					names = append(names, addr)
				}
			}
			objects = append(objects, names)
		}
	}
	return objects
}

func lossWarning(group []tfdiags.Diagnostic) detect.Finding {
	first := group[0]
	headline, _, _ := strings.Cut(strings.TrimSpace(first.Summary), "\n")
	finding := detect.Finding{
		Rule: detect.Unchecked, Subject: "warning:" + leadingWords(headline), Location: first.Location,
		Title: "The plan warns", Summary: "the plan warns: " + strings.TrimSuffix(headline, "."),
		Advice: "tfrepair has not checked this warning. Read it before you apply.",
	}
	var details, places []string
	for _, d := range group {
		finding.Severity = max(finding.Severity, severityOf(d))
		details = append(details, paragraphs(d.Detail)...)
		if !d.Address.IsZero() {
			places = append(places, d.Address.String())
		}
	}
	finding.Evidence = words.Lines(lists.Distinct(details), maxListed)
	if len(places) > 0 {
		finding.Evidence = append(finding.Evidence,
			"the warning is about "+words.Few(lists.Distinct(places), maxListed))
	}
	return finding
}
