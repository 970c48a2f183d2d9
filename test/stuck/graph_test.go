package stuck_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// graphEngines runs a test on the current Terraform and, in an exhaustive run, on the others too.
func graphEngines(t *testing.T, test func(*testing.T, lab.Engine)) {
	t.Parallel()
	for _, engine := range lab.Sample(lab.Current, lab.OpenTofu, lab.Old) {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

func graphIsOld(engine lab.Engine) bool { return engine.Tool == lab.Old.Tool }

// graphObject declares a terraform_data. With n arguments it takes n+2 lines.
func graphObject(name string, arguments ...string) string {
	return graphBlock(`resource "terraform_data" "`+name+`"`, arguments...)
}

func graphBlock(header string, arguments ...string) string {
	return header + " {\n" + strings.Join(append(arguments, "}\n"), "\n")
}

func graphMoved(from, to string) string {
	return graphBlock("moved", "from = terraform_data."+from, "to = terraform_data."+to)
}

func graphRemoved(from string) string {
	return graphBlock("removed", "from = "+from, "lifecycle { destroy = false }")
}

func graphImport(to, id string) string {
	return graphBlock("import", "to = terraform_data."+to, "id = "+id)
}

func graphWantSaid(t *testing.T, f lab.Finding, texts ...string) {
	t.Helper()
	said := strings.Join(append(f.Evidence, f.Summary, string(f.Advice)), "\n")
	for _, text := range texts {
		if !strings.Contains(said, text) {
			t.Errorf("%s does not name %q:\n%s", f.ID, text, said)
		}
	}
}

func graphWantAt(t *testing.T, f lab.Finding, place string) {
	t.Helper()
	if got := fmt.Sprintf("%s:%d", f.Location.File, f.Location.Line); got != place {
		t.Errorf("%s is at %s, want %s", f.ID, got, place)
	}
}

func graphWantKinds(t *testing.T, f lab.Finding, want string) {
	t.Helper()
	var kinds []string
	for _, offered := range f.Fixes {
		kinds = append(kinds, offered.Kind)
	}
	if got := strings.Join(kinds, " "); got != want {
		t.Errorf("%s offers %q, want %q", f.ID, got, want)
	}
}

// graphWantKept fails the test unless the object that had one address now has the other.
func graphWantKept(t *testing.T, before, after lab.State, was, is string) {
	t.Helper()
	if before.Attr(was, "id") != after.Attr(is, "id") {
		t.Errorf("%s is not the object that %s was", is, was)
	}
}

const graphModule = `variable "v" { default = 1 }
resource "terraform_data" "x" {}
output "o" { value = var.v }
`

// Each configuration is planned on a state that has a, b and module.m.
func TestInvalidBlocks(t *testing.T) {
	module := graphBlock(`module "m"`, `source = "./m"`)
	object, moved := graphObject, graphMoved
	a, b := object("a"), object("b")
	cases := []struct {
		name    string
		faulty  string // comes first in its file
		rest    string
		subject string
		line    int
		kinds   string
		// after is the plan that follows the first fix. If it is nil, the fix is not run.
		after lab.Changes
		// noFixOnOld is set if Terraform 1.5.7 fails on the block before it can read the state.
		noFixOnOld bool
	}{
		{
			name: "source still declared", faulty: moved("a", "c"), rest: a + b + object("c") + module,
			subject: "terraform_data.a", line: 1, kinds: "edit edit", after: lab.Changes{"terraform_data.c": "move"},
		},
		{
			name: "old name used again", faulty: moved("z", "a"), rest: a + b + object("z") + module,
			subject: "terraform_data.z", line: 1, kinds: "edit edit", after: lab.Changes{"terraform_data.z": "create"},
		},
		{
			name: "both in the state", faulty: moved("a", "b"), rest: a + b + module,
			subject: "terraform_data.a", line: 1,
		},
		{
			name: "same address", faulty: moved("a", "a"), rest: a + b + module,
			subject: "terraform_data.a", line: 1, kinds: "edit", after: lab.Changes{},
		},
		{
			name: "two destinations", faulty: moved("a", "typo") + moved("a", "c"), rest: b + object("c") + module,
			subject: "terraform_data.a", line: 5, kinds: "edit", after: lab.Changes{"terraform_data.c": "move"},
		},
		{
			name: "two sources", faulty: moved("z", "c") + moved("a", "c"), rest: b + object("c") + module,
			subject: "terraform_data.a", line: 5, kinds: "edit", after: lab.Changes{"terraform_data.c": "move"},
		},
		{
			name: "two stored sources", faulty: moved("b", "c") + moved("a", "c"), rest: object("c") + module,
			subject: "terraform_data.a", line: 5,
		},
		{name: "circle", faulty: moved("a", "b") + moved("b", "a"), rest: module, subject: "terraform_data.b", line: 5},
		{
			name: "resource to module", faulty: graphBlock("moved", "from = terraform_data.a", "to = module.m"),
			rest: b + module, subject: "terraform_data.a", line: 1,
		},
		{
			name: "removed but declared", faulty: graphRemoved("terraform_data.a"), rest: a + b + module,
			subject: "terraform_data.a", line: 1, kinds: "edit edit", after: lab.Changes{"terraform_data.a": "remove"},
			noFixOnOld: true,
		},
		{
			name: "removed module but declared", faulty: graphRemoved("module.m"), rest: a + b + module,
			subject: "module.m", line: 1, kinds: "edit edit", after: lab.Changes{"module.m.terraform_data.x": "remove"},
			noFixOnOld: true,
		},
		{
			name: "removed data source", faulty: graphRemoved("data.terraform_remote_state.x"), rest: a + b + module,
			subject: "data.terraform_remote_state.x", line: 1, kinds: "edit", after: lab.Changes{}, noFixOnOld: true,
		},
		{
			name: "removed instance", faulty: graphRemoved("terraform_data.a[0]"), rest: b + module,
			subject: "terraform_data.a[0]", line: 1,
		},
		{
			name: "import target not declared", faulty: graphImport("z", `"z"`), rest: a + b + module,
			subject: "terraform_data.z", line: 1, kinds: "edit", after: lab.Changes{},
		},
		{
			name: "import key not declared", faulty: graphImport("z[3]", `"z"`),
			rest: a + b + object("z", "count = 1") + module, subject: "terraform_data.z[3]", line: 1,
		},
		{
			name: "import to an old address", faulty: graphImport("z", `"z"`), rest: moved("z", "a") + a + b + module,
			subject: "terraform_data.z", line: 1, kinds: "edit", after: lab.Changes{}, noFixOnOld: true,
		},
		{
			name: "import repeated", faulty: graphImport("z", `"z"`) + graphImport("z", `"z"`),
			rest: a + b + object("z") + module, subject: "terraform_data.z", line: 5, kinds: "edit",
			after: lab.Changes{"terraform_data.z": "import"},
		},
		{
			name: "two IDs", faulty: graphImport("z", `"y"`) + graphImport("z", `"z"`),
			rest: a + b + object("z") + module, subject: "terraform_data.z", line: 5,
		},
	}
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		shared := lab.NewStack(t, engine, lab.Files{"main.tf": a + b + module, "m/main.tf": graphModule})
		shared.Apply()
		stored := shared.Read("terraform.tfstate")
		for i, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				if i%7 != 0 {
					lab.SkipUnlessExhaustive(t)
				}
				if c.noFixOnOld && graphIsOld(engine) {
					c.kinds, c.after = "", nil
				}
				s, id := shared.For(t), "move-invalid:"+c.subject
				s.Write("main.tf", c.faulty+c.rest)
				f := s.Check().Want(2, id).Finding(id)
				graphWantAt(t, f, fmt.Sprint("main.tf:", c.line))
				graphWantKinds(t, f, c.kinds)
				if c.after != nil {
					s.Fix("--allow", "review", "--use", "edit").WantFixed(id, "edit")
					s.WantPlan(c.after)
				}
				if s.Read("terraform.tfstate") != stored {
					t.Fatal("the state was written")
				}
			})
		}
	})
}

