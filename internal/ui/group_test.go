package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/tfplan"
)

func renames(n int) []repair.Finding {
	findings := make([]repair.Finding, n)
	for i := range findings {
		from := fmt.Sprintf(`module.db["customer-%d"].postgresql_database.db`, i)
		findings[i] = finding(detect.Finding{
			Rule: "resource-renamed", Severity: detect.Warning, Address: address(from), Group: "module.db",
			Title: "Renamed", Summary: from + " is now " + strings.Replace(from, "db", "database", 1),
		},
			repair.Offer{
				Kind: fix.KindEdit, Risk: fix.Review, Title: "Add a moved block", Steps: []string{"# edit " + from},
			},
			repair.Offer{
				Kind: fix.KindMove, Risk: fix.Review, Title: "Move it in the state", Steps: []string{"mv " + from},
			},
			repair.Offer{
				Kind: fix.KindForget, Risk: fix.Destructive, Title: "Forget it", Steps: []string{"rm " + from},
			},
		)
	}
	return findings
}

// kinds counts the choices of the last preview by their kind and limit.
func (s *fakeSession) kinds() map[string]int {
	counts := map[string]int{}
	for _, choice := range s.asked() {
		counts[choice[1]+" "+choice[2]]++
	}
	return counts
}

func TestAGroupIsOneEntryUntilItIsOpened(t *testing.T) {
	d := diagnose(t, &fakeSession{findings: append(renames(9), sample()[2])})
	d.golden("group")
	d.press("o", "j")
	d.golden("group-open")
	d.press("o")
	d.want("1 of 2")
}

func TestChoosingInAGroup(t *testing.T) {
	for keys, want := range map[string]map[string]int{
		"enter":               {"edit review": 9},
		"tab enter":           {"move review": 9},
		"left enter":          {},
		"left space j enter":  {"finish destructive": 1},
		"space enter":         {"edit review": 9},
		"space k tab enter":   {"move review": 9},
		"space k space enter": {"finish destructive": 1},
		"o space space enter": {"edit review": 8},
		"o j enter":           {"edit destructive": 1},
		"A enter":             {"edit review": 10, "finish review": 1, "rotate review": 1, "refresh review": 1},
		"tab A enter": {
			"move review": 9, "edit review": 1, "finish review": 1, "rotate review": 1, "refresh review": 1,
		},
		"/ renamed enter A enter": {"edit review": 9},
	} {
		s := &fakeSession{findings: append(renames(9), sample()...)}
		diagnose(t, s).press(strings.Fields(keys)...)
		wantEqual(t, keys, want, s.kinds())
	}
}

func TestSelectAllLeavesOutWhatMustBeChosenAlone(t *testing.T) {
	s := &fakeSession{findings: sample()}
	s.findings[1].Offers[0].OnRequest, s.findings[2].Offers[0].Manual = true, true
	d := diagnose(t, s)
	d.press("left", "A")
	d.want("Left out 3 fixes")
	d.press("enter")
	wantEqual(t, "choices", [][3]string{{etagID, "refresh", "review"}}, s.asked())
}

func TestAFrameCostsTheSameWithALargeGroup(t *testing.T) {
	cost := func(n int) float64 {
		d := diagnose(t, &fakeSession{findings: renames(n)})
		d.press("o", "A")
		return testing.AllocsPerRun(10, func() { d.strike("j", "k") })
	}
	if few, lots := cost(50), cost(5000); lots > 1.2*few {
		t.Errorf("two keys make %.0f allocations with 5,000 findings, and %.0f with 50", lots, few)
	}
}

func TestRowsWithOneTitleShareItAndTheCursorStaysInView(t *testing.T) {
	d := diagnose(t, &fakeSession{findings: slices.Concat(sample(), many(40), renames(3))})
	for _, key := range slices.Concat(slices.Repeat([]string{"j"}, 44), slices.Repeat([]string{"k"}, 39)) {
		d.press(key)
		if f := d.root.page.current(); strings.Contains(f.Subject, "team") {
			list := lists.Map(strings.Split(d.text(), "\n"), func(line string) string {
				left, _, _ := strings.Cut(line, "││")
				return left
			})
			if text := strings.Join(list, "\n"); !strings.Contains(text, string(f.Address.Key)) ||
				strings.Count(text, "! Drift") != 1 {
				t.Fatalf("want %s in the list, under one title\n%s", f.Address, d.text())
			}
		}
	}
}

