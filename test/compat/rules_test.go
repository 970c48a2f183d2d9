package compat_test

import (
	"slices"
	"testing"

	"tfrepair/internal/lab"
)

func TestNoRuleOrKindOfFixIsGone(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t)
	kinds := map[string][]string{}
	for _, rule := range decode[[]struct {
		ID    string
		Kinds []string
	}](t, s.Run("rules", "--format", "json").WantExit(0).Stdout) {
		kinds[rule.ID] = rule.Kinds
	}
	for id, offered := range released(t, "rules.json", func() map[string][]string { return kinds }) {
		if _, exists := kinds[id]; !exists {
			t.Errorf("the rule %s is gone", id)
			continue
		}
		for _, kind := range offered {
			if !slices.Contains(kinds[id], kind) {
				t.Errorf("%s no longer offers %s", id, kind)
			}
		}
	}
}
