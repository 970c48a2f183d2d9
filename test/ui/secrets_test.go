//go:build unix

package ui_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
	"tfrepair/internal/lab/tools"
)

const plantedStack = `variable "password" {
  description = "The database's password"
  sensitive   = true
}

resource "vault_mount" "kv" {
  path        = "kv"
  type        = "kv"
  description = "app secrets"
}

resource "vault_kv_secret" "db" {
  path      = "${vault_mount.kv.path}/db"
  data_json = jsonencode({ password = var.password })
}
`

func TestSecretsAndEscapesStayOffTheScreen(t *testing.T) {
	t.Parallel()
	const typed, live = "PLANTED-typed-7f3a", "PLANTED-live-91c2"
	const title, erase = "\x1b]0;planted\a", "\x1b[3J"
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(plantedStack))
	s.Apply("-var=password=" + typed)
	vault.Write("kv/db", lab.Data{"password": live})
	vault.Write("sys/mounts/kv/tune", lab.Data{"description": "see " + typed + title + erase})

	// Nothing is wrapped or scrolled out of sight on a screen of this size.
	app := screen.Start(t, s.Command(), screen.Options{Width: 300, Height: 100})
	app.Await("var.password", "The database's password", "input is hidden")
	app.Type(typed)
	app.Await("> " + strings.Repeat("*", len(typed)))
	app.Type(screen.Enter)
	app.Await("1 of 2", "data_json", idle)
	app.Type("j")
	app.Await("2 of 2", "see (sensitive)")
	app.Type("k", " ", " ", screen.Enter)
	confirm(app, "Repaired", "2 fixed")
	app.Type("h")
	app.Await("History")
	app.Type("q")
	app.WantExit(0)

	wantNeverSent(t, app, "PLANTED", "7f3a", "91c2", title, erase)
	if got := vault.Read("kv/db")["password"]; got != typed {
		t.Errorf("the repair wrote %q", got)
	}
	for _, call := range s.Calls() {
		if strings.Contains(strings.Join(call, " "), typed) {
			t.Errorf("Terraform was run with %q", call)
		}
	}
}

func TestEditAndIgnore(t *testing.T) {
	t.Parallel()
	s, _ := halfMadeMount(t)
	s.Write("my notes.tf", "\n\noutput \"broken\" { value = local.missing }\n")
	editor := filepath.Join(s.Bin, "editor")
	if err := tools.WriteScript(editor,
		`printf 'editing %s of %s: ' "$1" "${2##*/}"; read -r line; echo "$line" >"$2"`); err != nil {
		t.Fatal(err)
	}
	s.Setenv("EDITOR", editor)
	app := open(t, s)
	app.Await("Plan failed", "my notes.tf:3")
	app.Type("x", "later", screen.Enter)
	app.Await("cannot be ignored")
	app.Type("e")
	app.Await("editing +3 of my notes.tf:")
	app.Type("# mended", screen.Enter)

	app.Await("╭ Orphaned mount", idle)
	app.Type("x", "the platform team's", screen.Enter)
	app.Await("The ignore block is in .tfrepair.hcl")
	app.Type("q")
	app.WantExit(0)
	if rules := s.Read(".tfrepair.hcl"); !strings.Contains(rules, "the platform team's") {
		t.Errorf("the rules are\n%s", rules)
	}
	s.Run("check").WantExit(0)
}
