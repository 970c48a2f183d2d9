package vault

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
)

// A trap is a difference between a resource and its live mount that Terraform
// would settle by destroying the mount, or by changing it for good.
type trap struct {
	harm string
	// arguments are those at fault. To ignore changes to them always avoids the harm.
	arguments []string
	// set is the plainer cure, where there is one: say what is really there.
	set []setting
}

type setting struct {
	path  attr.Path
	value attr.Value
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
		case q.unread && importing && !isZero(planned):
			traps = append(traps, trap{
				harm:      fmt.Sprintf("this provider's import does not read `%s`, so the next plan would replace the mount", q.argument),
				arguments: []string{q.argument},
			})
		case !q.unread && slices.Contains(values.Keys(), q.argument) && !same(planned, live.Get(q.argument)):
			traps = append(traps, differing(q.argument, live.Get(q.argument)))
		}
	}
	return slices.DeleteFunc(traps, func(t trap) bool { return s.ignores(r.addr, t.arguments) })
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
		t.set = []setting{{attr.Path{argument}, live}}
	}
	return t
}

func kvTrap(values attr.Value, m vaultapi.Mount, importing bool) (trap, bool) {
	have, alias := m.KVVersion(), kvAliases[values.Get("type").Text()]
	option, _ := values.Get("options", "version").Int()
	t := trap{arguments: []string{"options"}}
	if alias != 0 {
		t = trap{arguments: []string{"type", "options"}, set: []setting{{attr.Path{"type"}, attr.String("kv")}}}
	}
	switch live := attr.String(fmt.Sprint(have)); {
	case !values.Get("options").IsEmpty():
		t.set = append(t.set, setting{attr.Path{"options", "version"}, live})
	case !m.Options.IsEmpty():
		t.set = append(t.set, setting{attr.Path{"options"}, attr.Object(nil).With("version", live)})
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

// ignores reports whether a resource's lifecycle already ignores all the arguments.
func (s *scan) ignores(addr addrs.Address, arguments []string) bool {
	block := s.Config.Resource(addr)
	if block == nil {
		return false
	}
	lifecycle := block.Lifecycle()
	return lifecycle.IgnoreAll || !slices.ContainsFunc(arguments, func(argument string) bool {
		return !slices.ContainsFunc(lifecycle.IgnoreChanges, func(p attr.Path) bool { return p.String() == argument })
	})
}

// avoid returns the edit that disarms the traps. It sets values only where that
// cuts no reference and reaches no other instance.
func (s *scan) avoid(addr addrs.Address, traps []trap) fix.Edit {
	edit := fix.Edit{File: s.Config.Location(addr).File}
	var ignored []string
	for _, t := range traps {
		if len(t.set) == 0 || slices.ContainsFunc(t.set, func(set setting) bool { return !s.settable(addr, set) }) {
			ignored = append(ignored, t.arguments...)
			continue
		}
		for _, set := range t.set {
			edit.Changes = append(edit.Changes, hcledit.SetAttribute{Type: addr.Type, Name: addr.Name, Path: set.path, Value: set.value})
		}
	}
	if len(ignored) > 0 {
		edit.Changes = append(edit.Changes, hcledit.IgnoreChanges{Type: addr.Type, Name: addr.Name, Attributes: ignored})
	}
	return edit
}

func (s *scan) settable(addr addrs.Address, set setting) bool {
	block := s.Config.Resource(addr)
	if block == nil || s.Config.Shared(addr) || set.value.IsSensitive() {
		return false
	}
	argument := block.Argument(set.path...)
	_, literal := argument.Literal()
	// One that is set in an override file is not in the file that would be edited.
	return argument == nil || literal && argument.Location.File == block.Location.File
}

// isZero reports whether a value says nothing: providers and Vault write null,
// "", false and 0 for one another.
func isZero(v attr.Value) bool {
	return v.IsEmpty() || slices.Contains([]string{"false", "0", "0s"}, v.Text())
}

// same compares a planned value with Vault's, which may have another type or order.
func same(planned, live attr.Value) bool {
	switch {
	case isZero(planned) || isZero(live):
		return isZero(planned) && isZero(live)
	case planned.Kind() == attr.KindList && live.Kind() == attr.KindList:
		return slices.Equal(sorted(planned), sorted(live))
	}
	return attr.Equivalent(planned, live) || planned.Text() != "" && planned.Text() == live.Text()
}

func sorted(list attr.Value) []string {
	var items []string
	for _, item := range list.Items() {
		items = append(items, string(item.Reveal()))
	}
	slices.Sort(items)
	return items
}