func TestOnlyTheUserChoosesBetweenRenameAndBoth(t *testing.T) {
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id = "move-invalid:terraform_data.old"
		s := lab.NewStack(t, engine, lab.Main(graphObject("old", "triggers_replace = 1")))
		s.Apply()
		before := s.State()
		broken := s.Read("main.tf") + graphObject("new", "triggers_replace = 2") + graphMoved("old", "new")
		s.Write("main.tf", broken)

		s.Fix("--allow", "review").Want(2, id)
		// As a rename, it would replace the object.
		s.Fix("--allow", "review", "--use", "edit").Want(2, id)
		if s.Read("main.tf") != broken {
			t.Fatal("the file was edited")
		}

		s.Replace("main.tf", "triggers_replace = 2", "triggers_replace = 1")
		s.Fix("--allow", "review", "--use", "edit").Want(0).WantFixed(id, "edit")
		s.Apply()
		graphWantKept(t, before, s.State(), "terraform_data.old", "terraform_data.new")
	})
}

func TestAMovedBlockThatAnotherWorkspaceNeedsStays(t *testing.T) {
	t.Parallel()
	const id = "move-invalid:terraform_data.a"
	s := lab.NewStack(t, lab.Main(graphObject("a")))
	s.Apply()
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Write("main.tf", graphObject("b"))
	s.Apply()
	s.Terraform("workspace", "select", "default").WantExit(0)
	broken := graphObject("c") + graphMoved("b", "c") + graphMoved("a", "c")
	s.Write("main.tf", broken)

	graphWantSaid(t, s.Fix("--allow", "review", "--use", "edit").Want(2, id).Finding(id), "workspace prod")
	if s.Read("main.tf") != broken {
		t.Error("the file was edited")
	}
}

