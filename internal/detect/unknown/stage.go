package unknown

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// A stage is one targeted apply, with the waits that it resolves.
type stage struct {
	*detect.Pass
	waits []wait
	needs []eval.Need
	// changes are all the changes that the apply would make: first the needed changes,
	// then the changes of their dependencies.
	changes []*tfplan.Change
}

func newStage(pass *detect.Pass, waits ...wait) stage {
	s := stage{Pass: pass, waits: waits}
	for _, w := range waits {
		s.needs = append(s.needs, w.needs...)
	}
	s.changes = changesFor(pass, s.needs)
	return s
}

func changesFor(pass *detect.Pass, needs []eval.Need) []*tfplan.Change {
	targets := resourcesOf(needs)
	changes := lists.Where(lists.Map(targets, pass.Plan.Change), func(c *tfplan.Change) bool { return c != nil })
	return append(changes, pass.AlsoApplied(pass.Plan, targets...)...)
}

// stagesOf joins the waits whose applies overlap, because a change can be made only once. A wait that has an
// obstacle is not joined with a wait that has none, so that it does not block that fix.
func stagesOf(pass *detect.Pass, waits []wait) []stage {
	type key struct {
		subject string
		blocked bool
	}
	keys := func(w wait) []key {
		s := newStage(pass, w)
		blocked := s.obstacle().advice != ""
		return lists.Map(s.changes, func(c *tfplan.Change) key { return key{c.Address.String(), blocked} })
	}
	return lists.Map(lists.Connected(waits, keys), func(group []wait) stage { return newStage(pass, group...) })
}

func (s stage) finding() detect.Finding {
	first, targets, in := s.waits[0], resourcesOf(s.needs), s.obstacle()
	f := detect.Finding{
		Severity: detect.Error, Location: first.location, Address: in.address,
		Chain: slices.Concat([]string{first.needs[0].Subject()}, first.needs[0].Via, []string{first.name}),
	}
	var errs tfdiags.Diagnostics
	var names, cautions, preventions []string
	for _, w := range s.waits {
		errs, names = append(errs, w.errors...), append(names, w.name)
		f.Evidence, f.Covers = append(f.Evidence, w.evidence...), append(f.Covers, w.unreliable...)
		cautions, preventions = append(cautions, w.caution), append(preventions, w.prevention)
	}
	f.Explains = s.explaining(errs)
	f.Evidence = append(f.Evidence, detect.Listed(s.changes, s.describe)...)
	f.Advice = lines(slices.Concat([]string{in.advice}, cautions, preventions))

	awaited := words.Few(words.Of(targets), 3) + " to be applied"
	if functions := s.functions(); len(functions) > 0 {
		// No apply resolves this wait, so the finding's ID comes from the expression that waits.
		awaited = words.And(functions) + ", which has no value until an apply"
		f.Subject = strings.ReplaceAll(strings.TrimPrefix(first.name, "the "), " ", "-")
	} else if f.Address.IsZero() {
		// The next stage waits for other resources, and so gets another ID.
		f.Address = targets[0]
	}
	verb, consequence := "waits", "no plan can run"
	if len(names) > 1 {
		verb = "wait"
	}
	if len(errs) == 0 {
		f.Severity, consequence = detect.Warning, "the plan would create again the objects that it cannot read"
	}
	f.Summary = fmt.Sprintf("%s %s for %s, so %s", words.Few(names, 3), verb, awaited, consequence)
	if in.advice == "" {
		f.Fixes = []fix.Fix{s.apply(targets, lines(preventions))}
	}
	return f
}

// explaining matches the errors, and the errors in a log that have the same address and text.
func (s stage) explaining(errs tfdiags.Diagnostics) func(tfdiags.Diagnostic) bool {
	return detect.Explaining(slices.Concat(errs, s.LoggedErrors().Where(func(logged tfdiags.Diagnostic) bool {
		return slices.ContainsFunc(errs, func(d tfdiags.Diagnostic) bool {
			return d.Address == logged.Address && d.Text() == logged.Text()
		})
	}))...)
}

func (s stage) describe(change *tfplan.Change) string {
	text := detect.PlannedFor(change)
	if !slices.ContainsFunc(s.needs, func(need eval.Need) bool { return need.From == change.Address }) {
		text += "; a targeted apply would do that too"
	}
	if change.Action.Destroys() && s.HoldsData(change) {
		text += "; the object holds data"
	}
	return text
}

func (s stage) apply(targets []addrs.Address, prevention string) fix.Fix {
	intents := lists.Map(lists.Map(targets, s.Plan.Change), detect.AsPlanned)
	return fix.Fix{
		Kind: fix.KindApply, Risk: fix.Review, Title: "Apply " + words.Few(words.Of(targets), 3) + " first",
		Steps:      []fix.Step{fix.Apply{Intents: intents, Upstream: true, ReplacesNothing: true}},
		Afterwards: "Any other change is still pending. Plan and apply as usual.\n" + prevention,
	}
}

// lines joins the texts that are not empty, each once.
func lines(texts []string) string {
	return strings.Join(slices.DeleteFunc(lists.Distinct(texts), func(text string) bool { return text == "" }), "\n")
}
