package vault

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/go-version"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
)

// A trap is a difference between a resource and its live mount that Terraform
// would settle by destroying the mount, or by changing it for good.
type trap struct {
	harm string
	// arguments are those at fault. To ignore changes to them always avoids the harm.
	arguments []string
	// set lists the paths of a plainer remedy, where there is one: to write
	// there what live has.
	set  []attr.Path
	live attr.Value
}

// traps lists what taking in a live mount would lead to. The executor's preview
// is the judge, but an import cannot be planned before the mount has its config,
// and a preview cannot name the edit that helps.
func (s *scan) traps(r *resource, values attr.Value, m vaultapi.Mount, importing bool) []trap {
	var traps []trap
	if t, ok := kvTrap(values, m, importing); ok {
		traps = append(traps, t)
	}
	live := attr.Object(map[string]attr.Value{
		"local": attr.Bool(m.Local), "seal_wrap": attr.Bool(m.SealWrap), "external_entropy_access": attr.Bool(m.Entropy),
		"description": attr.String(m.Description), "options": m.Options,
	})
	for _, q := range s.fixedArguments(r) {
		planned := values.Get(q.argument)
		switch {
		case planned.IsUnknown():
		case q.unread && importing && !detect.IsZeroUntyped(planned):
			traps = append(traps, trap{
				harm:      fmt.Sprintf("this provider's import does not read `%s`, so the next plan would replace the mount", q.argument),
				arguments: []string{q.argument},
			})
		case !q.unread && slices.Contains(values.Keys(), q.argument) && !detect.EquivalentUntyped(planned, live.Get(q.argument)):
			traps = append(traps, differing(q.argument, live.Get(q.argument)))
		}
	}
	ignored := s.IgnoredChanges(r.addr)
	return slices.DeleteFunc(traps, func(t trap) bool { return t.coveredBy(ignored) })
}

// fixedArguments lists the arguments that the provider cannot change in place.
func (s *scan) fixedArguments(r *resource) []quirk {
	if r.table == vaultapi.Audit {
		return []quirk{{argument: "description"}, {argument: "options"}, {argument: "local", unread: true}}
	}
	fixed := []quirk{{argument: "local"}, {argument: "seal_wrap"}, {argument: "external_entropy_access"}}
	if len(r.quirks) == 0 {
		return fixed
	}
	type key struct{}
	selected, _ := remember(s, key{}, func() (*version.Version, error) { return s.Config.ProviderVersion("vault"), nil })
	for _, q := range r.quirks {
		if selected != nil && selected.LessThan(version.Must(version.NewVersion(q.before))) {
			fixed = append(fixed, q)
		}
	}
	return fixed
}

func differing(argument string, live attr.Value) trap {
	t := trap{harm: fmt.Sprintf("its `%s` is not as configured, so the next plan would replace the mount", argument), arguments: []string{argument}}
	// An audit device's options can hold an address with a password in it.
	if live.Kind() != attr.KindObject && !live.IsNull() {
		t.set, t.live = []attr.Path{{argument}}, attr.At(attr.Path{argument}, live)
	}
	return t
}

func kvTrap(values attr.Value, m vaultapi.Mount, importing bool) (trap, bool) {
	have, alias := m.KVVersion(), kvAliases[values.Get("type").Text()]
	option, _ := values.Get("options", "version").Int()
	versionPath := attr.Path{"options", "version"}
	live := attr.At(versionPath, attr.String(strconv.Itoa(have))).With("type", attr.String("kv"))
	t := trap{arguments: []string{"options"}, live: live}
	if alias != 0 {
		t.arguments, t.set = []string{"type", "options"}, []attr.Path{{"type"}}
	}
	switch {
	case !values.Get("options").IsEmpty():
		t.set = append(t.set, versionPath)
	case !m.Options.IsEmpty():
		t.set = append(t.set, attr.Path{"options"})
	}
	switch want := cmp.Or(alias, int(option)); {
	case have == 0 || !importing:
		return t, false
	case alias != 0:
		t.harm = fmt.Sprintf("import reads the type as \"kv\", not %s, so the next plan would replace the mount", values.Get("type"))
	case want == 2 && have == 1:
		t.harm = "the configuration would upgrade it to KV v2 for good, and every path that reads it now would break"
	case want == 1 && have == 2:
		t.harm = "the configuration asks for KV v1, and Vault cannot downgrade it"
	}
	return t, t.harm != ""
}

// coveredBy reports whether the resource already ignores all the arguments at fault.
func (t trap) coveredBy(ignored detect.IgnoredChanges) bool {
	return !slices.ContainsFunc(t.arguments, func(argument string) bool { return !ignored.Covers(attr.Path{argument}) })
}

// avoid returns the edit that removes the traps: it writes the live values where
// it may, and ignores changes elsewhere.
func (s *scan) avoid(addr addrs.Address, traps []trap) *detect.BlockEdit {
	edit := s.EditBlock(addr)
	for _, t := range traps {
		if len(t.set) > 0 && edit.Set(t.live, t.set...) == nil {
			continue
		}
		for _, argument := range t.arguments {
			edit.Ignore(t.live, attr.Path{argument})
		}
	}
	return edit
}
