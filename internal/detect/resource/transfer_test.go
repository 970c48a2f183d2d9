package resource

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runner"
)

// rootWith returns a root in the given environment, whose plan has one action on a password.
func rootWith(t *testing.T, action, name, key, environment string) *detect.Pass {
	t.Helper()
	head := fmt.Sprintf(`{"mode":"managed","type":"random_password","name":%q,`, name)
	dir, values, entries := t.TempDir(), `"after":{"length":9},"after_unknown":{"result":true}`, ""
	config := fmt.Sprintf(`resource "random_password" %q { length = 9 }`, name)
	if action == "delete" {
		stored := fmt.Sprintf(`{"length":9,"result":%q}`, dir)
		config, values = "", `"before":`+stored
		entries = head + `"provider":"provider[\"registry.terraform.io/hashicorp/random\"]",` +
			`"instances":[{"index_key":` + key + `,"attributes":` + stored + `}]}`
	}
	detecttest.Write(t, dir, "main.tf", config)
	detecttest.Write(t, dir, "variables.tf", fmt.Sprintf(`variable "env" { default = %q }`, environment))
	return detecttest.PassOf(t, dir, runner.Recording{
		Plan: fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},`+
			`"resource_changes":[%s"index":%s,"change":{"actions":[%q],%s}}]}`, head, key, action, values),
		State: []byte(`{"version":4,"resources":[` + entries + `]}`),
	})
}

func TestWhichSecretsCrossBetweenRoots(t *testing.T) {
	for name, c := range map[string]struct {
		// Each other root is given as an action, a name, a key and an environment.
		key, others, want string
	}{
		"the same block":        {"null", "create db null prod", "sure"},
		"another name":          {"null", "create cache null prod", "guess"},
		"another environment":   {"null", "create db null dev", ""},
		"another user":          {`"alice"`, `create db "bob" prod`, ""},
		"two roots want it":     {"null", "create db null prod, create db null prod", "guess guess"},
		"two roots may give it": {"null", "create db null prod, delete db null prod", "guess"},
		"each in its own":       {"null", "create db null dev, delete db null dev, create db null prod", "sure"},
	} {
		t.Run(name, func(t *testing.T) {
			pass := rootWith(t, "delete", "db", c.key, "prod")
			for i, text := range strings.Split(c.others, ",") {
				words := strings.Fields(text)
				other := rootWith(t, words[0], words[1], words[2], words[3])
				pass.Others = append(pass.Others, detect.OtherRoot{
					Name: fmt.Sprint("root", i), State: other.State, Files: other.Snapshot,
					Plan: func(context.Context) (*detect.Pass, error) { return other, nil },
				})
			}
			var got []string
			for _, f := range detecttest.RunAll(t, pass, renamedRule) {
				for _, offered := range f.Fixes {
					got = append(got, map[bool]string{true: "guess", false: "sure"}[offered.Guess])
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("the fixes are %q, want %q", got, c.want)
			}
		})
	}
}
