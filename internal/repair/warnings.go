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
	// namesLoss matches a warning that something will be gone for good after the apply.
	namesLoss = regexp.MustCompile(`(?i)could not move to|data loss|loss of|\b(is|are|be) lost\b|\blose\b|` +
		`cannot be (undone|recovered|restored)|irreversibl|unrecoverabl`)
	// foretellsEnd matches what is said of an object, but as well of a deprecated feature.
	foretellsEnd = regexp.MustCompile(`(?i)(will|would|may|can) (also |then |now )?(be )?(permanently )?` +
		`(destroy|delet|replac|recreat|re-creat|overwrit|eras|wip|purg)(e|ed|ten)?\b`)
	// foretellsRelease matches one that an object stays, and nothing manages it any more.
	foretellsRelease = regexp.MustCompile(`(?i)no longer (be )?manage|destruction considerations|` +
		`remov(e|ed|ing) (\S+ ){0,3}from (the )?(terraform |opentofu )?state`)
)

// weightOf returns the severity with which a warning is passed on, or 0 if it foretells no loss.
func weightOf(d tfdiags.Diagnostic) detect.Severity {
	switch text := d.Text(); {
	case namesLoss.MatchString(text):
		return detect.Warning
	case strings.Contains(strings.ToLower(text), "deprecat"):
		return 0
	case foretellsEnd.MatchString(text):
		return detect.Warning
	case foretellsRelease.MatchString(text):
		return detect.Info // the object stays, and a removed block asks for just that
	}
	return 0
}

// lossWarnings passes on the plan's warnings that foretell a loss. One whose every object
// has a finding that is as grave becomes evidence of those findings instead.
func lossWarnings(pass *detect.Pass, merged []originated) []detect.Finding {
	warnings := pass.Plan.Warnings()
	if pass.Plan.Saved { // its file keeps none
		warnings = tfdiags.Diagnostics(lists.Map(pass.Log.Diagnostics(), tfdiags.Logged)).Warnings()
	}
	foretells := func(d tfdiags.Diagnostic) bool {
		// Some providers warn that they will create again what refresh has not found. That is drift.
		drift := pass.Plan.Drifted(d.Address)
		return weightOf(d) > 0 && (drift == nil || drift.Action != tfplan.Delete)
	}
	var left tfdiags.Diagnostics
	for _, d := range warnings.Where(foretells) {
		holders := lists.Map(objectsIn(d), func(names []addrs.Address) int {
			return slices.IndexFunc(merged, func(f originated) bool {
				return f.Severity >= weightOf(d) && slices.Contains(names, f.Address)
			})
		})
		if len(holders) == 0 || slices.Contains(holders, -1) {
			left = append(left, d)
			continue
		}
		for _, i := range holders {
			merged[i].Evidence = distinct(append(slices.Clip(merged[i].Evidence), "the plan warns: "+d.Text()))
		}
	}
	slices.SortStableFunc(left, func(a, b tfdiags.Diagnostic) int { return a.Address.Compare(b.Address) })
	return lists.Map(lists.GroupBy(left, func(d tfdiags.Diagnostic) string { return d.Summary }), lossWarning)
}

// objectsIn lists the objects that a warning is about: its own, or one for each item of a list
// in its text. An object that could not move has two addresses.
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
		Advice: "tfrepair has not checked this. Read it before you apply.",
	}
	var details, places []string
	for _, d := range group {
		finding.Severity, details = max(finding.Severity, weightOf(d)), append(details, paragraphs(d.Detail)...)
		if !d.Address.IsZero() {
			places = append(places, d.Address.String())
		}
	}
	finding.Evidence = words.Lines(distinct(details), maxListed)
	if len(places) > 0 {
		finding.Evidence = append(finding.Evidence, "it is about "+words.Few(distinct(places), maxListed))
	}
	return finding
}