func TestThePreviewOfAGroupOpensOnItsOneDiff(t *testing.T) {
	d := diagnose(t, &fakeSession{findings: renames(9), onJob: func(job *executor.Job) {
		job.Changes, job.Undo = nil, []string{"rm moved.tf"}
		if strings.Contains(job.Finding, "customer-0") {
			job.Diffs = []string{"--- moved.tf\n+++ moved.tf\n@@ -0,0 +1,4 @@\n+moved {\n+  from = a\n+  to   = b\n+}\n"}
		}
	}})
	d.press("enter")
	d.golden("preview-group")
}

// Every key, on every screen, either changes the screen or gives a notice.
func TestAKeyThatCannotActSaysWhy(t *testing.T) {
	ways := []string{"", "G", "d", "enter", "h", "p", "V", "?", "enter y", "/ nothing enter"}
	for _, findings := range [][]repair.Finding{nil, sample()[2:], renames(3)} {
		for _, way := range ways {
			var d driver
			var before string
			for key := range strings.FieldsSeq("enter tab left a space y i h u d / x c v esc A p o O z") {
				if d.app == nil {
					d = diagnose(t, &fakeSession{findings: slices.Clone(findings), plan: samplePlan()})
					d.clipboard = func(string) error { return nil }
					d.press(strings.Fields(way)...)
					before = d.text()
				}
				if d.press(key); d.notice.text != "" {
					continue // the app is as it was, or nearly
				}
				if d.text() == before {
					t.Errorf("after %q, %s does nothing and says nothing\n%s", way, key, before)
				}
				d = driver{}
			}
		}
	}
	d := diagnose(t, &fakeSession{findings: renames(3)})
	d.press("a")
	d.want("No recommended fix in the list is safe")
}

func TestHistoryOffersNoUndoOfWhatCannotBeUndone(t *testing.T) {
	d := diagnose(t, &fakeSession{repairs: []repair.Repair{{Entry: &journal.Entry{
		ID: "r1", Time: noon, Status: journal.Done,
		Fixes: []*journal.Fix{{Steps: []*journal.Step{{Status: journal.Done, Irreversible: "the token is revoked"}}}},
	}}}})
	d.press("h")
	d.wantNo("preview undo")
	d.press("u")
	d.want("History", "No part of this repair can be reversed")
}

func TestWhatDiffersComesFirstAndIsShownOnce(t *testing.T) {
	f := sample()[0]
	for i := range 20 {
		f.Attributes = append(f.Attributes, detect.Attribute{Name: fmt.Sprint("same", i), Config: "1", Live: "1"})
	}
	f.Attributes = append(f.Attributes, detect.Attribute{Name: "owner", Config: `"new"`, Live: `"old"`})
	f.Evidence = append(f.Evidence, `differs: owner is "old", and would become "new"`)
	d := diagnose(t, &fakeSession{findings: []repair.Finding{f}})
	d.want(`+ "new"`, `- "old"`, "+ value after apply")
	d.wantNo("same0")
	d.resize(160, 50)
	d.want("same0", "the plan creates it")
	wantEqual(t, "mentions of the live value", 1, strings.Count(d.text(), `"old"`))
}

func TestAPlanThatDestroysIsNotSaidToPass(t *testing.T) {
	d := diagnose(t, &fakeSession{})
	d.root.diagnosis.Pending = &tfplan.Pending{Add: 3, Change: 3, Destroy: 3, WithData: 3}
	d.want("! 3 to destroy (3 hold data)")
	d.wantNo("passes", "✓", "Nothing to repair")
	if !strings.Contains(d.summary(), "destroy 3 objects") {
		t.Errorf("the summary is\n%s", d.summary())
	}
}

