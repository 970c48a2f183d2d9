package repair

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// A failure is an error of the plan that no rule explains.
type failure struct {
	tfdiags.Diagnostic
	// inputs are the values that the failing expression depends on. Other errors have none.
	inputs []eval.Need
}

// planFailures groups the errors by cause, and returns one finding for each group.
func planFailures(pass *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
	slices.SortStableFunc(errs, func(a, b tfdiags.Diagnostic) int {
		return cmp.Or(a.Address.Compare(b.Address), cmp.Compare(a.Location.File, b.Location.File),
			cmp.Compare(a.Location.Line, b.Location.Line), cmp.Compare(a.Text(), b.Text()))
	})
	failures := lists.Map(errs, func(d tfdiags.Diagnostic) failure { return failure{d, pass.InputsOfError(d)} })
	groups := lists.Connected(failures, func(f failure) []causeKey { return f.causeKeys(pass) })
	return lists.Map(groups, planFailure)
}

// A causeKey is a value that two errors share only if they have one cause.
type causeKey struct {
	text, inputs string
	location     addrs.Location
	provider     addrs.ProviderConfig
}

// unreachable matches the part of a network error that is the same for every request.
var unreachable = regexp.MustCompile(`dial (tcp|unix)[^"]*?(connection refused|no such host|i/o timeout|unreachable|` +
	`no such file)|x509: [a-z ]+`)

func (f failure) causeKeys(pass *detect.Pass) []causeKey {
	keys := []causeKey{{text: f.Text()}}
	if len(f.inputs) > 0 {
		// The engine's message for a bad expression is the same for different causes, so compare the inputs
		// instead.
		inputs := lists.Map(f.inputs, func(need eval.Need) string { return need.Subject() + "." + need.Attribute })
		slices.Sort(inputs)
		keys = []causeKey{{inputs: strings.Join(slices.Compact(inputs), " ")}}
	}
	if !f.Location.IsZero() {
		keys = append(keys, causeKey{text: f.Summary, location: f.Location})
	}
	if network := unreachable.FindString(f.Text()); network != "" {
		keys = append(keys, causeKey{text: network, provider: pass.Blamed(f.Diagnostic)})
	}
	return keys
}

var nonWord = regexp.MustCompile(`[^a-z]+`)

func planFailure(group []failure) detect.Finding {
	first := group[0]
	headline, rest, _ := strings.Cut(strings.TrimSpace(first.Summary), "\n")
	finding := detect.Finding{
		Rule: detect.PlanFailed, Address: first.Address, Location: first.Location,
		Summary:  "the plan fails: " + strings.TrimSuffix(headline, "."),
		Evidence: paragraphs(rest + "\n\n" + first.Detail),
		Explains: detect.Explaining(lists.Map(group, func(f failure) tfdiags.Diagnostic { return f.Diagnostic })...),
	}
	if first.Address.IsZero() {
		finding.Subject = leadingWords(headline)
	}
	var values, inputs, same, others []string
	for i, f := range group {
		values = append(values, detect.ShownValues(f.Diagnostic, f.inputs)...)
		for _, input := range f.inputs {
			inputs = append(inputs, "the expression depends on "+input.String())
		}
		place := cmp.Or(f.Address.String(), f.Location.String(), "another place")
		switch {
		case i == 0:
		case f.Text() == first.Text():
			same = append(same, place)
		default:
			others = append(others, "a related error at "+place+": "+f.Text())
		}
	}
	for _, lines := range [][]string{values, inputs, others} {
		finding.Evidence = append(finding.Evidence, words.Lines(lists.Distinct(lines), maxListed)...)
	}
	if len(same) > 0 {
		finding.Evidence = append(finding.Evidence, "the same error at "+words.Few(lists.Distinct(same), maxListed))
	}
	return finding
}

// leadingWords makes an ID from the words of a headline that come before its first quoted value.
func leadingWords(headline string) string {
	unquoted := strings.FieldsFunc(headline+" .", isQuoting)[0]
	leading := strings.Fields(nonWord.ReplaceAllString(strings.ToLower(unquoted), " "))
	return strings.Join(leading[:min(5, len(leading))], "-")
}

func isQuoting(r rune) bool { return strings.ContainsRune("\"'`:=([", r) }

// paragraphs puts each paragraph of a text on one line.
func paragraphs(text string) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if line := strings.Join(strings.Fields(paragraph), " "); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
