package statefile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

const (
	password    = "random_password.p"
	oldPassword = " " + password + "=none/the-old-secret"
	newPassword = " " + password + "=none/the-new-secret"
	byApply     = "@OperationTypeApply"
)

func list(items ...string) []string { return items }

func always(addrs.Address) bool { return true }

func TestALossIsToldFromWhatWasMeant(t *testing.T) {
	both := list("create "+password, "create x.a")
	for _, tt := range []struct {
		name string
		scene
		want, said string
	}{
		{
			"state rm, by its lock", scene{versions: list("2@state-rm", "1 x.a=1"+oldPassword), plan: both},
			"error default v1 " + password + " x.a", "at 2020-01-02 12:00:00 UTC; it was state rm by ann@v0",
		},
		{
			"state rm, by what it left behind",
			scene{
				versions: list("2 x.a=1>"+password, "1 x.a=1>"+password+oldPassword), plan: list("create " + password),
			},
			"error default v1 " + password, "the search read 2 of the 2 versions",
		},
		{
			"no record, and the object is alive", scene{versions: list("2", "1 x.a=1"+oldPassword), plan: both},
			"error default v1 " + password + " x.a", "",
		},
		{
			"applies since are kept",
			scene{
				versions: list("4 x.b=3 x.c=4", "3 x.b=3", "2@state-rm x.b=2", "1 x.a=1 x.b=2"),
				plan:     list("create x.a"),
			},
			"error default v3 x.a", "ann@v2",
		},
		{
			"a deleted state", scene{versions: list("deleted", "1 x.a=1"+oldPassword), plan: both},
			"error default v1 " + password + " x.a", "",
		},
		{
			"a deleted state under an empty one", scene{versions: list("new:1", "deleted", "7 x.a=1"), plan: both},
			"error default v2 x.a", "",
		},
		{
			"an object that has gone since is left out",
			scene{versions: list("2@state-rm", "1 x.a=1"+oldPassword), plan: both, gone: list("x.a")},
			"error default v1 " + password, "",
		},
		{"a destroy, by its lock", scene{versions: list("2"+byApply, "1"+oldPassword), plan: both}, "", ""},
		{
			"a destroy, by a refresh", scene{versions: list("2", "1 x.a=1"+oldPassword), plan: both, gone: list("x.a")},
			"", "",
		},
		{
			"a destroy that leaves a shell",
			scene{versions: list("2", "1 x.a=1"+oldPassword), plan: both, emptied: list("x.a")},
			"info default/history", "--from v1",
		},
		{
			"a destroy that leaves an object, and takes the outputs",
			scene{
				versions: list("2", `raw {"outputs":{"o":{"value":1,"type":"number"}},`+versionText("1 x.a=1")[1:]),
				plan:     both,
			},
			"info default/history", "--from v1",
		},
		{
			"a destroy, and then a deletion",
			scene{versions: list("deleted", "2"+byApply, "1"+oldPassword), plan: both}, "", "",
		},
		{
			"a removed block, beside a new resource",
			scene{versions: list("2 x.c=1", "1 x.b=1 x.c=1"), plan: list("create x.a")}, "", "",
		},
		{
			"a removed block, and its resource is declared again",
			scene{versions: list("2"+byApply, "1 x.a=1"), plan: list("create x.a")}, "", "",
		},
		{
			"a password, and no sign either way", scene{versions: list("2", "1"+oldPassword), plan: both},
			"info default/history", "--from v1",
		},
		{
			"a move within the state", scene{versions: list("2@state-mv x.b=1", "1 x.a=1"), plan: list("create x.a")},
			"", "",
		},
		{
			"a move of an object with no ID",
			scene{versions: list("2@state-mv x.b=", "1 x.a="), plan: list("create x.a")}, "", "",
		},
		{
			"a move, and a destroy at the new address",
			scene{
				versions: list("3"+byApply+" x.b=1", "2 x.b=1>"+password+" random_password.q=none/the-old-secret",
					"1 x.b=1>"+password+oldPassword),
				plan: list("create " + password),
			},
			"", "",
		},
		{
			"an ordinary rotation",
			scene{versions: list("2"+newPassword, "1"+oldPassword), plan: list("replace " + password)}, "", "",
		},
		{
			"a rollback with the bucket's own tools",
			scene{
				versions: list("2"+oldPassword, "3"+newPassword, "2"+oldPassword, "1"), plan: list("update x.user"),
			},
			"error default v1 " + password, "another state was pushed",
		},
		{
			"a rollback that has not reached the server",
			scene{
				versions: list("2@state-push x.db=1/the-old-secret"+oldPassword,
					"5 x.db=1/the-new-secret"+newPassword),
				plan: list("create x.new"),
			},
			"error default v1 " + password + " x.db", "",
		},
		{
			"a rollback that an apply has taken to the server",
			scene{
				versions: list("3 x.db=2/the-old-secret terraform_data.url=1/u:the-old-secret"+oldPassword,
					"2@state-push x.db=1/the-old-secret terraform_data.url=1/u:the-old-secret"+oldPassword,
					"5 x.db=1/the-new-secret terraform_data.url=1/u:the-new-secret"+newPassword),
				plan: list("create x.new"),
			},
			"", "",
		},
		{
			"a rollback",
			scene{
				versions: list("2@state-push x.b=1"+oldPassword, "5 x.a=1 x.b=1"+newPassword, "1 x.b=1"+oldPassword),
				plan:     list("create x.a"),
			},
			"error default v1 x.a " + password, "it was state push by ann@v0",
		},
		{
			"a rollback, and a rotation since",
			scene{
				versions: list("3 "+password+"=none/a-third-secret", "2"+oldPassword,
					"5 x.a=1"+newPassword, "1"+oldPassword),
				plan: list("create x.a"),
			},
			"error default v2 x.a", "",
		},
		{
			"a rollback with no create, which would overwrite a secret",
			scene{versions: list("2"+oldPassword, "5"+newPassword, "1"+oldPassword), plan: list("update x.user")},
			"error default v1 " + password, "",
		},
		{
			"a rollback with no create, which would make a secret again",
			scene{versions: list("2"+oldPassword, "5"+newPassword, "1"+oldPassword), plan: list("replace " + password)},
			"error default v1 " + password, "",
		},
		{
			"a race",
			scene{
				versions: list("2 x.ours=6 x.b=1 x.c=4", "2 x.a=5 x.b=2 x.c=3", "1 x.b=1 x.c=3"),
				plan:     list("create x.a"),
			},
			"error default v1 x.a x.b", "two runs wrote at once",
		},
		{
			"a race in which the later run destroyed it",
			scene{versions: list("2 x.b=2", "2 x.a=1 x.c=3", "1 x.a=1"), plan: list("create x.a")}, "", "",
		},
		{
			"a race in which both changed one entry",
			scene{versions: list("2 x.b=3", "2 x.a=1 x.b=2", "1 x.b=1"), plan: list("create x.a")},
			"error default v1 x.a", "cannot choose between the two versions of x.b",
		},
		{
			"a race with nothing but that",
			scene{versions: list("2 x.b=3", "2 x.b=2", "1 x.b=1"), plan: list("create x.new")},
			"error default/conflict", "",
		},
	} {
		t.Run(tt.name, func(t *testing.T) { detecttest.WantSaid(t, wantOutcome(t, tt.pass(t), tt.want), tt.said) })
	}
}

