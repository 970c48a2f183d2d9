package repair

import (
	"strings"
	"testing"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform/runlog"
)

// failable is a finding whose two fixes differ.
func failable() Finding {
	f := offering("a", "import safe", "park safe")
	for i := range f.Offers {
		f.Offers[i].fix.Kind = f.Offers[i].Kind
	}
	return f
}

func TestAFailedFixIsNotChosenAndPromotesNoOther(t *testing.T) {
	for _, blameless := range []bool{false, true} {
		scanned := failable()
		s := &Session{outcomes: map[string]*outcome{
			scanned.ID(): {status: StatusFailed, tried: scanned.Offers[0].fix, blameless: blameless},
		}}
		f := &s.withOutcomes([]Finding{scanned})[0]
		if _, chosen, _ := AllSafe.Choose(f); chosen != blameless || f.Offers[1].Failed || scanned.Offers[0].Failed {
			t.Errorf("blameless: %t, chosen: %t, offers: %+v", blameless, chosen, f.Offers)
		}
		if choice, chosen, _ := (Policy{Use: fix.KindImport}).Choose(f); !chosen || choice.Offer != 0 {
			t.Error("--use does not take the failed fix")
		}
	}
}

func TestALaterRunWithholdsWhatWouldFailAgain(t *testing.T) {
	for name, tt := range map[string]struct {
		change   func(pass *detect.Pass, f *Finding, repairs *[]Repair)
		withheld bool
	}{
		"nothing has changed": {func(*detect.Pass, *Finding, *[]Repair) {}, true},
		"a file has changed": {func(pass *detect.Pass, _ *Finding, _ *[]Repair) {
			detecttest.Write(t, pass.Dir, "main.tf", "# mended")
		}, false},
		"the object is another": {func(_ *detect.Pass, f *Finding, _ *[]Repair) {
			f.Offers[0].fix.Basis = "new"
		}, false},
		"it was long ago": {func(pass *detect.Pass, _ *Finding, _ *[]Repair) {
			pass.Now = pass.Now.Add(25 * time.Hour)
		}, false},
		"it has worked since": {func(pass *detect.Pass, f *Finding, repairs *[]Repair) {
			worked := &journal.Entry{Time: pass.Now, Fixes: []*journal.Fix{{Finding: f.ID(), Kind: "import"}}}
			*repairs = append([]Repair{{Entry: worked}}, *repairs...)
		}, false},
	} {
		pass, findings := failingPass(t), []Finding{failable()}
		futility := journal.Futility{Attempts: []string{circumstancesOf(pass.Snapshot).of(findings[0].Offers[0].fix)}}
		repairs := []Repair{{Entry: &journal.Entry{
			Time: pass.Now, Fixes: []*journal.Fix{{Finding: findings[0].ID(), Kind: "import", Futility: futility}},
		}}}
		tt.change(pass, &findings[0], &repairs)
		markFailedOffers(findings, repairs, pass)
		if f := findings[0]; f.Offers[0].Failed != tt.withheld || f.Offers[1].Failed ||
			(f.Reason != "") != tt.withheld {
			t.Errorf("%s: the offers are %+v, and the reason is %q", name, f.Offers, f.Reason)
		}
	}
}

func TestALoggedCauseJoinsTheFindingOfItsObject(t *testing.T) {
	pass := failingPass(t)
	var err error
	pass.Log, err = runlog.Read(strings.NewReader("Error: gone\n"))
	if err != nil {
		t.Fatal(err)
	}
	cause := func(name string) detect.Finding {
		return detect.Finding{
			Address: named(name), FromLog: true, Severity: detect.Error, Evidence: []string{"logged"},
			Explains: detect.ExplainingMentions("gone"),
		}
	}
	orphan := finds("orphan", nil, detect.Finding{Address: named("a")})
	orphan.TakesOwnership = true
	drift := detect.Finding{Address: named("b")}
	drift.Covers = append(drift.Covers, named("b"))

	var got []string
	for _, f := range diagnose(t, pass, orphan, finds("drift", nil, drift), finds("log", nil, cause("a"), cause("b"))) {
		got = append(got, f.Severity.String()+" "+f.ID()+" "+strings.Join(f.Evidence, ""))
	}
	if want := "error orphan:t.a logged, warning drift:t.b , error log:t.b logged"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
