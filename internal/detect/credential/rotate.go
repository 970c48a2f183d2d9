package credential

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// offerRotation gives the finding the fix that replaces the credential with one that is valid
// beyond a deadline. If that fix is not possible, it adds advice that says why.
func (s *credentialIndex) offerRotation(f *detect.Finding, c *credential, risk fix.Risk, deadline time.Time) {
	rotation := fix.Fix{Kind: fix.KindRotate, Risk: risk, Title: "Rotate the token"}
	obstacle := s.obstacle(c)
	if date, fixed := s.fixedDate(c); fixed && !date.After(deadline) {
		f.Location = s.dateArgument(c).Location
		f.Evidence = append(f.Evidence, fmt.Sprintf(
			"%s sets %s to the fixed date %s, so a replacement would expire at the same time",
			f.Location, c.kind.FixedDate, words.Time(date)))
		block := s.EditBlock(c.address)
		block.Replaces = []addrs.Address{c.address}
		var why string
		rotation, why = s.dateEdit(c, block, deadline)
		rotation.Title += " and rotate the token"
		obstacle = sentences(obstacle, why)
	}
	if obstacle != "" {
		f.Advice = sentences(f.Advice, obstacle)
		return
	}
	intent := fix.Intent{Address: c.address, Force: true, Actions: []tfplan.Action{tfplan.Replace, tfplan.Create}}
	if s.dropped(c.object) {
		// If the fix's plan does find the credential, the credential must not be replaced.
		intent.Actions = []tfplan.Action{tfplan.Create}
	}
	s.offer(f, c, intent, rotation)
}

// obstacle says why tfrepair must not or cannot replace the credential, or returns "".
func (s *credentialIndex) obstacle(c *credential) string {
	switch exists := c.stored != nil && !s.dropped(c.object); {
	case c.kind.NeverReplace != "":
		return fmt.Sprintf(
			"tfrepair never replaces a %s: %s. Renew its token by other means, or apply it yourself with -target.",
			c.address.Type, c.kind.NeverReplace)
	case exists && s.Config.Resource(c.address).Lifecycle().PreventDestroy:
		return "The resource has prevent_destroy, which tfrepair does not override. Remove that setting, or delete " +
			"the token on its server, and run tfrepair again."
	case c.change == nil && len(c.issuer.errors) > 0:
		return fmt.Sprintf("Provider %s, which would create the new token, fails too. Repair that provider first.",
			c.issuer.address)
	}
	return ""
}

// offer adds the targeted apply as the last step of a fix, and raises the fix's risk if the apply requires that.
func (s *credentialIndex) offer(f *detect.Finding, c *credential, intent fix.Intent, repair fix.Fix) {
	newSecret := slices.ContainsFunc(intent.Actions, tfplan.Action.Creates)
	apply := fix.Apply{Intents: []fix.Intent{intent}, Upstream: true, DestroyFirst: newSecret && s.clashesWithItself(c)}
	review := func(why string) { repair.Risk, f.Evidence = max(repair.Risk, fix.Review), append(f.Evidence, why) }
	if c.kind.Verified != config.VerifiedRan {
		review("tfrepair's handling of " + c.address.Type + " has never been run against its provider")
	}
	if apply.DestroyFirst {
		const why = "the token has create_before_destroy and a fixed name, so the old token must be destroyed first"
		if c.proved {
			f.Evidence = append(f.Evidence, why)
		} else {
			review(why)
		}
	}
	for _, change := range s.AlsoApplied(s.Plan, c.address) {
		review(fmt.Sprintf("a targeted apply would also %s %s", change.Action, change.Address))
		if s.dropped(object{address: change.Address}) {
			f.Covers = append(f.Covers, change.Address) // the credential was deleted together with this object
		}
		// The time provider's resources exist only in the state, and get a new time by being replaced.
		if change.Action == tfplan.Replace && strings.HasPrefix(change.Address.Type, "time_") {
			apply.Intents = append(apply.Intents, detect.AsPlanned(change))
		}
	}
	var intermediates []addrs.Address
	if newSecret {
		intermediates = c.intermediates()
	}
	for _, intermediate := range intermediates {
		if intermediate.Type != "terraform_data" {
			review(fmt.Sprintf("%s passes the secret on, and must be applied together with the token", intermediate))
		}
		apply.Intents = append(apply.Intents, fix.Intent{
			Address: intermediate, Actions: []tfplan.Action{tfplan.Update, tfplan.Create},
		})
	}
	if held := s.consumers()[c]; newSecret && held != nil && c.stored != nil {
		f.Evidence = append(f.Evidence, held.evidence())
		repair.Afterwards = held.afterwards()
	}
	repair.Steps = append(repair.Steps, apply)
	f.Fixes = []fix.Fix{repair}
}

// clashesWithItself reports whether the new credential would be created while the
// old credential still has the same name.
func (s *credentialIndex) clashesWithItself(c *credential) bool {
	if c.stored == nil || s.dropped(c.object) || !s.Config.Resource(c.address).Lifecycle().CreateBeforeDestroy {
		return false
	}
	name := s.Configured(c.address).Settings.Get("name")
	// A Vault certificate's name is its role's, and need not be unique.
	return c.issuer.address.Type != "vault" && !name.IsEmpty() && detect.Equivalent(name, c.values.Get("name"))
}

func (c *credential) intermediates() []addrs.Address {
	var all []addrs.Address
	for _, f := range c.inputs {
		all = append(all, f.intermediates...)
	}
	slices.SortFunc(all, addrs.Address.Compare)
	return slices.Compact(all)
}
