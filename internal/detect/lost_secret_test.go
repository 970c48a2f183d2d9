package detect_test

import (
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect/detecttest"
)

func TestOverwrittenSecret(t *testing.T) {
	const generator = `{"mode":"managed","type":"random_password","name":"p","change":{"actions":["create"],` +
		`"after":{},"after_unknown":{"result":true},"after_sensitive":{"result":true}}}`
	const generated = "key = random_password.p.result"
	live, known, unknown := attr.String("live"), attr.String("known").AsSensitive(), attr.Unknown().AsSensitive()
	change := func(argument string, before, after attr.Value) attr.Difference {
		return attr.Difference{Path: attr.Path{argument}, Before: before, After: after}
	}
	bump := change("key_wo_version", attr.Value{}, attr.Int(1))
	for name, tt := range map[string]struct {
		body       string
		difference attr.Difference
		want       string // the argument, and where its new value comes from
	}{
		"generated anew":          {generated, change("key", live, unknown), "key random_password.p"},
		"generated, and not read": {generated, change("key", attr.Value{}, unknown), "key random_password.p"},
		"set to another value":    {`key = "known"`, change("key", live, known), "key"},
		"set, and not read":       {`key = "known"`, change("key", attr.Value{}, known), ""},
		"not a secret":            {`key = "plain"`, change("key", live, attr.String("plain")), ""},
		"ignored":                 {generated + "\nlifecycle { ignore_changes = [key] }", change("key", live, unknown), ""},
		"write-only, generated":   {"key_wo = random_password.p.result", bump, "key_wo random_password.p"},
		"write-only, set":         {`key_wo = "known"`, bump, ""},
	} {
		main := block(tt.body) + `resource "random_password" "p" {}`
		pass := root{files: mainFile(main), changes: []string{generator}}.pass(t)
		secret, lost := pass.OverwrittenSecret(detecttest.Address(t, "a_b.c"), []attr.Difference{tt.difference})
		if got := strings.TrimSpace(secret.Argument + " " + secret.From.String()); got != tt.want || lost != (got != "") {
			t.Errorf("%s: got %q and %t, want %q", name, got, lost, tt.want)
		}
	}
}
