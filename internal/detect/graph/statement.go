package graph

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
)

// A fault is an error of the plan, with the block that it is about.
type fault struct {
	pass *detect.Pass
	tfconfig.Statement
	problem *problem
	err     tfdiags.Diagnostic
	// all lists every moved, removed and import block of the configuration.
	all []tfconfig.Statement
}

// invalidStatements gives one finding for each block that fails the plan.
func invalidStatements(pass *detect.Pass) []detect.Finding {
	errs := pass.Plan.Diagnostics.Errors()
	if len(errs) == 0 {
		return nil
	}
	all := pass.Config.Statements()
	slices.SortStableFunc(errs, func(a, b tfdiags.Diagnostic) int { return strings.Compare(a.Text(), b.Text()) })
	var faults []fault
	for _, d := range errs {
		p := &problems[slices.IndexFunc(problems, func(p problem) bool { return p.text.MatchString(d.Text()) })]
		// An error that has an address comes from a provider, or from a resource block.
		if p.block == "" && (!d.Address.IsZero() || detect.RefusesLogin(d)) {
			continue
		}
		for _, s := range p.blamed(d, all) {
			faults = append(faults, fault{pass, s, p, d, all})
		}
	}
	return lists.Map(lists.GroupBy(faults, func(f fault) *tfconfig.Body { return f.Body }), findingOf)
}

// blamed returns the blocks that an error is about. Depending on the engine, the error gives
// the block's location, another block's location, only an address, or nothing.
func (p *problem) blamed(d tfdiags.Diagnostic, all []tfconfig.Statement) []tfconfig.Statement {
	all = lists.Where(all, func(s tfconfig.Statement) bool { return p.block == "" || s.Type == p.block })
	if i := slices.IndexFunc(all, func(s tfconfig.Statement) bool { return s.Spans(d.Location) }); i >= 0 {
		return all[i : i+1]
	}
	if p.suspects != nil {
		all = lists.Where(all, p.suspects)
	}
	for _, s := range slices.Backward(all) {
		if p.block == moved && d.Mentions(" "+s.Location.String()+",") {
			return []tfconfig.Statement{s}
		}
	}
	instances := append(addressesIn(d.Detail), d.Address)
	named := lists.Where(all, func(s tfconfig.Statement) bool {
		return slices.ContainsFunc(instances, s.Gives) ||
			s.Type == imported && d.Mentions("resource "+s.To.Resource.Type+" doesn't support import") ||
			s.Type == removed && d.Mentions(" "+s.Module.Qualify(s.From.String())+" was removed")
	})
	if len(named) == 0 && p.suspects != nil {
		return all
	}
	return named
}

var addressPattern = regexp.MustCompile(`[\w-]+(\[(\d+|"(\\.|[^"\\])*")\])?(\.[\w-]+(\[(\d+|"(\\.|[^"\\])*")\])?)+`)

// addressesIn lists the words in a text that parse as resource addresses. The text may have them in quotes.
func addressesIn(text string) []addrs.Address {
	var found []addrs.Address
	unquoted := strings.NewReplacer(`[\"`, `["`, `\"]`, `"]`).Replace(text)
	for _, word := range addressPattern.FindAllString(unquoted, -1) {
		if addr, err := addrs.ParseAddress(word); err == nil {
			found = append(found, addr)
		}
	}
	return found
}

func findingOf(faults []fault) detect.Finding {
	f := faults[0]
	errs := lists.Map(faults, func(f fault) tfdiags.Diagnostic { return f.err })
	finding := detect.Finding{
		Subject: f.subject(), Location: f.Location, Title: f.problem.title,
		Summary:  f.summary(f.problem.why),
		Evidence: detect.Listed(slices.Compact(lists.Map(errs, firstSentence)), strings.TrimSpace),
		Advice:   f.fill(f.problem.advice), Explains: detect.Explaining(errs...),
	}
	if f.problem.examine != nil && (f.problem.ignoresState || f.pass.StateErr == nil) {
		f.problem.examine(f, &finding)
	}
	return finding
}

// firstSentence leaves out the engine's advice, some of which does harm.
func firstSentence(d tfdiags.Diagnostic) string {
	d.Detail, _, _ = strings.Cut(d.Detail, "\n\n")
	return strings.TrimSuffix(nextSentence.Split(d.Text(), 2)[0], ".")
}

var nextSentence = regexp.MustCompile(`\. [A-Z]`)

// subject returns the address that the block is about. A line number would change with every edit above the block.
func (f fault) subject() string {
	endpoint := f.From
	if f.Type == imported {
		endpoint = f.To
	}
	if endpoint.String() == "" {
		return f.Module.Qualify(f.Type)
	}
	return f.Module.Qualify(endpoint.String())
}

func (f fault) summary(why string) string {
	return f.fill(fmt.Sprintf("%s makes the plan fail, because %s", describe(f.Statement), why))
}

func (f fault) fill(text string) string {
	return strings.NewReplacer("{from}", f.From.String(), "{to}", f.To.String()).Replace(text)
}

func describe(s tfconfig.Statement) string {
	text := "the " + s.Type + " block"
	from, to := s.From.String(), s.To.String()
	switch {
	case from != "" && to != "":
		return text + " from " + from + " to " + to
	case from+to != "":
		return text + " for " + from + to
	}
	return text
}
