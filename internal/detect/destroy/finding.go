package destroy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

func (g group) finding(ctx context.Context) detect.Finding {
	head := g.members[0]
	f := detect.Finding{
		Severity: g.severity(), Address: head.Address, Summary: g.summary(), Explains: g.explains,
		Cause: head.Origins[0].Chain, Group: head.Group(), Attributes: head.attributes(),
	}
	switch {
	case head.refused:
		f.Title = "Destroy prevented"
	case head.Action == tfplan.Delete && f.Severity == detect.Info:
		f.Title = "Deleted"
	}
	f.Evidence = slices.Concat(head.reasons(), head.lossEvidence(), g.nearMatch(),
		detect.Listed(g.members[1:], func(m member) string {
			effect := "for the same reason, the plan " + m.plannedEffect()
			return strings.Join(append([]string{effect}, m.lossEvidence()...), "; ")
		}))
	var advice []string
	f.Fixes, advice = g.fixesAndAdvice(ctx)
	f.Advice = strings.Join(append(advice, g.goAhead(f)...), "\n")
	return f
}

func (g group) summary() string {
	head := g.members[0]
	summary := "the plan " + head.plannedEffect()
	if head.refused {
		summary = fmt.Sprintf("prevent_destroy stops the plan, which would %s %s", head.Action, head.Address)
	}
	if len(head.Forcing) > 0 {
		summary += ", because " + head.changeOf(0)
	}
	if more := len(g.members) - 1; more > 0 {
		summary += fmt.Sprintf("; the same cause destroys %d more", more)
	}
	return summary
}

// plannedEffect completes a sentence that starts with "the plan".
func (m member) plannedEffect() string {
	text := fmt.Sprintf("%ss %s", m.Action, m.Address)
	if m.loss.Holds != "" {
		text += ", which loses its " + m.loss.Holds
	}
	return text
}

// ownLink returns the last link of an origin's chain, which is the member's attribute.
func (m member) ownLink(origin int) detect.Link {
	chain := m.Origins[origin].Chain
	return chain[len(chain)-1]
}

func (m member) changeOf(origin int) string {
	link := m.ownLink(origin)
	switch {
	case m.After().Get(m.Forcing[origin]...).IsUnknown():
		return link.Attribute + " is known only after apply"
	case link.From == link.To:
		return link.Attribute + " changes"
	}
	return fmt.Sprintf("%s changes from %s to %s", link.Attribute, link.From, link.To)
}

// attributes returns the names that an ignore block must list, so that a different cause is still reported.
func (m member) attributes() []detect.Attribute {
	var attributes []detect.Attribute
	for i := range m.Forcing {
		link := m.ownLink(i)
		attributes = append(attributes, detect.Attribute{Name: link.Attribute, State: link.From, Config: link.To})
	}
	if len(attributes) > 0 {
		return attributes
	}
	origin := m.Origins[0]
	for _, link := range slices.Backward(origin.Chain) {
		if link.Attribute != "" {
			return []detect.Attribute{{Name: link.Attribute}}
		}
	}
	switch origin.Kind {
	case detect.OriginRequest:
		return []detect.Attribute{{Name: origin.Key}}
	case detect.OriginRemoved:
		return []detect.Attribute{{Name: "(removed)"}}
	case detect.OriginTaint:
		return []detect.Attribute{{Name: "(tainted)"}}
	default:
		return []detect.Attribute{{Name: "(no reason)"}}
	}
}

func (m member) reasons() []string {
	reasons := []string{m.Origins[0].Says}
	if m.Reason == "replace_by_triggers" && m.Origins[0].Kind != detect.OriginUnknown {
		reasons = []string{"its replace_triggered_by was triggered", m.Origins[0].Says}
	}
	for i := 1; i < len(m.Origins); i++ {
		reasons = append(reasons, fmt.Sprintf("it is also replaced because %s: %s", m.changeOf(i), m.Origins[i].Says))
	}
	return reasons
}

func (m member) lossEvidence() []string {
	var evidence []string
	if m.loss.Sign != "" {
		evidence = append(evidence, "it is assumed to hold data because "+m.loss.Sign)
	}
	if m.loss.Protection != "" {
		evidence = append(evidence, "expect the delete to fail: "+m.loss.Protection)
	}
	if m.loss.Mitigation != "" {
		evidence = append(evidence, "the loss is limited: "+m.loss.Mitigation)
	}
	return evidence
}

// maxDiffering is the most arguments in which a create may differ from a delete and still be shown as a near match.
const maxDiffering = 2

// nearMatch names the planned create that is most similar to a deleted object. The user may have meant a rename.
func (g group) nearMatch() []string {
	head := g.members[0]
	var nearest *tfplan.Change
	var differing []string
	for _, change := range g.pass.Plan.Changes {
		if head.Action != tfplan.Delete || change.Action != tfplan.Create || change.Address.Type != head.Address.Type {
			continue
		}
		found, agreeing := differences(head.Before(), change.After())
		if agreeing > 0 && len(found) > 0 && len(found) <= maxDiffering &&
			(nearest == nil || len(found) < len(differing)) {
			nearest, differing = change, found
		}
	}
	if nearest == nil {
		return nil
	}
	return []string{fmt.Sprintf("the plan creates %s, which differs only in %s", nearest.Address, words.And(differing))}
}

func differences(stored, planned attr.Value) (differing []string, agreeing int) {
	for _, name := range planned.Keys() {
		switch was, now := stored.Get(name), planned.Get(name); {
		case detect.Satisfies(was, now):
			if !now.HasUnknown() && !now.IsNull() {
				agreeing++
			}
		case was.IsSensitive() || now.IsSensitive() || was.Len()+now.Len() > 0:
			differing = append(differing, name)
		default:
			differing = append(differing, fmt.Sprintf("%s (%s, not %s)", name, now, was))
		}
	}
	return differing, agreeing
}

// goAhead returns advice with the ignore block that accepts only this cause at only this address.
func (g group) goAhead(f detect.Finding) []string {
	if g.members[0].refused {
		return []string{
			"prevent_destroy has protected the object. If you really want to destroy it, save its data first.",
		}
	}
	if f.Severity == detect.Info {
		return nil
	}
	block, err := hcledit.Ignore{
		Rule: atRiskID, Address: f.Address.String(), Reason: "say here why the object may be destroyed",
		Attributes: lists.Map(f.Attributes, func(a detect.Attribute) string { return a.Name }),
	}.Text()
	if err != nil {
		return nil
	}
	return []string{"To go ahead, save the data first, and add this to " + config.Name + " until the apply is done:",
		strings.TrimSpace(block)}
}
