package ui

import (
	"errors"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/repair"
)

// asked lists the choices of the last preview as finding, offer and limit.
func (s *fakeSession) asked() (choices [][3]string) {
	for _, c := range s.choices {
		choices = append(choices,
			[3]string{c.Finding, string(s.finding(c.Finding).Offers[c.Offer].Kind), c.Limit.String()})
	}
	return choices
}

func TestPreviewShowsAllThatWouldHappen(t *testing.T) {
	findings := sample()
	findings[0].Advice = "Make sure that no other root manages it."
	d := diagnose(t, &fakeSession{findings: findings, onJob: func(job *executor.Job) {
		job.Risk, job.Notes, job.Irreversible = fix.Review, []string{"the description differs"},
			[]string{"the mount's config stays written"}
		job.Changes = append([]executor.Change{{Subject: "auth/k8s/backend-1/config",
			Action: "write", Attributes: []executor.Attribute{
				{Name: "jwks_url", Before: "null", After: `"https://example.test/jwks"`},
			}}}, job.Changes...)
		job.NextPlanChanges = []executor.Change{{Subject: "vault_jwt_auth_backend.backend",
			Action: "update", Attributes: []executor.Attribute{
				{Name: "description", Before: `"old"`, After: `"new"`},
				{
					Name: "policy", Before: `"a value that is too long to share a line"`,
					After: `"with the one that replaces it"`,
				},
			}}}
		job.Diffs = []string{"--- a/main.tf\n+++ b/main.tf\n@@ -1,2 +1,2 @@\n resource {\n-  path = \"a\"\n+  path = \"b\"\n"}
		job.Fix.Afterwards = "Run terraform apply."
	}})
	d.resize(80, 48)
	d.press("enter")
	d.golden("preview")
}

func TestOnlyYRunsAFix(t *testing.T) {
	s := &fakeSession{findings: sample()}
	d := diagnose(t, s)
	d.press("y")
	d.strike("enter", "y") // before there is a preview to read
	d.settle()
	d.press("enter", "space", "Y")
	d.resize(30, 8)
	d.want("too small")
	d.press("y")
	wantEqual(t, "runs", 0, s.called("run"))
	d.resize(80, 24)
	d.press("y", "y")
	wantEqual(t, "runs", 1, s.called("run"))
}

func TestChoices(t *testing.T) {
	for name, test := range map[string]struct {
		keys []string
		want [][3]string
	}{
		"recommended":      {[]string{"enter"}, [][3]string{{mountID, "finish", "destructive"}}},
		"another":          {[]string{"tab", "enter"}, [][3]string{{mountID, "park", "destructive"}}},
		"from the details": {[]string{"d", "left", "enter"}, [][3]string{{mountID, "cleanup", "destructive"}}},
		"all safe": {
			[]string{"tab", "a"}, [][3]string{
				{mountID, "finish", "safe"}, {tokenID, "rotate", "safe"}, {etagID, "refresh", "safe"},
			},
		},
		"all safe, filtered": {[]string{"/", "warning", "enter", "a"}, [][3]string{{etagID, "refresh", "safe"}}},
		"selected": {
			[]string{"tab", "space", "j", "space", "enter"},
			[][3]string{{mountID, "park", "review"}, {driftID, "edit", "review"}},
		},
		"destructive refused": {
			[]string{"left", "space", "j", "space", "enter"}, [][3]string{{tokenID, "rotate", "review"}},
		},
		"destructive dropped": {
			[]string{"space", "space", "g", "left", "enter"}, [][3]string{{tokenID, "rotate", "review"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := &fakeSession{findings: sample()}
			diagnose(t, s).press(test.keys...)
			wantEqual(t, "choices", test.want, s.asked())
		})
	}
}

func TestAllSafeLeavesOutWhatThePreviewFindsRiskier(t *testing.T) {
	s := &fakeSession{findings: sample(), onJob: func(job *executor.Job) {
		if job.Finding == etagID {
			job.Risk, job.Notes = fix.Review, []string{"comment has drifted too"}
		}
	}}
	d := diagnose(t, s)
	d.press("a")
	d.golden("preview-all")
	d.press("y")
	wantEqual(t, "status", repair.StatusOpen, s.finding(etagID).Status)
	d.want("2 fixed")
}

func TestDestructiveFixNeedsItsNameTyped(t *testing.T) {
	s := &fakeSession{findings: sample(), onJob: func(job *executor.Job) {
		job.Undo, job.Irreversible = nil, []string{"the mount and all in it are gone"}
	}}
	d := diagnose(t, s)
	d.press("left", "enter", "y", "y", "enter")
	d.golden("destructive")
	d.press("esc")
	wantEqual(t, "runs", 0, s.called("run"))
	d.press("y", "vault_jwt_auth_backend.backend", "enter")
	wantEqual(t, "runs", 1, s.called("run"))
}

func TestRiskRaisedToDestructiveNeedsTheNameToo(t *testing.T) {
	s := &fakeSession{findings: sample(), onJob: func(job *executor.Job) { job.Risk = fix.Destructive }}
	d := diagnose(t, s)
	d.press("enter", "y")
	d.want("To continue, type")
	wantEqual(t, "runs", 0, s.called("run"))
}

func TestImportIDCanBeCorrected(t *testing.T) {
	mount := address("vault_jwt_auth_backend.backend")
	s := &fakeSession{findings: sample()}
	s.onJob = func(job *executor.Job) {
		if s.choices[0].ImportIDs[mount] != "k8s/backend-12" {
			job.Refusal = errors.New("cannot import non-existent remote object")
		}
	}
	d := diagnose(t, s)
	d.press("enter", "y")
	d.want("Cannot import non-existent remote object", "Correct the ID")
	d.wantNo("y run")

	d.press("i", "enter")
	wantEqual(t, "IDs passed on with no change", 0, len(s.choices[0].ImportIDs))
	d.press("i", "ctrl+u", "enter")
	d.want("An import needs an ID")
	d.press("esc", "i", "2")
	d.want("> k8s/backend-12")
	d.press("enter", "y")
	wantEqual(t, "status", repair.StatusFixed, s.finding(mountID).Status)
}

func TestPreviewCanBeCancelled(t *testing.T) {
	previewing := newGate()
	s := &fakeSession{findings: sample(), onJob: func(*executor.Job) { previewing.hold() }}
	d := diagnose(t, s)
	d.strike("enter")
	d.reach(previewing)
	d.strike("esc")
	previewing.open()
	d.settle()
	d.press("y")
	d.want("Findings")
	wantEqual(t, "runs", 0, s.called("run"))
}
