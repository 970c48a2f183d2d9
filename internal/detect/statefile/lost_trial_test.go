package statefile

import (
	"fmt"
	"slices"
	"testing"

	"tfrepair/internal/terraform"
	"tfrepair/internal/words"
)

func TestANoteNeedsNoTrial(t *testing.T) {
	for removal, wantTrials := range map[string]int{"2@state-rm": 0, "2": 1} { // only a trial can explain the second
		s := &scene{versions: list(removal, "1 x.a=1"), plan: list("create x.a")}
		pass := s.pass(t)
		pass.Reported = always
		if wantOutcome(t, pass, "info default/history"); len(s.trials) != wantTrials {
			t.Errorf("after version %q there were %d trials, want %d", removal, len(s.trials), wantTrials)
		}
	}
}

func TestTheTrialOfALargeStatePlansOnlyTheLostEntries(t *testing.T) {
	kept, plan := "", list("create x.a", "create x.gone")
	for i := range terraform.MinObjectsForReuse {
		kept, plan = kept+fmt.Sprintf(" x.kept%d=%[1]d", i), append(plan, fmt.Sprint("no-op x.kept", i))
	}
	s := &scene{versions: list("2@state-rm"+kept, "1 x.a=a x.gone=b"+kept), plan: plan, gone: list("x.gone")}
	wantOutcome(t, s.pass(t), "error default v1 x.a")
	if len(s.trials) != 1 || !slices.Equal(words.Of(s.trials[0].Targets), list("x.a", "x.gone")) {
		t.Errorf("the trials are %v", s.trials)
	}
}
