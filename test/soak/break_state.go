package soak

import (
	"fmt"
	"regexp"
	"strings"
)

func taint(e *estate, form string) { e.brokenStack().Terraform("taint", e.address(form)).WantExit(0) }

func forget(e *estate, form string) {
	e.pull(brokenSite) // to learn its secrets before they leave the state
	e.brokenStack().Terraform("state", "rm", e.address(form)).WantExit(0)
}

var serial = regexp.MustCompile(`"serial": \d+`)

// loseWrite imitates an apply that cannot save its state. Each attempt to save raises the serial in errored.tfstate.
func loseWrite(e *estate, form string) {
	stack := e.brokenStack()
	saved := stack.State().Text
	e.edit(func(c *config) { c.LatePolicy = true })
	stack.Apply()
	unsaved := stack.State()
	e.forcePush(saved)
	if form == laterRotation {
		e.edit(func(c *config) { c.LatePolicy = false })
		stack.Apply("-replace=" + e.address(password))
		e.edit(func(c *config) { c.LatePolicy = true })
	}
	const tries = 20
	raised := fmt.Sprintf(`"serial": %d`, unsaved.Serial+tries)
	stack.Write("errored.tfstate", serial.ReplaceAllString(unsaved.Text, raised))
}

// rollBack rotates a password, and then pushes the state from before the rotation.
func rollBack(e *estate, _ string) {
	old := e.pull(brokenSite).text
	e.brokenStack().Apply("-replace=" + e.address(password))
	e.healthy = e.read().live
	e.forcePush(old)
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
	stack := e.brokenStack()
	e.pull(brokenSite) // to learn its secrets before they leave the state
	switch {
	case form == exceptMounts:
		args := []string{"state", "rm", e.config.Address("random_password.user")}
		for _, name := range []string{"vault_kv_secret_v2.db", "vault_kv_secret_v2.user"} {
			args = append(args, e.config.Address(name))
		}
		stack.Terraform(append(args, e.address(policy))...).WantExit(0)
	case e.postgres != nil:
		e.postgres.Query("DELETE FROM " + firstRoot + ".states WHERE name = 'default'")
	default:
		stack.Remove("terraform.tfstate")
	}
}