func TestASecretThatAnApplyHasReplaced(t *testing.T) {
	const nowhere = "in no object that can be read"
	for _, tt := range []struct{ name, consumers, from, restored, earlier, later string }{
		{"the earlier is in use", " x.db=1/the-old-secret", "", " " + password, "in x.db", nowhere},
		{"the new is in use", " x.db=1/url:the-new-secret@db", "v2", "", nowhere, "in x.db"},
		{"both are", " x.db=1/the-old-secret x.app=2/the-new-secret", "", "", "in x.db", "in x.app"},
		{"neither is", "", "", "", nowhere, nowhere},
		{"neither is, and the version is named", "", "v2", " " + password, nowhere, nowhere},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := scene{
				versions: list("3"+newPassword+tt.consumers, "2@state-rm", "1 x.a=9"+oldPassword),
				plan:     list("create x.a"),
			}
			pass := s.pass(t)
			pass.Past.From = tt.from
			f := wantOutcome(t, pass, "error default v2 x.a"+tt.restored)
			detecttest.WantSaid(t, f, "the earlier secret is "+tt.earlier+" and the new secret is "+tt.later)
			if evidence := strings.Join(f.Evidence, "\n"); strings.Contains(evidence, "-secret") {
				t.Errorf("a secret is in the evidence:\n%s", evidence)
			}
			if (len(f.Fixes) == 2) != (tt.restored == "") {
				t.Errorf("the fixes are %s", detecttest.Offers(f))
			}
		})
	}
}

