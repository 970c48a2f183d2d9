package repair

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
)

// offering returns an open finding with an offer for each "KIND RISK".
func offering(name string, offers ...string) Finding {
	f := Finding{Finding: detect.Finding{Rule: "r", Subject: "t." + name, Address: named(name)}, Status: StatusOpen}
	for _, offer := range offers {
		kind, riskName, _ := strings.Cut(offer, " ")
		risk := map[string]fix.Risk{"safe": fix.Safe, "review": fix.Review, "destructive": fix.Destructive}[riskName]
		f.Offers = append(f.Offers, Offer{Kind: fix.Kind(kind), Risk: risk})
	}
	return f
}

func TestWhatAnUnattendedRepairChooses(t *testing.T) {
	everything := Policy{Allow: fix.Destructive, Use: fix.KindCleanup}
	for name, test := range map[string]struct {
		policy Policy
		only   []string
		want   string
	}{
		"by default":                {Policy{}, nil, "a#0<=safe"},
		"with review":               {Policy{Allow: fix.Review}, nil, "a#0<=review b#0<=review"},
		"another kind":              {Policy{Use: fix.KindPark}, nil, "b#1<=safe"},
		"destructive and not named": {everything, nil, ""},
		"named by a wildcard":       {everything, []string{"*.a"}, ""},
		"named with another":        {everything, []string{"r"}, ""},
		"named but not allowed":     {Policy{Allow: fix.Review, Use: fix.KindCleanup}, []string{"t.a"}, ""},
		"named by its address":      {everything, []string{"t.a"}, "a#1<=destructive named t.a"},
		"one named beside a wildcard": {
			Policy{Allow: fix.Destructive}, []string{"r:t.c", "*"},
			"a#0<=review b#0<=review c#0<=destructive named t.c",
		},
	} {
		s := &Session{findings: []Finding{
			offering("a", "finish safe", "cleanup destructive"),
			offering("b", "import review", "park safe", "cleanup destructive"),
			offering("c", "forget destructive"), offering("advice"), offering("excluded", "finish safe"),
			offering("tried", "finish safe"),
		}, outcomes: map[string]*outcome{"r:t.tried": {}}}
		s.findings[4].Excluded = true
		choices, names := s.choose(test.policy, test.only)
		got := lists.Map(choices, func(c Choice) string {
			return fmt.Sprintf("%s#%d<=%s", strings.TrimPrefix(c.Finding, "r:t."), c.Offer, c.Limit)
		})
		if len(choices) > 0 && len(names) > 0 {
			got = append(append(got, "named"), names...)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		for _, f := range s.findings[:3] {
			if chosen := slices.ContainsFunc(choices,
				func(c Choice) bool { return c.Finding == f.ID() }); chosen == (f.Reason != "") {
				t.Errorf("%s: %s is chosen: %t, and has the reason %q", name, f.ID(), chosen, f.Reason)
			}
		}
	}
}

func TestNoRoundRunsADestructiveFixThatWasNotNamed(t *testing.T) {
	preview := &executor.Preview{Jobs: []*executor.Job{
		{Finding: "r:t.a", Risk: fix.Destructive}, {Finding: "r:t.b", Risk: fix.Review},
		{Finding: "r:t.c", Risk: fix.Destructive, Refusal: errors.New("refused")},
	}}
	for _, names := range [][]string{nil, {"t.b"}, {"t.c", ""}} {
		// The session has no root, so the test would panic if the round got past checkNamed.
		if err := new(Session).run(t.Context(), preview, names); !errors.Is(err, ErrNotNamed) {
			t.Errorf("with %q: %v", names, err)
		}
	}
	if err := checkNamed(preview, []string{"t.a"}); err != nil {
		t.Error(err)
	}
}

func TestAnApprovalFitsOneDigest(t *testing.T) {
	approved := Policy{Expect: "abc"}
	if approved.checkApproval("abc") != nil || (Policy{}).forRoot("def").checkApproval("other") != nil {
		t.Error("the approved repair, or one that needs no approval, is refused")
	}
	for _, err := range []error{
		approved.checkApproval(""), approved.checkApproval("def"), approved.forRoot("def").checkApproval("abc"),
	} {
		if !errors.Is(err, ErrNotApproved) {
			t.Errorf("got %v", err)
		}
	}
	if Selection.FitsSeveralRoots() != nil || !errors.Is(OneFix.FitsSeveralRoots(), ErrSeveralRoots) {
		t.Error("only a destructive policy needs one root")
	}
}

func TestAnotherRoundFollowsOnlyOneThatWorkedUndisturbed(t *testing.T) {
	worked, failed := &executor.Job{Ran: true}, &executor.Job{Ran: true, Err: errors.New("500")}
	clashed := &executor.Job{Ran: true, Err: executor.ErrStateChanged}
	for i, test := range []struct {
		jobs []*executor.Job
		want bool
	}{
		{[]*executor.Job{worked, failed}, true},
		{[]*executor.Job{failed, {Refusal: executor.ErrAddsDestroy}}, false},
		{[]*executor.Job{worked, clashed}, false},
	} {
		if got := mayContinue(&executor.Preview{Jobs: test.jobs}); got != test.want {
			t.Errorf("round %d: got %t", i, got)
		}
	}
}

func TestOnlyTheRestOfARecentSafeRepairOfTheSameObjectStaysSafe(t *testing.T) {
	now := time.Now()
	for name, test := range map[string]struct {
		change func(*journal.Entry, *Offer)
		want   fix.Risk
	}{
		"cut short": {func(*journal.Entry, *Offer) {}, fix.Safe},
		"long ago": {func(e *journal.Entry, _ *Offer) {
			e.Time = now.Add(-resumeWindow - time.Minute)
		}, fix.Review},
		"undone":        {func(e *journal.Entry, _ *Offer) { e.Status = journal.Undone }, fix.Review},
		"not safe then": {func(e *journal.Entry, _ *Offer) { e.Fixes[0].Risk = "review" }, fix.Review},
		"nothing written": {func(e *journal.Entry, _ *Offer) {
			e.Fixes[0].Steps[0].Status = journal.Failed
		}, fix.Review},
		"another object":    {func(_ *journal.Entry, o *Offer) { o.fix.Basis = "other" }, fix.Review},
		"a further command": {func(_ *journal.Entry, o *Offer) { o.Steps = append(o.Steps, "more") }, fix.Review},
		"destructive now":   {func(_ *journal.Entry, o *Offer) { o.Risk = fix.Destructive }, fix.Destructive},
	} {
		entry := &journal.Entry{Time: now, Status: journal.Interrupted, Fixes: []*journal.Fix{{
			Finding: "r:t.a", Risk: "safe", Basis: "accessor", Steps: []*journal.Step{
				{Commands: []string{"write"}, Status: journal.Done},
				{Commands: []string{"import"}, Status: journal.Pending},
			},
		}}}
		f := offering("a", "import review")
		f.Offers[0].Steps, f.Offers[0].fix.Basis = []string{"import"}, "accessor"
		test.change(entry, &f.Offers[0])
		new(Session).resume([]Finding{f}, []Repair{{Entry: entry}}, now)
		if got := f.Offers[0].Risk; got != test.want {
			t.Errorf("%s: the risk is %s", name, got)
		}
	}
}
