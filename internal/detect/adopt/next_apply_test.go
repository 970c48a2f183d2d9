package adopt

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/addrs"
)

const nextApplyCatalogue = `
import_id "a_named" { ids = [name] }
import_id "a_failing" { second_create = "fails" }
import_id "a_repeated" { second_create = "takes_over" }
import_id "a_alike" { look_up = { size = size } }
import_id "a_token" { second_create = "duplicates" }
import_id "a_disk" { second_create = "duplicates" }
stateful "a_disk" { holds = "files" }`

// configOf declares the resources.
func configOf(resources []scripted) string {
	var text strings.Builder
	for _, r := range resources {
		resourceType, name, _ := strings.Cut(r.address, ".")
		fmt.Fprintf(&text, "resource %q %q {\n", resourceType, name)
		for _, argument := range slices.Sorted(maps.Keys(r.values)) {
			value, _ := json.Marshal(r.values[argument]) // strings, and maps of strings
			fmt.Fprintf(&text, "%s = %s\n", argument, value)
		}
		blocks := map[string]string{}
		for argument, parent := range r.takes {
			if block, nested, ok := strings.Cut(argument, "."); ok {
				blocks[block] += fmt.Sprintf("%s = %s.id\n", nested, parent)
			} else {
				fmt.Fprintf(&text, "%s = %s.id\n", argument, parent)
			}
		}
		for block, body := range blocks {
			fmt.Fprintf(&text, "%s = {\n%s}\n", block, body)
		}
		text.WriteString("}\n")
		if r.secret != "" {
			fmt.Fprintf(&text, "output %q { value = %s.%s }\n", resourceType, r.address, r.secret)
		}
	}
	return text.String()
}

func TestWhatIsLeftIsAnErrorIfTheNextApplyWouldSufferFromIt(t *testing.T) {
	project, err := config.Parse(config.Name, []byte(nextApplyCatalogue), nil)
	if err != nil {
		t.Fatal(err)
	}
	named := func(name, id string, inState bool) scripted {
		return scripted{address: "a_named." + name, values: fields{"name": name}, id: id, inState: inState}
	}
	orphan, held, fresh := named("orphan", "orphan", false), named("held", "held", true), named("new", "", false)
	failing, unknown := scripted{address: "a_failing.x"}, scripted{address: "a_unknown.x"}
	password := scripted{address: "random_password.x", secret: "result"}
	token := scripted{address: "a_token.x", secret: "token"}
	alike := scripted{address: "a_alike.x", id: "alike", values: fields{"size": "s"}, live: fields{"size": "l"}}
	taking := func(r scripted, parent string) scripted {
		r.takes = map[string]string{"input": parent}
		return r
	}
	pet := scripted{address: "random_pet.x"}
	petNamed := scripted{address: "a_named.pet", takes: map[string]string{"name": pet.address}}
	adopted := named("adopted", "adopted", true) // the journal shows its import
	opts := detect.Options{Project: project, ReadPastFixes: func() []detect.PastFix {
		return []detect.PastFix{
			{Imported: []addrs.Address{detecttest.Address(t, adopted.address)}, Time: time.Now()},
			{Imported: []addrs.Address{detecttest.Address(t, held.address)}, Time: time.Now().AddDate(0, 0, -2)},
		}
	}}
	type root = []scripted
	for name, tt := range map[string]struct {
		resources root
		want      string // for the last of them
	}{
		"a create that fails":           {root{orphan, failing}, "error"},
		"the same after the fix":        {root{adopted, failing}, "error"},
		"a look-alike, in a lost state": {root{orphan, alike}, "error"},
		"a look-alike of a new object":  {root{held, alike}, "warning"},
		"a type that nothing knows":     {root{orphan, unknown}, "error"},
		"a create that takes over":      {root{orphan, {address: "a_repeated.x"}}, "warning"},
		"a duplicate with no data":      {root{orphan, {address: token.address}}, "warning"},
		"a duplicate of data":           {root{orphan, {address: "a_disk.x"}}, "error"},
		"a new object for data":         {root{held, {address: "a_disk.x"}}, "warning"},
		"a state that is whole":         {root{held, failing}, "warning"},
		"a root that is half new":       {root{orphan, fresh, failing}, "warning"},
		"a create with a new value":     {root{orphan, token, taking(failing, token.address)}, "warning"},

		"a fixed name and a new value": {
			root{orphan, token, taking(scripted{address: failing.address, values: fields{"name": "n"}}, token.address)},
			"error",
		},
		"a child of a lost parent": {
			root{held, named("more", "more", true), orphan, taking(failing, orphan.address)}, "error",
		},
		"a password, days after the fix": {root{held, password}, ""},

		"a token, in a lost state":      {root{orphan, token}, "error"},
		"a token in a new root":         {root{fresh, token}, "warning"},
		"a password, in a lost state":   {root{orphan, password}, "error"},
		"a password after the fix":      {root{adopted, password}, "error"},
		"a password that nothing takes": {root{orphan, {address: password.address}}, ""},
		"a password in a new root":      {root{fresh, password}, ""},
		"a password for what exists":    {root{taking(held, password.address), password}, "error"},
		"a password for what is new":    {root{orphan, adopted, taking(fresh, password.address), password}, ""},
		"a password for what may exist": {root{orphan, taking(unknown, password.address), password}, "error"},

		"a random name that nothing takes": {root{orphan, pet}, ""},
		"a random name, in a lost state":   {root{orphan, petNamed, pet}, "error"},
		"a random name after the fix":      {root{adopted, petNamed, pet}, "error"},
		"a random name, and nothing else":  {root{petNamed, pet}, "error"},
		"a random name in a new root":      {root{fresh, petNamed, pet}, ""},
		"a random value that is no name":   {root{orphan, taking(named("other", "", false), pet.address), pet}, ""},
	} {
		s := &script{t: t, resources: tt.resources}
		s.read = func(string, attr.Value) (string, string) { return `{"id": "alike"}`, "" }
		findings := s.findings(configOf(tt.resources), opts)
		if got := verdicts(findings)[tt.resources[len(tt.resources)-1].address]; got != tt.want {
			t.Errorf("%s: got %q, want %q, among %v", name, got, tt.want, verdicts(findings))
		}
	}
}

func TestASecretThatAwaitsDeletionFailsTheNextApply(t *testing.T) {
	const address = "aws_secretsmanager_secret.s"
	log := logOf(t, `Error: creating Secrets Manager Secret (binned): InvalidRequestException: You can't create this `+
		`secret because a secret with this name is already scheduled for deletion.

  with `+address+`,
  on main.tf line 1, in resource "aws_secretsmanager_secret" "s":
`)
	for name, tt := range map[string]struct {
		secret scripted
		want   map[string]string
	}{
		"held": {
			scripted{values: fields{"name": "binned"}}, map[string]string{"awaits-deletion:" + address: "error"},
		},
		"renamed since": {scripted{values: fields{"name": "other"}}, map[string]string{}},
		"made since":    {scripted{values: fields{"name": "binned"}, inState: true}, map[string]string{}},
	} {
		tt.secret.address = address
		s := &script{t: t, resources: []scripted{tt.secret}}
		pass := s.pass(configOf(s.resources), detect.Options{Log: log})
		findings := detecttest.Run(t, detect.ApplyFailed(Causes()...), pass)
		if diff := cmp.Diff(tt.want, verdicts(findings)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		for _, f := range findings {
			detecttest.WantSaid(t, f, "restore-secret --secret-id binned")
		}
	}
}
