package repair

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

func grouped(rule, subject, cause string, offers ...Offer) Finding {
	return Finding{
		Finding: detect.Finding{Rule: rule, Subject: subject, Group: cause}, Status: StatusOpen, Offers: offers,
	}
}

var (
	editOffer   = Offer{Kind: fix.KindEdit, Risk: fix.Review}
	moveOffer   = Offer{Kind: fix.KindMove, Risk: fix.Review}
	forgetOffer = Offer{Kind: fix.KindForget, Risk: fix.Destructive}
)

func TestAGroupIsOneCauseAndOneKindOfTrouble(t *testing.T) {
	d := Diagnosis{Findings: []Finding{
		grouped("renamed", "a", "m"), grouped("at-risk", "b", "m"), grouped("renamed", "c", "m"),
		grouped("renamed", "d", "other"), grouped("renamed", "e", ""), grouped("renamed", "f", ""),
		grouped("renamed", "g", "m"), grouped("renamed", "h", "m"), grouped("renamed", "i", "m"),
	}}
	d.Findings[6].Status, d.Findings[7].Title, d.Findings[8].Excluded = StatusFailed, "Possibly renamed", true
	got := lists.Map(d.Groups(), func(g Group) string {
		return strings.Join(lists.Map(g, func(f *Finding) string { return f.Subject }), "")
	})
	if want := strings.Fields("ac b d e f g h i"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGroupsOffers(t *testing.T) {
	manual, onRequest := editOffer, editOffer
	manual.Manual, onRequest.OnRequest = true, true
	for want, offers := range map[string][][]Offer{
		"review 2; review 2 --use move":           {{editOffer, moveOffer}, {editOffer, moveOffer}},
		"review 1":                                {{editOffer, editOffer}, nil},
		"review 2; review 1; review 2 --use move": {{editOffer, moveOffer}, {moveOffer}},
		"review 2 --use edit":                     {{onRequest}, {onRequest}},
		"review 1; review 1 by hand":              {{editOffer}, {manual}},
		"review 1; destructive 2 --use forget":    {{editOffer, forgetOffer}, {forgetOffer}},
		"review 1; destructive 1":                 {{{Kind: fix.KindForget, Risk: fix.Review}}, {forgetOffer}},
	} {
		g := Group{new(grouped("r", "a", "m", offers[0]...)), new(grouped("r", "b", "m", offers[1]...))}
		got := lists.Map(g.Offers(), func(o GroupOffer) string {
			text := fmt.Sprint(o.Risk, " ", len(o.Takers))
			if o.Use != "" {
				text += " --use " + string(o.Use)
			}
			if o.Manual {
				text += " by hand"
			}
			return text
		})
		if strings.Join(got, "; ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func diagnosisOf(findings []Finding) *Diagnosis {
	return &Diagnosis{Findings: findings, allIDs: lists.Map(findings, Finding.ID)}
}

func TestAGroupsPatternsSelectItsMembersAndNothingElse(t *testing.T) {
	pass := failingPass(t)
	rapid.Check(t, func(rt *rapid.T) {
		subjects := rapid.SliceOfNDistinct(rapid.StringMatching(`t\.[abé]{1,3}(\["[xy]{0,2}"\])?`), 1, 30,
			rapid.ID[string]).Draw(rt, "subjects")
		members := rapid.IntRange(1, len(subjects)).Draw(rt, "members")
		all := lists.Map(subjects, func(s string) Finding { return grouped("r", s, "m", editOffer) })
		d := diagnosisOf(all)
		d.Findings = all[:members] // --only has hidden the rest
		patterns := d.Patterns(d.Groups()[0].Offers()[0], nil)
		for i, f := range all {
			if selected := new(Session).matchesAny(patterns, f.Finding, pass); selected != (i < members) {
				rt.Fatalf("%q select %s: %t", patterns, f.ID(), selected)
			}
		}
	})
}

func TestTheCommandForManyStaysShort(t *testing.T) {
	var findings []Finding
	for i := range 500 {
		findings = append(findings, grouped("r", fmt.Sprintf(`module.db["c%d"].role.r`, i), "m", editOffer),
			grouped("r", fmt.Sprintf(`module.db["c%d"].database.d`, i), "other", editOffer))
	}
	d := diagnosisOf(findings)
	if got, want := d.Patterns(d.Groups()[0].Offers()[0], nil),
		`r:module.db["c*"].role.r*`; !slices.Equal(got, []string{want}) {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestADestructiveCommandNamesEachFindingAndOnlyThoseInSight(t *testing.T) {
	var findings []Finding
	for i := range 20 {
		findings = append(findings, grouped("r", fmt.Sprintf("t.a[%d]", i), "m", forgetOffer))
	}
	d := diagnosisOf(findings)
	g := d.Groups()[0]
	only := d.Patterns(g.LimitToShown(g.Offers()[0]), nil)
	choices, _ := (&Session{findings: findings}).choose(Policy{Allow: fix.Destructive}, only)
	got := lists.Map(choices, func(c Choice) string { return c.Finding })
	if want := d.allIDs[:ShownMembers]; !slices.Equal(got, want) || !slices.Equal(only, want) {
		t.Errorf("--only %q takes %q, want %q", only, got, want)
	}
}

func TestACommandThatSpansRootsSelectsNothingInTheOthers(t *testing.T) {
	spanning := editOffer
	spanning.SpansRoots = true
	d := diagnosisOf(lists.Map(strings.Fields("t.a1 t.a2 t.b1"), func(s string) Finding { return grouped("r", s, "m", spanning) }))
	other := diagnosisOf([]Finding{grouped("r", "t.c", "", editOffer)})
	got := d.Patterns(d.Groups()[0].Offers()[0], []Result{{Diagnosis: d}, {Diagnosis: other}, {}})
	if want := []string{"r:t.a*", "r:t.b1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGroupsTitleGivesEachDifferentFix(t *testing.T) {
	for titles, want := range map[string]string{
		"Write Write":        "Write",
		"Write Ignore Write": "Write (2 findings); Ignore (1 finding)",
		"A B C D D":          "A (1 finding); B (1 finding); C (1 finding); and 2 other fixes",
	} {
		g := Group(lists.Map(strings.Fields(titles), func(title string) *Finding {
			return new(grouped("r", title, "m", Offer{Kind: fix.KindEdit, Title: title}))
		}))
		if got := g.Offers()[0].Title; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOrphansOfOneBlockAreAGroupUnlessTheyNeedALook(t *testing.T) {
	orphan := func(key string, live string, risk fix.Risk) detect.Finding {
		addr, err := addrs.ParseAddress(key)
		if err != nil {
			t.Fatal(err)
		}
		return detect.Finding{
			Address: addr, Attributes: []detect.Attribute{{Name: "size", Config: "1", Live: live}},
			Fixes: []fix.Fix{{Kind: fix.KindImport, Risk: risk}},
		}
	}
	rule, pass := detect.Rule{ID: "r", TakesOwnership: true}, failingPass(t)
	d := diagnosisOf(lists.Map([]detect.Finding{
		orphan("t.a[0]", "1", fix.Review), orphan("t.a[1]", "1", fix.Review), orphan("t.a[2]", "2", fix.Review),
		orphan("t.a[3]", "1", fix.Destructive), orphan("t.b[0]", "1", fix.Review),
	}, func(f detect.Finding) Finding { return Finding{Finding: complete(f, &rule, pass.Snapshot).Finding} }))
	if got := lists.Map(d.Groups(), func(g Group) int { return len(g) }); !slices.Equal(got, []int{2, 1, 1, 1}) {
		t.Errorf("the groups have %v members", got)
	}
}