func TestTheSummaryFitsTheScreen(t *testing.T) {
	var roots []*root
	for i := range 30 {
		roots = append(roots, (&fakeSession{}).root(fmt.Sprint("envs/", i)))
	}
	d := launch(t, Options{}, roots...)
	d.settle()
	for i, r := range roots {
		r.undoCommand = func(id string) string {
			return "tfrepair undo " + id + strings.Repeat(" --var-file a.tfvars", 4)
		}
		for _, f := range renames(9) {
			f.Status, f.Applied = repair.StatusFixed, &repair.Applied{
				Title: "Add a moved block", JournalID: fmt.Sprint("r", i), Undo: []string{"rm"}, Afterwards: f.Summary,
			}
			if i == 0 {
				f.Status = repair.StatusFailed
			}
			r.noteRepair(&f)
		}
	}
	summary := d.summary()
	if rowsOf(strings.Split(summary, "\n")) > 23 || !strings.Contains(summary, "did not finish fixing") ||
		strings.Count(summary, "undo r29 ") != 1 || !strings.Contains(summary, "tfrepair history") {
		t.Errorf("want the failure and the last repair, once, on 80×24\n%s", summary)
	}
}

func TestTheOutcomeOfAGroupIsOneEntryAndItsFailureAnother(t *testing.T) {
	d := diagnose(t, &fakeSession{findings: renames(9), onRun: func(_ context.Context, job *executor.Job) error {
		if strings.Contains(job.Finding, "customer-7") {
			return errors.New("the disk is full")
		}
		return nil
	}})
	d.press("enter", "y")
	d.want("Partly repaired", "The disk is full", "7 more")
}

func TestCreatesThatWereNotLookedForTellOfAdopt(t *testing.T) {
	for _, findings := range [][]repair.Finding{nil, sample()} {
		for _, creates := range []int{0, 3} {
			d := diagnose(t, &fakeSession{findings: findings})
			d.root.diagnosis.Unsought = creates
			for _, text := range []string{d.text(), d.summary()} {
				if strings.Contains(text, "--adopt") != (creates > 0) {
					t.Errorf("with %d creates:\n%s", creates, text)
				}
			}
		}
	}
}

func TestManyDifferentTitlesLeaveThePreviewItsFirstScreen(t *testing.T) {
	s := &fakeSession{findings: renames(50)}
	for i := range s.findings {
		s.findings[i].Offers[0].Title = fmt.Sprint("Write at line ", i)
	}
	d := diagnose(t, s)
	d.want("line 0", "line 1")
	d.press("enter")
	d.want("line 0", "line 1", "for 50 findings", "Changes")
}

func TestTheHistoryShowsAStepThatFixesShareOnce(t *testing.T) {
	entry := &journal.Entry{ID: "r1", Time: noon, Status: journal.Done}
	for _, f := range renames(9) {
		entry.Fixes = append(entry.Fixes, &journal.Fix{
			Finding: f.ID(), Title: "Add a moved block",
			Steps: []*journal.Step{{Status: journal.Done, Commands: []string{"# edit moved.tf"}}},
		})
	}
	d := diagnose(t, &fakeSession{repairs: []repair.Repair{{Entry: entry, BackupPath: "backup.tfstate"}}})
	d.press("h")
	d.want("9 fixes", "backup.tfstate")
	wantEqual(t, "mentions of the step", 1, strings.Count(d.text(), "edit moved.tf"))
	wantEqual(t, "the commands to copy", []string{"# edit moved.tf"}, commandsOf(entry))
}

func TestTheSummaryBreaksSentencesButNoCommand(t *testing.T) {
	d, f := diagnose(t, &fakeSession{}), renames(1)[0]
	command := "terraform apply" + strings.Repeat(" -target=a.b", 9)
	f.Status = repair.StatusFixed
	f.Applied = &repair.Applied{Title: strings.Repeat("Keep it ", 12), Afterwards: command}
	d.root.noteRepair(&f)
	long := lists.Where(strings.Split(d.summary(), "\n"), func(line string) bool { return len(line) > 90 })
	wantEqual(t, "the long lines", []string{"    " + command}, long)
}
