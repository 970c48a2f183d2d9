package statefile

import (
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// secretsOnlyIn returns the secrets of one object that another lacks.
func secretsOnlyIn(a, b attr.Value) []string {
	shared := lists.Set(b.Strings())
	return lists.Where(a.Secrets(), func(secret string) bool { return secret != "" && !shared[secret] })
}

// lostSecrets returns the secrets of an entry that the current entry at its
// address lacks. The current entry must exist.
func (s *search) lostSecrets(e *entry) []string {
	return secretsOnlyIn(e.Attributes(), s.State.Object(e.Address).Attributes())
}

// findConsumers looks for each remade entry's two secrets in the other objects.
func (s *search) findConsumers(trial *tfplan.Plan) {
	entries := lists.Where(s.entries, func(e *entry) bool { return e.status == remade && e.leftOut == "" })
	if len(entries) == 0 {
		return
	}
	texts := s.liveTexts(trial)
	objects := slices.SortedFunc(maps.Keys(texts), addrs.Address.Compare)
	for _, e := range entries {
		consumers := func(secrets []string) []addrs.Address {
			return lists.Where(objects, func(a addrs.Address) bool {
				return a != e.Address && holdsAny(texts[a], secrets)
			})
		}
		e.oldConsumers = consumers(s.lostSecrets(e))
		e.newConsumers = consumers(secretsOnlyIn(s.State.Object(e.Address).Attributes(), e.Attributes()))
	}
}

// keepSecretsInUse excludes a rolled-back entry if the live objects use its current secret and
// not the lost secret. That happens when an apply has followed the rollback.
func (s *search) keepSecretsInUse(trial *tfplan.Plan) {
	entries := lists.Where(s.entries, func(e *entry) bool { return e.status == rolledBack })
	if len(entries) == 0 || s.Past.From != "" {
		return
	}
	const reason = "the secret that was lost is no longer in use; --from restores it anyway"
	live := s.serverTexts(trial)
	var unused []string
	for _, e := range entries {
		later, present := s.lostSecrets(e), secretsOnlyIn(s.State.Object(e.Address).Attributes(), e.Attributes())
		if e.leftOut == "" && len(later) > 0 && !holdsAny(live, later) && holdsAny(live, present) {
			e.leftOut = reason
		}
		if e.leftOut != "" {
			unused = append(unused, later...)
		}
	}
	// No server can confirm an object that exists only in a state, so it is excluded
	// together with the secrets that it was made from.
	isNeeded := func(secret string) bool { return !holdsAny([]string{secret}, unused) }
	for _, e := range entries {
		later := s.lostSecrets(e)
		if e.leftOut == "" && detect.IsLogical(e.Address.Type) && len(later) > 0 &&
			!slices.ContainsFunc(later, isNeeded) {
			e.leftOut = reason
		}
	}
}

// serverTexts returns the strings in the objects that exist on servers. For an object that cannot be read
// it uses the restored entry, because a rollback of the state does not change the server.
func (s *search) serverTexts(trial *tfplan.Plan) (texts []string) {
	objects := map[addrs.Address]attr.Value{}
	for _, object := range s.State.Managed() {
		objects[object.Address] = object.Attributes()
	}
	for _, e := range s.entries {
		if e.leftOut == "" {
			objects[e.Address] = e.Attributes()
		}
	}
	for addr, object := range objects {
		if refreshed, ok := trial.Refreshed(addr); ok {
			object = refreshed
		}
		if !detect.IsLogical(addr.Type) {
			texts = append(texts, object.Strings()...)
		}
	}
	return texts
}

// liveTexts returns the strings in each object that the state has or would get back, with refreshed values.
func (s *search) liveTexts(trial *tfplan.Plan) map[addrs.Address][]string {
	texts := map[addrs.Address][]string{}
	add := func(addr addrs.Address, stored attr.Value, plan *tfplan.Plan) {
		if refreshed, ok := plan.Refreshed(addr); ok {
			stored = refreshed
		}
		texts[addr] = stored.Strings()
	}
	for _, e := range s.entries {
		if e.status == missing && e.leftOut == "" {
			add(e.Address, e.Attributes(), trial)
		}
	}
	for _, object := range s.State.Managed() {
		add(object.Address, object.Attributes(), s.Plan)
	}
	return texts
}

func holdsAny(texts, secrets []string) bool {
	const distinctive = 8 // a shorter secret may be part of a text by chance
	return slices.ContainsFunc(secrets, func(secret string) bool {
		// A document such as data_json holds the secret in its escaped form.
		escaped := jsonEscaper.Replace(secret)
		return slices.ContainsFunc(texts, func(text string) bool {
			return text == secret ||
				len(secret) >= distinctive && (strings.Contains(text, secret) || strings.Contains(text, escaped))
		})
	})
}

// jsonEscaper writes a string as jsonencode does.
var jsonEscaper = strings.NewReplacer(
	`\`, `\\`, `"`, `\"`, "\n", `\n`, "<", `\u003c`, ">", `\u003e`, "&", `\u0026`)
