package hooks_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
)

func TestPreCommit(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	preCommit, source := lab.Tool(t, tools.PreCommit), published(t)
	repo, root, vault := halfMade(t, "infra")
	repo.Write(".gitignore", ".terraform\n*.tfstate*\n")
	repo.Write(".pre-commit-config.yaml",
		strings.NewReplacer("/path/to/tfrepair", source.Dir, "COMMIT",
			tag).Replace(recipe(t, ".pre-commit-config.yaml"))+
			"      - id: tfrepair-system\n")
	commitAll(t, repo)
	run := func(stack *lab.Stack, hook string, args ...string) lab.Result {
		t.Helper()
		// With colour, pre-commit gives the hook a pseudo-terminal that answers nothing.
		args = append([]string{"run", hook, "--all-files", "--color=always"}, args...)
		return lab.Exec(t, withGo(t, stack).With(lab.Env{"TERM": "xterm-256color"}).Program(preCommit, args...))
	}

	run(repo, "tfrepair-system", "--hook-stage=pre-push").WantExit(1).
		WantOutput(orphaned, "infra/main.tf", "exit code: 2").
		WantNoOutput("\x1b]11;?", "\x1b[c", "\x1b[6n", "\x1b[?1049h")
	run(repo, "tfrepair-system").WantOutput("No hook with id")

	// A push that only deletes a file has no file for the hook to match.
	root.Write("gone.tf", "")
	commitAll(t, repo)
	git(t, repo, "rm", "--quiet", "infra/gone.tf")
	commitAll(t, repo)
	lab.Exec(t, repo.Program(preCommit, "run", "tfrepair-system", "--hook-stage=pre-push", "--from-ref=HEAD~",
		"--to-ref=HEAD")).WantExit(1).WantOutput(orphaned)

	// This hook must work with the binary that pre-commit builds.
	repo.Remove(repo.Bin + "/tfrepair")
	run(repo, "tfrepair", "--hook-stage=manual").WantExit(1).WantOutput(orphaned)
	if configured(vault) {
		t.Fatal("a hook repaired the mount")
	}
	root.Fix().Want(0)
	run(repo, "tfrepair", "--hook-stage=pre-push").WantExit(0).WantOutput("Passed")
}
