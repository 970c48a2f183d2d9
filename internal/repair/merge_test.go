package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
)

// These IDs must not change, because scripts and ignore blocks name them.
func TestRuleIDs(t *testing.T) {
	want := strings.Fields(`
		vault-mount-orphaned vault-mount-conflict vault-mount-at-risk vault-mount-moved vault-mount-missing
		vault-mount-unmanaged vault-object-overwrite vault-alias-dangling vault-unavailable kvs-etag-stale
		kvs-write-conflict kvs-access-denied kvs-store-orphaned kvs-store-missing kvs-key-overwrite
		kvs-key-conflict kvs-key-invalid token-expired token-pending token-expiring login-invalid drift
		release-stuck deletion-blocked vault-csr-empty
		resource-renamed resource-tainted resource-unreadable resource-orphaned state-locked state-unsaved
		value-unknown
		provider-changed
		diff-perpetual
		resource-at-risk resource-replaced resource-shared environment-mismatch
		dependency-cycle move-invalid reference-missing
		state-corrupt state-lost not-initialized apply-failed plan-failed unchecked`)
	if got := slices.Sorted(slices.Values(RuleIDs())); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the rules are %v", got)
	}
	for _, rule := range Rules() {
		if rule.Title == "" || rule.Doc == "" || rule.Severity == 0 {
			t.Errorf("%s lacks a title, a text or a severity", rule.ID)
		}
	}
}

func named(name string) addrs.Address { return addrs.Address{Type: "t", Name: name} }

// failingPass has a plan that fails with "ADDRESS SUMMARY" for each error.
func failingPass(t *testing.T, errs ...string) *detect.Pass {
	t.Helper()
	var stream strings.Builder
	for _, text := range errs {
		address, summary, _ := strings.Cut(text, " ")
		fmt.Fprintf(&stream, `{"type": "diagnostic", "diagnostic": {"severity": "error", "address": %q, "summary": %q}}`+"\n", address, summary)
	}
	snapshot, err := runner.Replay(runner.Options{Dir: t.TempDir()}, terraform.Engine{},
		runner.Recording{Stream: []byte(stream.String())})
	if err != nil {
		t.Fatal(err)
	}
	return detecttest.Pass(snapshot, detect.Options{})
}

func finds(id string, err error, findings ...detect.Finding) detect.Rule {
	return detect.Rule{
		ID: id, Family: detect.FamilyResource, Severity: detect.Warning,
		Run: func(context.Context, *detect.Pass) ([]detect.Finding, error) { return findings, err },
	}
}

func diagnose(t *testing.T, pass *detect.Pass, rules ...detect.Rule) []originated {
	t.Helper()
	found := make([][]originated, len(rules))
	if err := runStage(t.Context(), pass, rules, detect.Planned, found); err != nil {
		t.Fatal(err)
	}
	merged := merge(pass, found, hideNone)
	return append(merged, unexplainedErrors(pass, merged, nil)...)
}