func TestAHandOverIsNotTakenBack(t *testing.T) {
	s := scene{versions: list("2@state-rm x.c=3", "1 x.a=1 x.b=2 x.c=3"), plan: list("create x.a")}
	pass := s.pass(t)
	pass.Others = []detect.OtherRoot{detecttest.OtherRoot(t, "network", `x {"id":"1"}`)}
	detecttest.WantSaid(t, wantOutcome(t, pass, "info default/history"), "network")

	version, _ := tfstate.Parse([]byte(versionText(s.versions[1])))
	for address, want := range map[string]error{"x.a": ErrOwned, "x.b": nil, "x.z": ErrNotInVersion} {
		picked := []addrs.Address{detecttest.Address(t, address)}
		if _, _, err := RestoreOf(t.Context(), pass, "v1", version, picked); !errors.Is(err, want) {
			t.Errorf("picking %s gives %v", address, err)
		}
	}

	pass.Covered = always // as by environment-mismatch
	wantOutcome(t, pass, "")

	s.plan = append(s.plan, "create x.b")
	pass = s.pass(t)
	pass.Others = []detect.OtherRoot{detecttest.OtherRoot(t, "network", `x {"id":"1"}`)}
	wantOutcome(t, pass, "error default v1 x.b")
}

func TestAReleasedRuleKeepsItsRepair(t *testing.T) {
	const restored = "error default v1 x.a"
	for _, tt := range []struct {
		name  string
		set   func(*detect.Pass)
		want  string
		aside bool
	}{
		{"its error is the only one", func(*detect.Pass) {}, "info default/history", false},
		{"--adopt", func(p *detect.Pass) { p.Adopt = true }, restored, false},
		{"--use restore", func(p *detect.Pass) { p.Past.Use = fix.KindRestore }, restored, false},
		{"--adopt --use import", func(p *detect.Pass) { p.Adopt, p.Past.Use = true, fix.KindImport }, restored, true},
		{
			"--adopt --only", func(p *detect.Pass) {
				p.Adopt, p.Past.Hides = true, func(detect.Finding) bool { return true }
			},
			restored, true,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			pass := (&scene{versions: list("2@state-rm", "1 x.a=1"), plan: list("create x.a")}).pass(t)
			pass.Reported = always
			tt.set(pass)
			if f := wantOutcome(t, pass, tt.want); f.AllowsOtherFixes != tt.aside || tt.aside && len(f.Covers) > 0 {
				t.Errorf("it covers %v, and stands aside: %t", f.Covers, f.AllowsOtherFixes)
			}
		})
	}
}

func TestANamedVersion(t *testing.T) {
	s := scene{
		versions: list("2"+oldPassword, "6 x.a=2 x.b=1"+newPassword, "5 x.a=1"+newPassword, "1"+oldPassword),
		plan:     list("create x.a", "create x.b"),
	}
	for from, want := range map[string]string{
		"v2": "error default v2 x.a " + password, "v3": "info default/history", "v9": "error default/from",
	} {
		pass := s.pass(t)
		pass.Past.From = from
		wantOutcome(t, pass, want)
	}
}

func TestAPlanWithNoSuchCreateMakesNoCall(t *testing.T) {
	for name, plan := range map[string][]string{
		"nothing to do":           {"no-op x.a"},
		"an update":               {"update plain.a"},
		"a replacement":           {"replace plain.a"},
		"a delete":                {"delete x.a"},
		"deleted outside":         {"create x.a"},
		"a rename, as a rule saw": {"delete x.a", "create x.lost"},
	} {
		s := scene{versions: list("2@state-rm x.a=1 plain.a=1", "1 x.a=1 plain.a=1 x.lost=2"), plan: plan}
		pass := s.pass(t)
		pass.Covered = always
		if wantOutcome(t, pass, ""); s.calls > 0 {
			t.Errorf("%s makes %d calls", name, s.calls)
		}
	}
}

