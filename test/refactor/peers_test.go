package refactor_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// These are the situations of tfautomv's end-to-end tests that the other tests here lack.

func TestSixObjectsChangePlacesAmongThreeRoots(t *testing.T) {
	t.Parallel()
	top := lab.NewStack(t)
	roots := map[*lab.Stack]string{
		top.Root("a", lab.Main(pet("p1", 1)+pet("p2", 2))): pet("q1", 1) + pet("q4", 4),
		top.Root("b", lab.Main(pet("p3", 3)+pet("p4", 4))): pet("q3", 3) + pet("q6", 6),
		top.Root("c", lab.Main(pet("p5", 5)+pet("p6", 6))): pet("q5", 5) + pet("q2", 2),
	}
	for root, refactored := range roots {
		root.Apply()
		root.Write("main.tf", refactored)
	}

	report := top.Run("--fix", "--recursive", "--allow", "review", "--format", "json").Report().Want(0)
	lab.WantEqual(t, "the number of findings", len(report.Findings()), 6)
	for root := range roots {
		changes := root.Plan().Changes
		lab.WantEqual(t, "the number of changes in "+root.Dir, len(changes), 1)
		for address, action := range changes {
			lab.WantEqual(t, "the action on "+address, action, "move")
		}
	}
}

// tfautomv skips its test of this situation.
func TestTwinsAreToldApartByWhatStays(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	config := func(first, second string) (hcl string) {
		for user, name := range map[string]string{"x": first, "y": second} {
			hcl += `resource "random_integer" "` + name + "\" {\n  min = 2\n  max = 2\n}\n" +
				`resource "random_pet" "` + user + `" { length = random_integer.` + name + ".result }\n"
		}
		return hcl
	}
	s := lab.NewStack(t, lab.Main(config("one", "two")+`resource "random_uuid" "old" {}`+"\n"+pet("old", 7)))
	s.Apply()
	s.Write("main.tf", config("red", "blue")+`resource "random_uuid" "new" {}`+"\n"+pet("new", 8))

	s.Fix("--allow", "review").Want(0)
	s.WantPlan(lab.Changes{
		"random_integer.red": "move", "random_integer.blue": "move", "random_uuid.new": "move",
		"random_pet.old": "delete", "random_pet.new": "create",
	})
	if !strings.Contains(s.Read("moved.tf"), "from = random_integer.one\n  to   = random_integer.red\n") {
		t.Errorf("the twins changed places:\n%s", s.Read("moved.tf"))
	}
}