func TestMoveToAnotherType(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id = "move-invalid:random_id.a"
		s := lab.NewStack(t, engine, lab.Main(`resource "random_id" "a" { byte_length = 4 }`))
		s.Apply()
		s.Write("main.tf",
			graphBlock("moved", "from = random_id.a", "to = random_pet.a")+`resource "random_pet" "a" {}`)
		f := s.Check().Want(2, id).Finding(id)
		graphWantAt(t, f, "main.tf:1")
		graphWantKinds(t, f, "")
	})
}

func TestImportOfAnAbsentObject(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id = "move-invalid:vault_auth_backend.a"
		broken := graphBlock(`resource "vault_auth_backend" "a"`, `type = "userpass"`, `path = "demo"`) +
			graphBlock("import", "to = vault_auth_backend.a", `id = "demo"`)
		s := lab.NewStack(t, engine, lab.StartVault(t), lab.Main(broken))

		graphWantAt(t, s.Check().Want(2, id).WantOffer(id, "edit", "review").Finding(id), "main.tf:5")
		s.Fix("--allow", "review").Want(0).WantFixed(id, "edit")
		s.WantPlan(lab.Changes{"vault_auth_backend.a": "create"})
		s.Run("undo").WantExit(0)
		if s.Read("main.tf") != broken {
			t.Error("undo did not put the block back")
		}
	})
}

func TestMoveOutsideTheTargets(t *testing.T) {
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id, target = "move-invalid:targets", "terraform_data.web"
		s := lab.NewStack(t, engine, lab.Main(graphObject("web")+graphObject("old")+graphObject("counted")))
		s.Apply()
		before := s.State()
		s.Write("main.tf", graphMoved("old", "new")+graphObject("web", "input = 2")+
			graphObject("new", "input = 3")+graphObject("counted", "count = 1"))

		s.Check("--target", target).Want(2, id).WantOffer(id, "refresh", "review")
		s.Fix("--target", target, "--allow", "review").Want(0).WantFixed(id, "refresh")
		s.WantPlan(lab.Changes{target: "update"}, "-target="+target)
		s.WantPlan(lab.Changes{target: "update", "terraform_data.new": "update"})
		graphWantKept(t, before, s.State(), "terraform_data.old", "terraform_data.new")
		graphWantKept(t, before, s.State(), "terraform_data.counted", "terraform_data.counted[0]")

		s.Run("undo").WantExit(0)
		if got := s.State().Addresses(); !slices.Equal(got, before.Addresses()) {
			t.Errorf("after undo the state has %v", got)
		}
	})
}

func TestMoveToATakenAddress(t *testing.T) {
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id = "move-invalid:local_file.old"
		file := func(name string) string {
			return graphBlock(`resource "local_file" "`+name+`"`, `filename = "`+name+`"`, `content = "`+name+`"`)
		}
		s := lab.NewStack(t, engine, lab.Main(file("old")+file("new")))
		s.Apply()
		s.Write("main.tf", graphBlock("moved", "from = local_file.old", "to = local_file.new")+file("new"))

		graphWantAt(t, s.Check().Want(2, id).WantOffer(id, "forget", "destructive").Finding(id), "main.tf:1")
		s.Fix("--allow", "destructive", "--only", id).Want(0).WantFixed(id, "forget")
		s.WantPlan(nil)
		if !s.Exists("old") {
			t.Error("the object is gone")
		}
	})
}