func TestOneCauseGivesOneFinding(t *testing.T) {
	pass := failingPass(t, "t.victim 401", "t.x boom", "t.y boom", ` Invalid value for "x": 7`)
	unchecked := detect.NotChecked("server", "it", errors.New("denied"))
	var got []string
	for _, f := range diagnose(t, pass,
		finds("specific", nil, detect.Finding{Address: named("token"), Covers: []addrs.Address{named("covered")},
			Explains: detect.ExplainingAt(named("victim"))}, unchecked),
		finds("general", nil, detect.Finding{Address: named("covered")},
			detect.Finding{Address: named("victim"), Explains: detect.ExplainingAt(named("victim"))},
			detect.Finding{Address: named("twice")}, detect.Finding{Address: named("twice")}, unchecked),
		finds("broken", errors.New("no answer")),
	) {
		got = append(got, f.Severity.String()+" "+f.ID())
	}
	want := []string{
		"error specific:t.token", "warning unchecked:server", "warning general:t.twice",
		"warning general:t.twice#2", "warning unchecked:broken",
		"error plan-failed:invalid-value-for", "error plan-failed:t.x",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTheCauseOfAFailedPlanCannotBeHidden(t *testing.T) {
	pass := failingPass(t, "t.x boom")
	found := diagnose(t, pass,
		finds("drift", nil, detect.Finding{Address: named("a")}, detect.Finding{Address: named("b")}))
	for _, tc := range []struct {
		opts Options
		want string
	}{
		{Options{Only: []string{"t.a"}}, "plan-failed:t.x open false, drift:t.a open true"},
		{
			Options{Only: []string{"dri*"}, Ignore: []string{"drift:t.b"}},
			"plan-failed:t.x open false, drift:t.a open true, drift:t.b ignored false",
		},
		{
			Options{Ignore: []string{"*"}},
			"plan-failed:t.x open false, drift:t.a ignored false, drift:t.b ignored false",
		},
	} {
		tc.opts.Detect = pass.Options
		var got []string
		for _, f := range shown((&Session{opts: tc.opts}).presentAll(pass, found), pass) {
			got = append(got, fmt.Sprint(f.ID(), " ", f.Status, " ", !f.Excluded))
		}
		if strings.Join(got, ", ") != tc.want {
			t.Errorf("only %q, ignore %q: got %q", tc.opts.Only, tc.opts.Ignore, got)
		}
	}
}

func TestFixedMeansThatANewDiagnosisLookedAndFoundNothing(t *testing.T) {
	mine := detect.Finding{Address: named("a")}
	for want, after := range map[string]detect.Rule{
		"fixed: ": finds("r", nil),
		"failed: its fix ran, but a new diagnosis still finds the problem": finds("r",
			nil, mine),
		"failed: its fix ran, but the new diagnosis cannot confirm it: could not check for sibling": finds("sibling",
			errors.New("403")),
	} {
		pass := failingPass(t)
		s := &Session{opts: Options{Detect: pass.Options}, pass: pass}
		before := s.presentAll(pass, diagnose(t, pass, finds("r", nil, mine)))
		s.findings = s.presentAll(pass, diagnose(t, pass, after))
		o := &outcome{finding: before[0], status: StatusOpen}
		s.confirm([]*outcome{o}, before)
		if got := fmt.Sprintf("%s: %s", o.status, o.reason); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARecheckObjectsToAnyChange(t *testing.T) {
	chosen := fix.Fix{Kind: fix.KindUntaint, Basis: "accessor", Steps: []fix.Step{fix.Untaint{Address: named("a")}}}
	for name, change := range map[string]func(*fix.Fix){
		"nothing":   func(*fix.Fix) {},
		"the basis": func(f *fix.Fix) { f.Basis = "another" },
		"the risk":  func(f *fix.Fix) { f.Risk = fix.Review },
		"a step":    func(f *fix.Fix) { f.Steps = []fix.Step{fix.Untaint{Address: named("b")}} },
	} {
		now := chosen
		change(&now)
		rule := finds("r", nil, detect.Finding{Address: named("a"), Fixes: []fix.Fix{now}})
		if err := runAgain(t.Context(), failingPass(t), &rule).objection(t.Context(), "r:t.a",
			choice{offer: &Offer{fix: chosen}}); (err == nil) != (name == "nothing") {
			t.Errorf("with %s changed: %v", name, err)
		}
	}
}

func TestOnlyARulesOwnFamilyOrOneThatSaysSoCastsDoubtOnItsFix(t *testing.T) {
	inFamily := func(family detect.Family, rule detect.Rule, obscures ...detect.Family) detect.Rule {
		rule.Family, rule.Obscures = family, obscures
		return rule
	}
	finding := func(severity detect.Severity) detect.Rule {
		return finds("login", nil, detect.Finding{Subject: "vault", Severity: severity})
	}
	gapAt := func(name string, checksEach bool) detect.Rule {
		f := detect.NotChecked(name, "whether it exists", errors.New("403"))
		f.Address = named(name)
		rule := finds("resource-mine", nil, f)
		rule.ChecksEachResource = checksEach
		return rule
	}
	for name, test := range map[string]struct {
		after detect.Rule
		want  Status
	}{
		"a gap at another resource":                   {gapAt("b", false), StatusFailed},
		"a gap of a separate check of another object": {gapAt("b", true), StatusFixed},
		"a gap of the separate check of this object":  {gapAt("a", true), StatusFailed},
		"a like name in another family": {
			inFamily(detect.FamilyAdopt, finds("resource-other", errors.New("403"))), StatusFixed,
		},
		"an error that obscures it": {inFamily(detect.FamilyCredential,
			finding(detect.Error), detect.FamilyResource), StatusFailed},
		"a warning of that rule": {inFamily(detect.FamilyCredential,
			finding(detect.Warning), detect.FamilyResource), StatusFixed},
	} {
		pass := failingPass(t)
		s := &Session{opts: Options{Detect: pass.Options}, pass: pass}
		before := s.presentAll(pass,
			diagnose(t, pass, finds("resource-mine", nil, detect.Finding{Address: named("a")})))
		s.findings = s.presentAll(pass, diagnose(t, pass, test.after))
		o := &outcome{finding: before[0], status: StatusOpen}
		s.confirm([]*outcome{o}, before)
		if o.status != test.want {
			t.Errorf("after %s the fix is %s: %s", name, o.status, o.reason)
		}
	}
}

func TestWhatBlocksTheRepairsComesFirstAndIsNamedByTheRest(t *testing.T) {
	lock := detect.Rule{ID: "z-lock", BlocksRepairs: true}
	finding := func(rule *detect.Rule) Finding {
		found := detect.Finding{Rule: rule.ID, Subject: "x", Severity: detect.Error}
		return Finding{Finding: found, Status: StatusOpen, Offers: []Offer{{}}, origin: rule}
	}
	s := &Session{member: &member{project: &Project{rules: []detect.Rule{lock}}}}
	s.findings = []Finding{finding(&detect.Rule{ID: "a-orphan"}), finding(&lock)}
	shown := slices.Clone(s.findings)
	s.markBlocked(shown)
	sortFindings(shown)
	if shown[0].Rule != lock.ID || shown[0].Reason != "" || !strings.Contains(shown[1].Reason, "z-lock:x") {
		t.Errorf("the findings are %+v", shown)
	}
}

func TestALossInThePastSilencesOnlyWhatRestsOnIt(t *testing.T) {
	lost := []addrs.Address{named("lost")}
	past := finds("past", nil, detect.Finding{Subject: "state", Covers: lost})
	past.Stage = detect.Retrospective
	rules := []detect.Rule{
		finds("sibling", nil, detect.Finding{Subject: "a", AssumesNew: lost, Covers: lost},
			detect.Finding{Subject: "b", AssumesNew: []addrs.Address{named("new")}}),
		past, finds("orphan", nil, detect.Finding{Address: lost[0]}),
	}
	pass, found := failingPass(t), make([][]originated, len(rules))
	for _, stage := range []detect.Stage{detect.Planned, detect.Retrospective} {
		if err := runStage(t.Context(), pass, rules, stage, found); err != nil {
			t.Fatal(err)
		}
	}
	got := lists.Map(merge(pass, found, hideNone), originated.ID)
	if want := []string{"sibling:b", "past:state", "orphan:t.lost"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
