package resource

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runner"
)

type shiftCase struct {
	// before and after are the lists. An item "a>b" is a, after a failed update to b.
	before, after string
	// argument takes the item, and expression picks it.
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
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			c.argument = cmp.Or(c.argument, "name")
			detecttest.Write(t, dir, "main.tf",
				fmt.Sprintf("resource \"acme_thing\" \"x\" {\ncount = var.n\n%s = %s\n}",
					c.argument, cmp.Or(c.expression, "var.items[count.index]")))
			pass := detecttest.PassOf(t, dir, c.recording())
			findings, got := detecttest.RunAll(t, pass, renamedRule), ""
			for _, f := range findings {
				got += "no fix"
				for _, offered := range f.Fixes {
					got = offered.Risk.String() + map[bool]string{true: " guess"}[offered.Guess] + " " +
						strings.Join(lists.Map(offered.Steps[0].(fix.Shift).All(), func(m fix.Relocation) string {
							return m.From.Key.Value().Text() + ">" + m.To.Key.Value().Text()
						}), " ")
				}
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			for _, outside := range pass.Plan.Drift {
				if !coveredBy(findings)[outside.Address] {
					t.Errorf("%s is left to be called drift", outside.Address)
				}
			}
		})
	}
}
