package soak

import (
	"fmt"
	"regexp"
)

func taint(e *estate, form string) { e.victim().Terraform("taint", e.address(form)).WantExit(0) }

func forget(e *estate, form string) {
	e.pull(victimSite) // its secrets stay secret
	e.victim().Terraform("state", "rm", e.address(form)).WantExit(0)
}

var serial = regexp.MustCompile(`"serial": \d+`)

// loseWrite leaves what an apply does that cannot save its state. Each of its tries raises the serial.
func loseWrite(e *estate, form string) {
	stack := e.victim()
	stack.Write("saved.tfstate", stack.State().Text)
	e.edit(func(c *config) { c.LatePolicy = true })
	stack.Apply()
	unsaved := stack.State()
	stack.Terraform("state", "push", "-force", "saved.tfstate").WantExit(0)
	stack.Remove("saved.tfstate")
	if form == laterRotation {
		e.edit(func(c *config) { c.LatePolicy = false })
		stack.Apply("-replace=" + e.address(password))
		e.edit(func(c *config) { c.LatePolicy = true })
	}
	const tries = 20
	raised := fmt.Sprintf(`"serial": %d`, unsaved.Serial+tries)
	stack.Write("errored.tfstate", serial.ReplaceAllString(unsaved.Text, raised))
}

func loseState(e *estate, form string) {
	stack := e.victim()
	e.pull(victimSite) // its secrets stay secret
	switch {
	case form == inPart:
		args := []string{"state", "rm", e.config.address("random_password.user")}
		for _, name := range []string{"vault_kv_secret_v2.db", "vault_kv_secret_v2.user"} {
			args = append(args, e.config.address(name))
		}
		stack.Terraform(append(args, e.address(policy))...).WantExit(0)
	case e.postgres != nil:
		e.postgres.Query("DELETE FROM " + firstRoot + ".states WHERE name = 'default'")
	default:
		stack.Remove("terraform.tfstate")
	}
}
