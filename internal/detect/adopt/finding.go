package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/words"
)

// importsFile is where the edit puts its blocks.
const importsFile = "imports.tf"

func (x *search) findings() []detect.Finding {
	b := x.classifier()
	findings := x.recoveryFindings()
	var absent []string
	stateLost, undecided := b.stateLoss()
	for _, s := range x.creates {
		v := b.classify(s)
		probable := stateLost || !b.missingParent(s).IsZero()
		_, clashed := s.logged.clash()
		_, held := s.logged.heldName(s.change.After().Get("name"))
		switch {
		case s.covered:
		case v.outcome == found:
			findings = append(findings, b.adoptable(s))
		case v.outcome == refused, v.outcome == similar:
			f := b.declined(s, v)
			if probable && b.mayHarm(s) {
				f.Severity = detect.Error
			}
			findings = append(findings, f)
		case held, s.awaitsDeletion: // another finding reports it
		case clashed:
			findings = append(findings, b.unconfirmed(s, v))
		case v.outcome == untried && stateLost && s.remakesSecret():
			findings = append(findings, b.secretReplaced(s.change, b.reachOf(s.addr)))
		case v.outcome == untried && probable && b.mayHarm(s):
			findings = append(findings, b.probablyExists(s, v, stateLost))
		case v.outcome == untried:
			findings = append(findings, b.unchecked(s, v))
		case s.occupant.IsAbsent(): // the cluster's answer is proof
		default:
			absent = append(absent, fmt.Sprintf("%s: %s; if it does exist, apply %s",
				s.addr, v.reason, s.consequence()))
		}
	}
	findings = append(findings, b.stateOnlySecrets(stateLost)...)
	findings = append(findings, b.lostNames(findings, stateLost, undecided)...)
	if len(absent) > 0 {
		// One finding, since most creates are simply new.
		findings = append(findings, detect.Finding{
			Rule: detect.Unchecked, Subject: "adopt-not-found", Severity: detect.Info,
			Title: "Nothing to adopt", Evidence: absent,
			Summary: fmt.Sprintf(
				"no existing object was found for %d of the planned creates, which does not prove that there is none",
				len(absent)),
		})
	}
	return findings
}

// describe starts the finding for an existing object. It includes the comparison if the create has a match.
func (s *plannedCreate) describe() detect.Finding {
	f := detect.Finding{
		Address: s.addr, Explains: s.logged.explains,
		Evidence: slices.Concat([]string{"the plan creates it"}, s.logged.evidence()),
		Sides:    detect.Sides{Config: "declared", State: "missing"},
	}
	if s.match == nil {
		f.Evidence = append(f.Evidence, s.equalMatches...)
	}
	if s.occupant.Exists {
		f.Evidence, f.Sides.Live = append(f.Evidence, s.occupant.Evidence), s.occupant.String()
	}
	if s.conflicting != "" {
		f.Evidence, f.Sides.Live = append(f.Evidence, "a data source finds the existing "+s.conflicting), s.conflicting
	}
	if s.match == nil {
		return f
	}
	c := s.compare()
	f.Sides.Live = s.match.name()
	f.Evidence = append(f.Evidence, s.match.evidence())
	if s.match.source == fromTemplate && s.entry.Verified == config.VerifiedDocs {
		f.Evidence = append(f.Evidence, "the form of the ID is taken from the provider's documentation")
	}
	for _, d := range c.differ {
		f.Evidence = append(f.Evidence, differs(d)...)
		f.Attributes = append(f.Attributes, detect.Attribute{
			Name: d.Path.String(), Config: d.After.String(), Live: d.Before.String(),
		})
	}
	if len(c.agree) > 0 {
		f.Evidence = append(f.Evidence, "agrees: "+strings.Join(c.agree, ", "))
	}
	for _, name := range c.agree {
		value := s.match.change.After().Get(name)
		if s.match.live().Get(name).IsSensitive() {
			value = value.AsSensitive()
		}
		f.Attributes = append(f.Attributes, detect.Attribute{Name: name, Config: value.String(), Live: value.String()})
	}
	if len(c.unread) > 0 {
		f.Evidence = append(f.Evidence,
			"cannot be compared, and the next apply writes the configured secret: "+paths(c.unread))
	}
	if len(c.defaults) > 0 {
		f.Evidence = append(f.Evidence, "not read by an import, so the next apply fills them in: "+paths(c.defaults))
	}
	return f
}

