package soak

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/lab"
)

func taint(e *estate, form string) { e.brokenStack().Terraform("taint", e.address(form)).WantExit(0) }

func forget(e *estate, form string) {
	e.pull(brokenSite) // to learn its secrets before they leave the state
	e.brokenStack().Terraform("state", "rm", e.address(form)).WantExit(0)
}

func (e *estate) forcePush(state string) {
	stack := e.brokenStack()
	stack.Write("pushed.tfstate", state)
	stack.Terraform("state", "push", "-force", "pushed.tfstate").WantExit(0)
	stack.Remove("pushed.tfstate")
}

// rewriteState returns a step that replaces a text in the state, to imitate another version of a provider.
func rewriteState(old, replacement string) step {
	return func(e *estate, _ string) {
		text := e.pull(brokenSite).text
		if !strings.Contains(text, old) {
			e.t.Fatalf("the state does not contain %s", old)
		}
		e.forcePush(strings.ReplaceAll(text, old, replacement))
	}
}

func forgetAllButMounts(e *estate, _ string) { loseState(e, exceptMounts) }

func loseState(e *estate, form string) {
	e.pull(brokenSite) // to learn its secrets before they leave the state
	if form == entirely {
		e.deleteState()
		return
	}
	args := []string{"state", "rm", e.config.Address("random_password.user")}
	for _, name := range []string{"vault_kv_secret_v2.db", "vault_kv_secret_v2.user"} {
		args = append(args, e.config.Address(name))
	}
	e.brokenStack().Terraform(append(args, e.address(policy))...).WantExit(0)
}

var certificateRequest = regexp.MustCompile(`"csr": "[^"]+"`)

// signRecoveredRequest empties each csr in the state, as the recovery of a CA does, and then asks for a new signature.
func signRecoveredRequest(e *estate, _ string) {
	e.forcePush(certificateRequest.ReplaceAllString(e.pull(brokenSite).text, `"csr": ""`))
	e.edit(func(c *config) { c.AuthorityRenamed = true })
}

func removeOldData(e *estate, _ string) { e.edit(func(c *config) { c.OldData = false }) }

func truncateState(e *estate, _ string) {
	e.postgres.Query("UPDATE " + firstRoot + ".states SET data = left(data, 400) WHERE name = 'default'")
}

// mergeStates lets git merge two branches of a local state. Each branch has added the password of one user.
func mergeStates(e *estate, form string) {
	stack, whole := e.brokenStack(), e.pull(brokenSite)
	var passwords []string
	for _, r := range whole.resources {
		if strings.Contains(r.address, "random_password.user[") {
			passwords = append(passwords, r.address)
		}
	}
	dir := e.top.Home + "/"
	ours, base, theirs := dir+"ours", dir+"base", dir+"theirs"
	for file, lacks := range map[string][]string{ours: passwords[:1], base: passwords, theirs: passwords[1:]} {
		stack.Write(file, whole.text)
		stack.Terraform(slices.Concat([]string{"state", "rm", "-state=" + file}, lacks)...).WantExit(0)
	}
	args := []string{"git", "merge-file", "--stdout", ours, base, theirs}
	if form == withBase {
		args = append(args, "--diff3")
	}
	merged := lab.Exec(e.t, stack.Program("/usr/bin/env", args...)).WantOutput("<<<<<<<")
	stack.Write("terraform.tfstate", merged.Stdout)
}
