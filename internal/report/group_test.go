package report

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfplan"
)

const commandForAll = "tfrepair --fix --allow review --only 'resource-renamed:a.old*'"

// refactored has renames with one cause, of which the first seven are errors.
func refactored(n int) Report {
	root, group := rootWith(), Group{Fixes: []Fix{{
		Kind: fix.KindEdit, Risk: fix.Review, Title: "Add a moved block", Command: commandForAll,
		Scope: fmt.Sprint("for all ", n),
	}}}
	for i := range n {
		address := fmt.Sprintf("a.old%03d", i)
		f := Finding{
			ID: "resource-renamed:" + address, Rule: "resource-renamed", Severity: detect.Warning, Status: Open,
			Address: address, Summary: fmt.Sprintf("%s is now a.new%03d", address, i), Group: "a.old",
			Evidence: []string{"they agree in name"}, Fixes: []Fix{{Title: "Add a moved block", Command: "its own"}},
		}
		if i < 7 {
			f.Severity = detect.Error
		}
		root.Findings, group.Members = append(root.Findings, f), append(group.Members, f.ID)
	}
	root.Groups = []Group{group}
	return Report{Roots: []Root{root}}
}

func verbose(t *testing.T, r Report, format Format) string {
	t.Helper()
	return output(t, func(w io.Writer) error { return r.Write(w, format, Options{Verbose: true}) })
}

func TestFindingsWithOneCauseAreOneEntry(t *testing.T) {
	for _, format := range []Format{Text, Markdown} {
		golden(t, "group."+string(format), rendered(t, refactored(500), format, Style{}))
	}
	for _, format := range []Format{Text, Markdown, GitHub, SARIF} {
		got := rendered(t, refactored(500), format, Style{})
		if strings.Count(got, commandForAll) != 1 || strings.Contains(got, "its own") ||
			!strings.Contains(got, "500 findings") || !strings.Contains(got, "a.old004") ||
			strings.Contains(got, "a.old005") {
			t.Errorf("%s: want a count, five members and one command in\n%s", format, got)
		}
		if each := verbose(t, refactored(50), format); strings.Count(each, "its own") != 50 ||
			strings.Contains(each, commandForAll) {
			t.Errorf("%s: want each finding under --verbose, got\n%s", format, each)
		}
	}
	if got := rendered(t, refactored(500), JSON, Style{}); strings.Count(got, `"group": "a.old"`) != 500 ||
		got != verbose(t, refactored(500), JSON) {
		t.Error("want each finding in the JSON, with --verbose or without")
	}
}