const adviseOtherOwner = "Before you import it, make sure that no other root module manages it."

// orphaned starts the finding for an object that may be imported.
func (s *plannedCreate) orphaned() detect.Finding {
	f := s.describe()
	f.Summary = fmt.Sprintf("%s exists but is missing from state, so apply %s", s.addr, s.consequence())
	f.Advice = adviseOtherOwner
	return f
}

func (b classifier) adoptable(s *plannedCreate) detect.Finding {
	f := s.orphaned()
	offer := fix.Fix{Risk: fix.Review, Basis: s.match.name()}
	for _, parent := range s.parents() {
		if p := b.at[parent]; p != nil && b.classify(p).outcome == found || b.recovered[parent] != nil {
			offer.Needs = append(offer.Needs, parent)
		}
	}
	if lost := s.lostSecrets(); len(lost) > 0 {
		offer.Afterwards = fmt.Sprintf(
			"The state has no %s for %s: the server returns that value only when it creates the object.",
			strings.Join(lost, " or "), s.addr)
		f.Evidence = append(f.Evidence,
			"returned only by a create, so empty after an import: "+strings.Join(lost, ", "))
	}
	f.Fixes = b.importFixes(s.match.Import, offer)
	return f
}

// importFixes completes an offer in two ways: as an import into the state, and as an import block.
func (x *search) importFixes(object terraform.Import, offer fix.Fix) []fix.Fix {
	state, edit := offer, offer
	state.Kind, state.Title = fix.KindImport, "Import it into state"
	state.Steps = []fix.Step{fix.Import{Objects: []terraform.Import{object}}}
	edit.Kind, edit.Title = fix.KindEdit, "Write an import block, for the next apply"
	edit.Steps = []fix.Step{fix.Edit{
		File: importsFile, Changes: []hcledit.Change{hcledit.Append{Blocks: []hcledit.Block{object.Block()}}},
		Protects: []addrs.Address{object.Address},
	}}
	edit.Afterwards = strings.TrimSpace(
		"Apply the import block, then remove it, because it applies to every workspace. " + offer.Afterwards)
	if !x.Engine.HasImportBlocks() {
		return []fix.Fix{state}
	}
	return []fix.Fix{state, edit}
}

// declined reports an existing object for which no import is offered.
func (b classifier) declined(s *plannedCreate, v searchResult) detect.Finding {
	f := s.describe()
	f.Title, f.Summary = "Exists, not adopted", fmt.Sprintf("%s exists but is not adopted: %s", s.addr, v.reason)
	if len(s.equalMatches) > 0 && s.match == nil {
		f.Title = "Several objects match"
		f.Summary = fmt.Sprintf("%s is not adopted: %s", s.addr, v.reason)
		f.Sides.Live = "several"
	}
	if v.outcome == similar {
		f.Title = "Similar object exists"
		f.Summary = fmt.Sprintf("an object like %s exists but is not adopted: %s", s.addr, v.reason)
		if _, clashed := s.logged.clash(); !clashed && (s.partial || !s.blocksCreate()) {
			f.Severity = detect.Warning
		}
	}
	subject := "A plain apply"
	if v.outcome == similar && s.partial {
		subject = "If the object exists, a plain apply"
	}
	f.Advice = strings.TrimSpace(fmt.Sprintf("%s %s. %s", subject, s.consequence(), v.advice))
	// With an objection, an import by hand would be just as harmful. A conclusion has its own advice.
	if s.occupant.Objection == "" && s.conclusion == nil {
		f.Advice += "\n" + b.byHand(s)
	}
	return f
}

