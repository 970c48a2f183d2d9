//go:build unix

package refactor_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
)

func TestAnAmbiguousMatchIsChosenInTheApp(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`resource "terraform_data" "old" {}`))
	s.Apply()
	s.Write("main.tf", "resource \"terraform_data\" \"first\" {}\nresource \"terraform_data\" \"second\" {}\n")

	app := screen.Start(t, s.Command(), screen.Options{})
	app.Await("Possibly renamed", "r rescan")
	app.Type(screen.Tab, screen.Enter)
	app.Await("Press y to run")
	app.Type("y")
	app.Await("Repaired")
	if blocks := s.Read("moved.tf"); !strings.Contains(blocks, "terraform_data.second") ||
		strings.Contains(blocks, "first") {
		t.Errorf("the choice was not followed:\n%s", blocks)
	}
}
