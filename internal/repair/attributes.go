package repair

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/wildcard"
	"tfrepair/internal/words"
)

// HasChoiceByAttribute reports whether the user may choose a different fix for each attribute of the finding.
func (f Finding) HasChoiceByAttribute() bool { return f.ByAttribute != nil && f.Unresolved() }

// PickByAttribute returns a Choice that has one kind of fix for each of a finding's attributes.
func (p Policy) PickByAttribute(f *Finding, kinds []fix.Kind) Choice {
	return Choice{Finding: f.ID(), Attributes: kinds, Limit: p.Allow}
}

// chooseAttributes is Choose for a finding that has attributes which --attribute does not select.
func (p Policy) chooseAttributes(f *Finding) (choice Choice, ok bool, why string) {
	switch {
	case !slices.ContainsFunc(f.Attributes, p.selects):
		why = "--attribute matches none of its attributes"
		if len(f.Attributes) > 0 {
			why += ": " + words.Few(attributeNames(f.Finding), detect.MaxListed)
		}
		return choice, false, why
	case !f.HasChoiceByAttribute():
		return choice, false, "its fix cannot be limited to some of its attributes"
	case p.Allow < fix.Review:
		return choice, false, notAllowed(f, fix.Review)
	}
	kinds := make([]fix.Kind, len(f.Attributes))
	for i, attribute := range f.Attributes {
		if p.selects(attribute) {
			kinds[i] = p.Use
		}
	}
	return p.PickByAttribute(f, kinds), true, ""
}

// leavesOut reports whether --attribute is set and does not select the whole finding.
func (p Policy) leavesOut(f *Finding) bool {
	return len(p.Attributes) > 0 &&
		(len(f.Attributes) == 0 || len(lists.Where(f.Attributes, p.selects)) < len(f.Attributes))
}

var bracketed = regexp.MustCompile(`\["?([^"\]]*)"?\]`)

// selects reports whether a pattern matches an attribute, or a block or map that contains it. A pattern may use
// the report's syntax, spec.0.replicas, or Terraform's, spec[0].replicas.
func (p Policy) selects(attribute detect.Attribute) bool {
	return slices.ContainsFunc(p.Attributes, func(pattern string) bool {
		dotted := bracketed.ReplaceAllString(pattern, ".$1")
		return pattern == attribute.Name || wildcard.Match(dotted, attribute.Name) ||
			wildcard.Match(dotted+".*", attribute.Name)
	})
}

func attributeNames(f detect.Finding) []string {
	return lists.Map(f.Attributes, func(a detect.Attribute) string { return a.Name })
}

// composedOffer makes the offer for a choice by attribute. An error means that the fix must be refused.
func (s *Session) composedOffer(ctx context.Context, f *Finding, kinds []fix.Kind) (*Offer, error) {
	if f.ByAttribute == nil {
		return &Offer{}, errors.New("this finding has no separate fix for each attribute")
	}
	composed, err := f.ByAttribute(ctx, kinds)
	offer := offerOf(composed, f.origin, s.pass.Snapshot, &s.masker)
	return &offer, s.masker.MaskError(err)
}

// leftAlone reports whether the finding now has only the attributes for which the user chose no fix.
func (c choice) leftAlone(now *Finding) bool {
	if !slices.Contains(c.kinds, "") {
		return false
	}
	remaining := attributeNames(now.Finding)
	for i, kind := range c.kinds {
		if kind != "" && slices.Contains(remaining, c.finding.Attributes[i].Name) {
			return false
		}
	}
	return true
}
