package soak

import (
	"fmt"
	"regexp"
	"strings"

	"tfrepair/internal/lab"
)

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

// targeting returns the flags of an apply that leaves the effects of earlier breakages alone.
func (e *estate) targeting(address string) []string {
	flags := []string{"-target=" + address}
	if e.config.Moved == pending { // Terraform refuses to leave a move out
		for _, end := range []string{"vault_policy.former", "vault_policy.app"} {
			flags = append(flags, "-target="+e.config.Address(end))
		}
	}
	return flags
}

// changeFileDuringApply runs an apply in which a provisioner writes a file that the plan has already read.
func changeFileDuringApply(e *estate, form string) {
	stack := e.brokenStack()
	stack.Write("bundle.txt", "first build")
	e.edit(func(c *config) { c.Bundle, c.AlwaysBuilt = true, form == everyTime })
	stack.Write(logFile, stack.ApplyFails("inconsistent", e.targeting("terraform_data.upload")...).Output())
}

// killLockHolder kills an apply that has the lock. The apply asks for a variable after it takes the lock and before
// it plans, so this works even if the plan would fail.
func killLockHolder(e *estate, _ string) {
	e.brokenStack().With(lab.Env{"TF_VAR_password": ""}).
		KillApply(func(output string) bool { return strings.Contains(output, "Enter a value") })
}