func TestAGroupHidesNoCautionOfALaterMember(t *testing.T) {
	r := refactored(50)
	findings := r.Roots[0].Findings
	for i := range findings[:48] {
		findings[i].Preview = &Preview{
			Fix:             Fix{Kind: fix.KindEdit, Risk: fix.Review, Steps: []string{fmt.Sprintf("step %d.", i)}},
			NextPlanChanges: []Change{{Subject: findings[i].Address, Action: "update"}},
		}
	}
	findings[40].Preview.Notes, findings[41].Preview.Irreversible = []string{"a late note"}, []string{"a late loss"}
	findings[42].Preview.NextPlanChanges[0].Action = "replace"
	findings[43].Preview.Risk = fix.Destructive
	findings[49].Reason = "a late refusal"
	got := rendered(t, r, Text, Style{})
	for _, want := range []string{
		"would (review), for all 47", "a late note", "a late loss", "a.old042: replace", "would (destructive)",
		"step 43.", "a.old049: a late refusal",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
	if lines := strings.Count(got, "\n"); lines > 60 {
		t.Errorf("the dry run has %d lines", lines)
	}
}

func TestManyRootsBeginWithThoseThatHaveSomethingToSay(t *testing.T) {
	var r Report
	for i := range 200 {
		r.Roots = append(r.Roots, Root{Dir: fmt.Sprint("quiet", i), Pending: &tfplan.Pending{}})
	}
	r.Roots[150] = rootWith(orphan())
	for format, line := range map[Format]int{Text: 0, GitHub: 0, Markdown: 4} {
		got := rendered(t, r, format, Style{})
		if first := strings.Split(got, "\n")[line]; !strings.Contains(first, "envs/prod") ||
			!strings.Contains(first, "1 error") || strings.Contains(got, "quiet99") ||
			!strings.Contains(got, "196 more") {
			t.Errorf("%s: want the one root first, and the quiet ones counted, in\n%s", format, got)
		}
		if !strings.Contains(verbose(t, r, format), "quiet99") {
			t.Errorf("%s: want every root under --verbose", format)
		}
	}
}

func TestWhatIsDestroyedComesBeforeAnyReassurance(t *testing.T) {
	root := rootWith()
	root.Pending, root.Destroyed = &tfplan.Pending{Destroy: 2}, []string{"a.one", "a.two"}
	for want, r := range map[string]Report{
		"The plan destroys a.one and a.two.": {Roots: []Root{root}},
		"2 roots: 4 to destroy":              {Roots: []Root{root, root}},
	} {
		if got := r.summaryLine(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to begin %q", got, want)
		}
	}
}

func TestCreatesThatWereNotLookedForTellOfAdopt(t *testing.T) {
	for _, creates := range []int{0, 3} {
		r := Report{Roots: []Root{rootWith()}, Adopt: "tfrepair check --adopt"}
		r.Roots[0].Unsought = creates
		for _, format := range []Format{Text, Markdown} {
			if got := rendered(t, r, format, Style{}); strings.Contains(got, r.Adopt) != (creates > 0) {
				t.Errorf("%s with %d creates:\n%s", format, creates, got)
			}
		}
	}
}

func TestAGroupGivesTheTitleAndTheAdviceOfALaterMember(t *testing.T) {
	for name, finish := range map[string]func(f *Finding, title string){
		"dry run": func(f *Finding, title string) { f.Preview = &Preview{Fix: Fix{Title: title}} },
		"repair":  func(f *Finding, title string) { f.Status, f.Applied = Fixed, &Applied{Title: title} },
	} {
		r := refactored(9)
		findings := r.Roots[0].Findings
		for i := range findings {
			finish(&findings[i], "Write it")
		}
		finish(&findings[8], "Ignore it")
		findings[7].Advice = "Late advice"
		for _, format := range []Format{Text, Markdown} {
			got := rendered(t, r, format, Style{})
			if !strings.Contains(got, "Write it") || !strings.Contains(got, "Ignore it") || !strings.Contains(got, "Late advice") {
				t.Errorf("%s as %s:\n%s", name, format, got)
			}
		}
	}
}

func TestAdviceThatEntriesShareIsGivenOnce(t *testing.T) {
	const advice = "Make sure that no other root manages it"
	r := refactored(6)
	r.Roots[0].Groups = nil
	for i := range r.Roots[0].Findings {
		r.Roots[0].Findings[i].Advice = advice
	}
	// An annotation or an alert is read alone.
	for format, want := range map[Format]int{Text: 1, Markdown: 1, GitHub: 6, SARIF: 6, JSON: 6} {
		got := rendered(t, r, format, Style{})
		if strings.Count(got, advice) != want || want == 1 && !strings.Contains(got, "a.old002 and 3 more") {
			t.Errorf("%s: want the advice %d times in\n%s", format, want, got)
		}
		if got := strings.Count(verbose(t, r, format), advice); got != 6 {
			t.Errorf("%s: --verbose gives the advice %d times", format, got)
		}
	}
}

func TestTheHistoryOfManyFixesIsShort(t *testing.T) {
	past := Repair{ID: "r1"}
	for _, f := range refactored(500).Roots[0].Findings {
		past.Fixes = append(past.Fixes, PastFix{Finding: f.ID, Kind: "edit", Title: "Add a moved block"})
	}
	past.Fixes[400].Error = "the disk is full"
	got := output(t, func(w io.Writer) error { return History{Repairs: []Repair{past}}.Write(w, Text, Style{}) })
	if strings.Count(got, "\n") > 12 || !strings.Contains(got, "494 more") || !strings.Contains(got, "a.old400") {
		t.Errorf("want a few of the fixes, a count and the one that failed, in\n%s", got)
	}
}
