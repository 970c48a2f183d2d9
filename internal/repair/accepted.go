package repair

import (
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/words"
)

// provideLiveValues gives the live values to the ignore blocks. A block that accepts one value of an attribute
// applies only while the object still has that value.
func (s *Session) provideLiveValues(found [][]originated) {
	type key struct{ rule, address, attribute string }
	rendered := map[key]string{}
	for _, ofRule := range found {
		for _, f := range ofRule {
			for _, attribute := range f.Attributes {
				rendered[key{f.Rule, ignoreKey(f.Finding), attribute.Name}] = attribute.Live
			}
		}
	}
	s.opts.Detect.Project = s.opts.Detect.Project.WithLive(func(rule, address, name string) (attr.Value, bool) {
		text := rendered[key{rule, address, name}]
		value, err := attr.Parse([]byte(text))
		// A masked value cannot be compared, because its text stays the same when the value changes.
		return value, err == nil && !strings.Contains(text, attr.String("x").AsSensitive().String())
	})
}

// markOutdated adds evidence to a finding if an ignore block accepts an earlier value of its attribute.
func (s *Session) markOutdated(f *Finding, pass *detect.Pass) {
	if len(f.Attributes) == 0 {
		return
	}
	outdated := s.opts.Detect.Project.Outdated(f.Rule, ignoreKey(f.Finding), attributeNames(f.Finding), pass.Now)
	if len(outdated) > 0 {
		names := words.Few(outdated, detect.MaxListed)
		f.Evidence = append(slices.Clip(f.Evidence),
			"an ignore block accepts a different value of "+names+", so this change is new")
	}
}
