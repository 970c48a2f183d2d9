package report

import (
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// isQuiet reports whether a root has nothing to report: it has no finding, and a plan that changes nothing.
func (r Root) isQuiet() bool {
	listed := func(f Finding) bool { return f.Status != Ignored }
	return r.Error == "" && !slices.ContainsFunc(r.Findings, listed) &&
		r.Pending != nil && *r.Pending == tfplan.Pending{}
}

// overview returns the roots that get a line at the top of a report about several, and a
// sentence about the rest.
func (r Report) overview() (listed []Root, rest string) {
	if r.verbose {
		return r.Roots, ""
	}
	if quiet := lists.Where(r.Roots, Root.isQuiet); len(quiet) > 0 {
		const named = 3
		rest = "No findings and no changes in " + words.Few(lists.Map(quiet, Root.heading), named) + "."
	}
	return lists.Where(r.Roots, func(root Root) bool { return !root.isQuiet() }), rest
}

func (p *page) overview(r Report) {
	listed, rest := r.overview()
	p.table("", lists.Map(listed, func(root Root) []string { return []string{root.heading(), root.summaryLine()} }))
	if rest != "" {
		p.prose("", "", rest)
	}
}

// adoptHint says that tfrepair did not check whether the objects to be created exist, or is "". The command for
// that check is printed after it.
func (r Report) adoptHint() string {
	creates := 0
	for _, root := range r.Roots {
		creates += root.Unsought
	}
	if creates == 0 || r.Adopt == "" {
		return ""
	}
	return "An apply would create " + words.Count(creates, "object") + ". To check for objects that already exist:"
}
