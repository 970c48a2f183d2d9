package runlog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lists"
)

// underTerragrunt returns an apply as Terragrunt 1.0.6 printed it in /ci/infra/live. The
// units app and db/main each make one resource and fail on terraform_data.job; ok makes that one.
func underTerragrunt(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "terragrunt-"+name+".log"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// An outcome has the addresses that were created, and the end of each error.
type outcome struct {
	Created, Errors []string
	Omissions       int
}

func wantOutcome(t *testing.T, text, unit string, want outcome) {
	t.Helper()
	log, err := ReadUnit(strings.NewReader(text), Unit{Dir: "/home/me/code/" + unit, InRepository: unit})
	if err != nil || !log.Recognised() {
		t.Fatalf("%s: nothing was recognised: %v", unit, err)
	}
	got := outcome{Omissions: len(log.Omissions())}
	got.Created = append(got.Created, lists.Map(log.Created(), func(c Creation) string { return c.Address })...)
	for _, d := range log.Errors() {
		_, output, _ := strings.Cut(d.Text(), "Output: ")
		got.Errors = append(got.Errors, d.Address+": "+output)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", unit, diff)
	}
}

func refused(name string) outcome {
	return outcome{
		Created: []string{"terraform_data.made_" + name}, Errors: []string{"terraform_data.job: " + name + " was refused"},
	}
}

func TestEachUnitGetsItsOwnPartOfARunOfAll(t *testing.T) {
	for _, name := range []string{"all-pretty", "all-json"} {
		for _, form := range []string{"Jenkins", "Cloud Build", "CI's own last word"} {
			t.Run(name+"/"+form, func(t *testing.T) {
				text := forms[form](underTerragrunt(t, name))
				wantOutcome(t, text, "live/app", refused("app"))
				wantOutcome(t, text, "live/db/main", refused("main"))
				wantOutcome(t, text, "live/ok", outcome{Created: []string{"terraform_data.job"}})
				wantOutcome(t, text, "live/main", outcome{Omissions: 1})
			})
		}
	}
}

func TestTerragruntsJSONOfOneUnit(t *testing.T) {
	text := underTerragrunt(t, "one-json")
	wantOutcome(t, text, "live/app", refused("app"))
	if errs := read(t, text).Errors(); len(errs) != 1 {
		t.Errorf("with no unit asked for, got %+v", errs)
	}
}

func TestEventsOfManyUnitsAreGivenToNone(t *testing.T) {
	wantOutcome(t, underTerragrunt(t, "all-events"), "live/ok", outcome{Omissions: 1})
}

func TestWhichLinesAreAUnits(t *testing.T) {
	failing := func(unit, output string) []string {
		prefix := "10:19:47.854 STDERR " + unit + "tofu: "
		box := "╷\n│ Error: failed\n│\n│   with a_b.c,\n│\n│ Output: " + output + "\n╵\n"
		return strings.SplitAfter(eachLine(prefix, "")(box), "\n")
	}
	for name, units := range map[string][2]string{
		"a shorter name that also fits": {"[prod/app] ", "[app] "},
		"a dependency of a single unit": {"", "[../../app] "},
		"a dependency below the unit":   {"", "[db] "},
		"the unit that holds the run":   {"[app] ", ""},
		"absolute names":                {"[/ci/prod/app] ", "[/ci/test/app] "},
		"Windows":                       {`[.\prod\app] `, `[.\test\app] `},
	} {
		t.Run(name, func(t *testing.T) {
			var text strings.Builder
			theirs := failing(units[1], "theirs")
			for i, line := range failing(units[0], "ours") {
				text.WriteString(line + theirs[i])
			}
			wantOutcome(t, text.String(), "prod/app", outcome{Errors: []string{"a_b.c: ours"}})
		})
	}
	const quoted = `{"time":"now","level":"error","msg":"Error: no"}`
	wantOutcome(t, "Error: failed\n\n  with a_b.c,\n\nOutput:\n"+quoted+"\n", "app",
		outcome{Errors: []string{"a_b.c: " + quoted}})
	wantOutcome(t, "10:19:47.854 INFO   - Unit app\n"+hook("apply_complete", "create", "a_b.c", "1"), "app",
		outcome{Created: []string{"a_b.c"}})
}