// unconfirmed reports a name that the log says is taken, although no import confirms that.
func (b classifier) unconfirmed(s *plannedCreate, v searchResult) detect.Finding {
	f := detect.Finding{
		Address: s.addr, Title: "Name already taken", Explains: s.logged.explains,
		Summary: fmt.Sprintf(
			"the log says that %s exists, but tfrepair cannot check; apply will probably fail again", s.addr),
		Evidence: slices.Concat([]string{"the plan creates it"}, s.logged.evidence(), []string{v.reason.Error()}),
		Advice:   b.byHand(s),
	}
	if v.outcome == notFound {
		f.Severity = detect.Warning
		f.Summary = fmt.Sprintf("the log says that %s exists, but the provider does not find it; apply may fail again",
			s.addr)
		f.Advice = "If the object was deleted after that run, apply again. Otherwise another account has the name, " +
			"or the object is scheduled for deletion. Then restore the object, or use another name."
	}
	return f
}

func (b classifier) unchecked(s *plannedCreate, v searchResult) detect.Finding {
	consequence := s.consequence()
	if generated := b.generatedInputs(s); len(generated) > 0 && !b.mayFail(s) {
		consequence = "will create a second object, with a new value from " + generated[0].from.String()
	}
	what := fmt.Sprintf("whether %s exists; if it does, apply %s", s.addr, consequence)
	f := detect.NotChecked(s.addr.String(), what, v.reason)
	f.Address = s.addr
	f.Title = "Existence not checked"
	f.Evidence = append(s.logged.evidence(), f.Evidence...)
	f.Advice = b.byHand(s)
	if len(s.entry.Templates) == 0 && len(s.lookUps) == 0 && !s.hasNoImporter() {
		f.Advice += fmt.Sprintf(
			"\nIf the ID follows from the arguments, describe it in an import_id block in %s.", config.Name)
	}
	return f
}

func (b classifier) byHand(s *plannedCreate) string {
	if s.hasNoImporter() {
		return detect.AdviseWithoutImporter(s.addr.Type, s.entry.SecondCreate)
	}
	id := "ID"
	if s.match != nil {
		id = cmp.Or(s.match.ID, id)
	}
	if b.CannotApply() != nil && b.State.Object(s.addr) == nil { // the command would lack the run's credentials
		block, _ := terraform.Import{Address: s.addr, ID: id}.Block().Text() // the address is a valid one
		return "To adopt it by hand, add this block:\n" + strings.TrimSpace(block)
	}
	command := fix.Shell(b.Engine.Command(), "import", s.addr.String(), id)
	if b.State.Object(s.addr) != nil {
		command = fix.Shell(b.Engine.Command(), "state", "rm", s.addr.String()) + " && " + command
	}
	return "To adopt it by hand: " + command
}

// consequence says what an apply does if the object exists.
func (s *plannedCreate) consequence() string {
	switch {
	case s.blocksCreate():
		return "will fail"
	case s.entry.SecondCreate == config.CreateTakesOver:
		return "will take it over with no warning"
	case s.entry.SecondCreate == config.CreateOverwrites:
		return "will overwrite it"
	case s.entry.SecondCreate == config.CreateDuplicates:
		return "will make a duplicate"
	}
	return "may fail, take it over or make a duplicate"
}

// maxShown limits the length of two values in a line of evidence. Longer values are left out and never
// shortened, because the masking would not recognise half of a secret.
const maxShown = 240

// differs describes a difference. If the values are JSON documents, it describes each part that differs.
func differs(d attr.Difference) []string {
	parts := []attr.Difference{{Before: d.Before, After: d.After}}
	before, beforeErr := attr.Parse([]byte(d.Before.Text()))
	after, afterErr := attr.Parse([]byte(d.After.Text()))
	if beforeErr == nil && afterErr == nil && before.Len() > 0 && !d.Before.IsSensitive() && !d.After.IsSensitive() {
		parts = attr.Diff(before, after)
	}
	lines := make([]string, len(parts))
	for i, part := range parts {
		lines[i] = "differs: " + slices.Concat(d.Path, part.Path).String()
		if values := fmt.Sprintf(" is %s, and would become %s", part.Before, part.After); len(values) <= maxShown {
			lines[i] += values
		}
	}
	return lines
}

func list(paths []attr.Path) string { return strings.Join(words.Of(paths), ", ") }

func paths(differences []attr.Difference) string {
	return list(lists.Map(differences, func(d attr.Difference) attr.Path { return d.Path }))
}
