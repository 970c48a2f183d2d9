package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tfrepair/internal/cli"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestTheRuleReferenceIsCurrent(t *testing.T) {
	if read(t, "../../../docs/rules.md") != string(ruleReference()) {
		t.Error("docs/rules.md is stale; run `make docs`")
	}
}

func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	dir := t.TempDir()
	if err := run([]string{"man", dir}); err != nil {
		t.Fatal(err)
	}
	usage, root := read(t, "../../../docs/usage.md"), cli.Command()
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if cmd.Hidden {
			continue
		}
		page := read(t, dir, pageName(cmd)+".1")
		if !strings.Contains(usage, "`"+cmd.CommandPath()) {
			t.Errorf("docs/usage.md lacks %s", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(page, roff("--"+flag.Name)+`\fR`) || !strings.Contains(usage, "`--"+flag.Name) {
				t.Errorf("the manual page of %s, or docs/usage.md, lacks --%s", cmd.CommandPath(), flag.Name)
			}
		})
	}
}

func TestRoffKeepsTextFromBeingARequest(t *testing.T) {
	if got, want := roff(".tfrepair.hcl\n'a' --b \\c"), `\&.tfrepair.hcl`+"\n"+`\(aqa\(aq \-\-b \ec`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