func TestASerialThatTheJournalHasSeenHigher(t *testing.T) {
	pass := (&scene{versions: list("2"+oldPassword, "5"+newPassword, "1"+oldPassword)}).pass(t)
	wantOutcome(t, pass, "")
	pass.Past.KeptSerial = func() uint64 { return 4 }
	wantOutcome(t, pass, "error default v1 "+password)

	pass = (&scene{versions: list("2" + oldPassword), denied: backend.ErrNoHistory}).pass(t)
	pass.Past.KeptSerial = func() uint64 { return 4 }
	wantOutcome(t, pass, "info state-history")
}

func TestTheSearchIsBoundedAndSaysHowFarItWent(t *testing.T) {
	long := func(entries string, lostAt int) *scene {
		s := &scene{plan: list("create x.a")}
		for serial := 1000; serial > 0; serial-- {
			s.versions = append(s.versions, fmt.Sprint(serial, " ", entries))
			if serial < lostAt {
				s.versions[len(s.versions)-1] += " x.a=1"
			}
		}
		return s
	}
	added := long("x.b=2", 0)
	detecttest.WantSaid(t, wantOutcome(t, added.pass(t), "info state-history"), "read 4 of the 1000 versions")
	if added.calls > 4 {
		t.Errorf("a new resource costs %d calls", added.calls)
	}
	rotated := long(oldPassword, 0)
	rotated.plan = list("replace " + password)
	wantOutcome(t, rotated.pass(t), "info state-history")
	destroyed := long("x.b=2", 1000)
	destroyed.gone = list("x.a")
	wantOutcome(t, destroyed.pass(t), "")
	old := long("x.b=2>x.a", 300)
	if wantOutcome(t, old.pass(t), "error default v701 x.a"); old.calls > 40 {
		t.Errorf("an old loss costs %d calls", old.calls)
	}
	note := wantOutcome(t, long("x.b=2>x.a", 0).pass(t), "info state-history")
	detecttest.WantSaid(t, note, "read 13 of the 1000 versions")
}

func TestWhatCannotBeReadIsSaidOnce(t *testing.T) {
	denied := &backend.DeniedError{Permission: "s3:ListBucketVersions", Cause: errors.New("403")}
	kept := []backend.SoftDeletion{{
		ID: "17", Deadline: written(0), Restore: backend.Command{"gcloud", "restore", "17"},
	}}
	adds := list("create x.a", "create x.b")
	for _, tt := range []struct {
		name string
		scene
		want string
		said []string
	}{
		{
			"denied", scene{versions: list("3 x.c=1"), plan: adds, denied: denied},
			"info state-history", list(denied.Permission),
		},
		{
			"none is kept", scene{versions: list("1"), plan: adds, denied: backend.ErrNoHistory},
			"info state-history", nil,
		},
		{"denied, with a healthy plan", scene{versions: list("3 x.c=1"), denied: denied}, "", nil},
		{
			"denied, with a rotation",
			scene{versions: list("3" + oldPassword), plan: list("replace " + password), denied: denied}, "", nil,
		},
		{"a first apply", scene{versions: list("1"), plan: adds}, "", nil},
		{
			"soft-deleted", scene{versions: list("1"), plan: adds, denied: backend.ErrNoHistory, softDeleted: kept},
			"warning default/soft-deleted", list("2020-01-02 12:00:00 UTC", "gcloud restore 17"),
		},
		{
			"overwritten copies, and a new resource",
			scene{versions: list("3 x.c=1"), plan: adds, denied: backend.ErrNoHistory, softDeleted: kept},
			"info default/soft-deleted", nil,
		},
		{
			"overwritten copies, after a destroy",
			scene{versions: list("3"), plan: adds, denied: backend.ErrNoHistory, softDeleted: kept},
			"info state-history", nil,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := wantOutcome(t, tt.pass(t), tt.want)
			for _, text := range tt.said {
				detecttest.WantSaid(t, f, text)
			}
		})
	}
}