// Each configuration is planned on a state in which b depends on a.
func TestCycleInTheConfiguration(t *testing.T) {
	object := graphObject
	module := func(arguments ...string) string {
		return graphBlock(`module "m"`, append(arguments, `source = "./m"`)...)
	}
	b := object("b", "input = terraform_data.a.id")
	cases := []struct{ name, config, subject, place string }{
		{"new reference", b + object("a", "input = terraform_data.b.id") + module(), "terraform_data.a", "main.tf:5"},
		{
			"through a local", b + object("a", "input = local.l") + "locals { l = terraform_data.b.id }\n" + module(),
			"local.l", "main.tf:7",
		},
		{
			"through a module", object("a", "input = module.m.o") + module("v = terraform_data.a.id"),
			"module.m.output.o", "m/main.tf:3",
		},
		{
			"depends_on of a module", object("a", "input = module.m.o") + module("depends_on = [terraform_data.a]"),
			"module.m", "main.tf:5",
		},
		{"itself", object("a", "input = terraform_data.a.id") + b + module(), "terraform_data.a", "main.tf:2"},
	}
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		shared := lab.NewStack(t, engine, lab.Files{"main.tf": object("a") + b + module(), "m/main.tf": graphModule})
		shared.Apply()
		for i, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				if i%3 != 0 {
					lab.SkipUnlessExhaustive(t)
				}
				s, id := shared.For(t), "dependency-cycle:"+c.subject
				s.Write("main.tf", c.config)
				f := s.Check().Want(2, id).Finding(id)
				graphWantAt(t, f, c.place)
				graphWantKinds(t, f, "")
			})
		}
	})
}

func TestCycleLeftOverInTheState(t *testing.T) {
	const id = "dependency-cycle:terraform_data.b[0]"
	broken := func(t *testing.T, engine lab.Engine) *lab.Stack {
		s := lab.NewStack(t, engine, lab.Main(graphObject("a", "triggers_replace = 1")+graphObject("base")+
			graphObject("b", "count = 1", "depends_on = [terraform_data.a, terraform_data.base]")))
		s.Apply()
		s.Write("main.tf", graphObject("a", "triggers_replace = 2", "depends_on = [terraform_data.b]")+
			graphObject("base")+graphObject("b", "count = 0"))
		return s
	}
	t.Run("patch", func(t *testing.T) {
		graphEngines(t, func(t *testing.T, engine lab.Engine) {
			s := broken(t, engine)
			before := s.State()
			f := s.Check().Want(2, id).WantOffer(id, "patch", "review").Finding(id)
			graphWantKinds(t, f, "patch apply")
			graphWantSaid(t, f, "terraform_data.a", "main.tf:3")

			s.Fix("--allow", "review").Want(0).WantFixed(id, "patch")
			s.WantPlan(lab.Changes{"terraform_data.a": "replace", "terraform_data.b[0]": "delete"})
			after := s.State()
			for _, address := range before.Addresses() {
				graphWantKept(t, before, after, address, address)
			}
			if !strings.Contains(after.Text, `"terraform_data.base"`) {
				t.Error("a dependency that is in no cycle was dropped")
			}
			s.Run("undo").WantExit(0)
			s.PlanFails("Cycle")
		})
	})
	t.Run("apply", func(t *testing.T) {
		graphEngines(t, func(t *testing.T, engine lab.Engine) {
			s := broken(t, engine)
			before := s.State()
			s.Fix("--allow", "review", "--use", "apply").Want(0).WantFixed(id, "apply")
			s.WantPlan(lab.Changes{"terraform_data.a": "replace"})
			graphWantKept(t, before, s.State(), "terraform_data.a", "terraform_data.a")
		})
	})
}

func TestCycleFromAStoredCreateBeforeDestroy(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id, createFirst = "dependency-cycle:terraform_data.child", "lifecycle { create_before_destroy = true }"
		s := lab.NewStack(t, engine, lab.Main(graphObject("base", "triggers_replace = 0")+
			graphObject("child", "input = terraform_data.base.id", createFirst)))
		s.Apply()
		want := lab.Changes{"terraform_data.base": "replace", "terraform_data.child": "delete"}
		s.Write("main.tf", graphObject("base", "triggers_replace = 1", createFirst))
		s.WantPlan(want) // as the finding advises

		s.Write("main.tf", graphObject("base", "triggers_replace = 1"))
		graphWantSaid(t, s.Check().Want(2, id).Finding(id), "create_before_destroy")
		s.Fix("--allow", "review").Want(0).WantFixed(id, "patch")
		s.WantPlan(want)
	})
}

func TestCycleThatBlocksADestroy(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	graphEngines(t, func(t *testing.T, engine lab.Engine) {
		const id = "dependency-cycle:terraform_data.b"
		s := lab.NewStack(t, engine, lab.Main(graphObject("a")+graphObject("b", "depends_on = [terraform_data.a]")))
		s.Apply()
		s.Write("main.tf", graphObject("a", "depends_on = [terraform_data.b]")+graphObject("b", "input = 1"))

		s.Fix("--destroy", "--allow", "review").Want(0).WantFixed(id, "patch")
		s.WantPlan(lab.Changes{"terraform_data.a": "delete", "terraform_data.b": "delete"}, "-destroy")
	})
}
