package repair

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
)

// reported lists the open findings of the rules under the session's selection,
// each with the number of its offers.
func reported(t *testing.T, s *Session, pass *detect.Pass, rules ...detect.Rule) string {
	t.Helper()
	found := make([][]originated, len(rules))
	if err := runStage(t.Context(), pass, rules, detect.Planned, found); err != nil {
		t.Fatal(err)
	}
	s.conclude(pass, found)
	var open []string
	for _, f := range shown(s.findings, pass) {
		if f.Status == StatusOpen {
			open = append(open, fmt.Sprint(f.ID(), " ", len(f.Offers)))
		}
	}
	return strings.Join(open, ", ")
}

func selecting(t *testing.T, opts Options, file string) *Session {
	t.Helper()
	var err error
	opts.Detect.Project, err = config.Parse(config.Name, []byte(file), []string{"renamed", "r"})
	if err != nil {
		t.Fatal(err)
	}
	return &Session{opts: opts}
}

func TestAHiddenFindingSilencesNoError(t *testing.T) {
	forget := []fix.Fix{{Kind: fix.KindForget, Steps: []fix.Step{fix.Forget{Addresses: []addrs.Address{named("a")}}}}}
	rules := []detect.Rule{
		finds("renamed", nil, detect.Finding{Address: named("a"), Covers: []addrs.Address{named("a")}}),
		finds("at-risk", nil, detect.Finding{Address: named("a"), Severity: detect.Error, Fixes: forget}),
		finds("mild", nil, detect.Finding{Address: named("a")}),
	}
	for _, tc := range []struct {
		opts       Options
		file, want string
	}{
		{want: "renamed:t.a 0"},
		{opts: Options{Only: []string{"at-risk", "mild"}}, want: "at-risk:t.a 0"},
		{opts: Options{Ignore: []string{"renamed"}}, want: "at-risk:t.a 0"},
		{file: "ignore {\nrule = \"renamed\"\nreason = \"later\"\n}", want: "at-risk:t.a 0"},
		{opts: Options{Ignore: []string{"t.a"}}, want: ""},
	} {
		if got := reported(t, selecting(t, tc.opts, tc.file), failingPass(t), rules...); got != tc.want {
			t.Errorf("only %q, ignore %q, file %q: got %q, want %q", tc.opts.Only,
				tc.opts.Ignore, tc.file, got, tc.want)
		}
	}
}

func TestAStarInAnObjectsKeyIsNoWildcard(t *testing.T) {
	const star, www = `t.dns["*.a.com"]`, `t.dns["www.a.com"]`
	holding := func(key string) *detect.Pass {
		return detecttest.PassOf(t, t.TempDir(), runner.Recording{State: []byte(`{"version":4,"resources":[` +
			`{"mode":"managed","type":"t","name":"dns","instances":[{"index_key":"` + key + `"}]}]}`)})
	}
	ofStar := detect.Finding{Address: detecttest.Address(t, star)}
	ofWWW := detect.Finding{Address: detecttest.Address(t, www)}
	both := finds("r", nil, ofStar, ofWWW)
	for _, tc := range []struct {
		opts       Options
		file, want string
	}{
		{opts: Options{Only: []string{star}}, want: "r:" + star + " 0"},
		{opts: Options{Only: []string{"r:" + star}}, want: "r:" + star + " 0"},
		{opts: Options{Ignore: []string{star}}, want: "r:" + www + " 0"},
		{file: fmt.Sprintf("ignore {\naddress = %q\nreason = \"later\"\n}", star), want: "r:" + www + " 0"},
		{opts: Options{Only: []string{`t.dns["*.com"]`}}, want: "r:" + star + " 0, r:" + www + " 0"},
	} {
		if got := reported(t, selecting(t, tc.opts, tc.file), holding("*.a.com"), both); got != tc.want {
			t.Errorf("only %q, ignore %q, file %q: got %q, want %q", tc.opts.Only,
				tc.opts.Ignore, tc.file, got, tc.want)
		}
	}

	s := selecting(t, Options{Only: []string{star}}, "")
	reported(t, s, holding("*.a.com"), both)
	if got := reported(t, s, holding("moved"), finds("r", nil, ofWWW)); got != "" {
		t.Errorf("once its object has gone, the pattern selects %s", got)
	}
}
