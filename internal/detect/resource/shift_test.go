package resource

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runner"
)

type shiftCase struct {
	// before and after are the lists. An item "a>b" is a, after a failed update to b.
	before, after string
	// versions are the lists in the earlier states, the newest first, each a minute older. One with "!" is a day older.
	versions string
	// argument is set to the item, and expression selects the item from the list.
	argument, expression string
	replaces             bool
	want                 string
}

func (c shiftCase) recording() runner.Recording {
	const head = `{"mode":"managed","type":"acme_thing","name":"x",`
	before, after := strings.Fields(c.before), strings.Fields(c.after)
	object := func(id, value string) string {
		if c.argument != "name" {
			id = "id-" + id
		}
		return fmt.Sprintf(`{"id":%q,%q:%q}`, id, c.argument, value)
	}
	var changes, drift, instances []string
	for i := range max(len(before), len(after)) {
		change := func(actions, was, is string) string {
			return fmt.Sprintf(head+`"index":%d,"change":{"actions":[%s],"before":%s,"after":%s}}`, i, actions, was, is)
		}
		if i >= len(before) {
			changes = append(changes, change(`"create"`, "null", object("", after[i])))
			continue
		}
		live, stored, failed := strings.Cut(before[i], ">")
		was := object(live, live)
		instances = append(instances,
			fmt.Sprintf(`{"index_key":%d,"attributes":%s}`, i, object(live, cmp.Or(stored, live))))
		if failed {
			drift = append(drift, change(`"update"`, object(live, stored), was))
		}
		switch {
		case i >= len(after):
			changes = append(changes, change(`"delete"`, was, "null"))
		case after[i] == live:
			changes = append(changes, change(`"no-op"`, was, was))
		case c.replaces:
			changes = append(changes, change(`"delete","create"`, was, object("", after[i])))
		default:
			changes = append(changes, change(`"update"`, was, object(live, after[i])))
		}
	}
	return runner.Recording{
		Plan: fmt.Appendf(nil,
			`{"format_version":"1.2","planned_values":{},"resource_changes":[%s],"resource_drift":[%s]}`,
			strings.Join(changes, ","), strings.Join(drift, ",")),
		State: fmt.Appendf(nil, `{"version":4,"resources":[`+head+
			`"provider":"provider[\"registry.terraform.io/hashicorp/acme\"]","instances":[%s]}]}`,
			strings.Join(instances, ",")),
	}
}

// saveVersions writes the earlier states as the local backend's backups.
func (c shiftCase) saveVersions(t *testing.T, dir string) {
	t.Helper()
	written := time.Now()
	for i, list := range strings.Split(c.before+","+c.versions, ",") {
		name := map[bool]string{true: "terraform.tfstate", false: fmt.Sprintf("terraform.tfstate.%d.backup", i)}[i == 0]
		c.before, written = strings.ReplaceAll(list, "!", ""), written.Add(-time.Minute)
		if strings.Contains(list, "!") {
			written = written.Add(-24 * time.Hour)
		}
		detecttest.Write(t, dir, name, string(c.recording().State))
		if err := os.Chtimes(filepath.Join(dir, name), written, written); err != nil {
			t.Fatal(err)
		}
	}
}

func describeStep(step fix.Step) string {
	if apply, ok := step.(fix.Apply); ok {
		return apply.Intents[0].Address.Key.Value().Text() + "=" + apply.Override.Text
	}
	return strings.Join(lists.Map(step.(fix.Shift).All(), func(m fix.Relocation) string {
		return m.From.Key.Value().Text() + ">" + m.To.Key.Value().Text()
	}), " ")
}

