package repair

import (
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/words"
)

// tellLiveValues lets the ignore blocks that accept a value see whether the object still has it.
func (s *Session) tellLiveValues(found [][]originated) {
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
		// A masked value could change and read the same.
		return value, err == nil && !strings.Contains(text, attr.String("x").AsSensitive().String())
	})
}

// markOutdated tells new drift from known drift.
func (s *Session) markOutdated(f *Finding, pass *detect.Pass) {
	if len(f.Attributes) == 0 {
		return
	}
	outdated := s.opts.Detect.Project.Outdated(f.Rule, ignoreKey(f.Finding), attributeNames(f.Finding), pass.Now)
	if len(outdated) > 0 {
		f.Evidence = append(slices.Clip(f.Evidence),
			"an ignore block accepts another value of "+words.Few(outdated, detect.MaxListed)+", so this change is new")
	}
}