func TestShifts(t *testing.T) {
	for name, c := range map[string]shiftCase{
		"an item leaves":            {before: "a b c", after: "a c", want: "review 2>1 1>2"},
		"an item comes":             {before: "a b", after: "x a b", want: "review 0>1 1>2"},
		"two change places":         {before: "a b c", after: "b a c", want: "review 0>1 1>0"},
		"the last leaves":           {before: "a b c", after: "a b"},
		"an item is renamed":        {before: "a b c", after: "a x c"},
		"one leaves and one comes":  {before: "a b c", after: "b c d", want: "destructive guess 1>0 2>1 0>3"},
		"the same, by replacements": {before: "a b c", after: "b c d", replaces: true, want: "review 1>0 2>1 0>3"},
		"a rename beside a shift":   {before: "a b c", after: "x c", want: "review guess 2>1 1>2"},
		"the numbering changes":     {before: "n0 n1", after: "n1 n2", expression: `"n${count.index + 1}"`},
		"counters are raised":       {before: "1 2", after: "2 3", argument: "revision", replaces: true},
		"settings change places":    {before: "s l", after: "l s", argument: "size"},
		"one setting moves":         {before: "s l", after: "l", argument: "size", want: "review guess 1>0 0>1"},
		"settings that repeat":      {before: "s l l", after: "l l", argument: "size"},
		"every update failed":       {before: "a>x b>a", after: "x a b", want: "review 0>1 1>2"},
		"one update worked":         {before: "x b>a", after: "x a b", want: "no fix"},
		"only a failed one is left": {before: "a>b c", after: "b c", want: "no fix"},

		"one was renamed":        {before: "x b>a", after: "x a b", versions: "a b", want: "review 0=a"},
		"two were renamed":       {before: "x a c>b", after: "x a b c", versions: "a b c", want: "review 1=b"},
		"one has its name again": {before: "x b c>b", after: "x a b c", versions: "x a c>b, a b c", want: "review 0=a"},
		"all have their names":   {before: "a b>a", after: "x a b", versions: "x b>a, a b", want: "review 0>1 1>2"},
		"saved during the apply": {before: "x b>a", after: "x a b", versions: "x b, !a b", want: "review 0=a"},
		"renamed on purpose":     {before: "x b>a", after: "x a b", versions: "!x b, a b", want: "review 1>2"},
		"renamed by hand too":    {before: "x y c>b", after: "x a b c", versions: "a b c", want: "no fix"},
		"all are moved":          {before: "a x b>a", after: "y x b", versions: "x b>a, x b"},
		"the last was destroyed": {before: "a b>c", after: "a c", versions: "a b c", want: "destructive 1>2"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			c.argument = cmp.Or(c.argument, "name")
			detecttest.Write(t, dir, "main.tf",
				fmt.Sprintf("resource \"acme_thing\" \"x\" {\ncount = var.n\n%s = %s\n}",
					c.argument, cmp.Or(c.expression, "var.items[count.index]")))
			if c.versions != "" {
				c.saveVersions(t, dir)
			}
			pass := detecttest.PassOf(t, dir, c.recording())
			findings, got := detecttest.RunAll(t, pass, renamedRule), ""
			for _, f := range findings {
				got += "no fix"
				for _, offered := range f.Fixes {
					got = offered.Risk.String() + map[bool]string{true: " guess"}[offered.Guess] + " " +
						describeStep(offered.Steps[0])
				}
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			for _, outside := range pass.Plan.Drift {
				if c.want != "" && !coveredBy(findings)[outside.Address] {
					t.Errorf("%s is left to be called drift", outside.Address)
				}
			}
		})
	}
}

// An apply has created the last password, and then failed at the roles.
func TestAPasswordThatWasMadeTooEarlyStepsAside(t *testing.T) {
	const config = `
resource "random_password" "x" { count = 2 }
resource "acme_role" "x" {
  count    = 2
  name     = var.roles[count.index]
  password = random_password.x[count.index].result
}`
	const password = `{"result":"r"}`
	findings := detecttest.RunAll(t, rootOf(t, config,
		plannedObject{"random_password", "0", password, password},
		plannedObject{"random_password", "1", password, password},
		plannedObject{"acme_role", "0", `{"id":"red","name":"red"}`, `{"id":"red","name":"new"}`},
		plannedObject{"acme_role", "1", "", `{"name":"red"}`}), renamedRule)
	offered := findings[0].Fixes[0]
	if got := describeStep(offered.Steps[0]); got != "0>1 0>1 1>2" || offered.Risk != fix.Destructive {
		t.Errorf("the moves are %q at the risk %s", got, offered.Risk)
	}
}
