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

// A replaceHazard is a difference between a resource and its live mount that would
// make Terraform destroy the mount, or change it irreversibly.
type replaceHazard struct {
	harm string
	// arguments cause the difference. Adding them to ignore_changes always avoids the harm.
	arguments []string
	// set lists the paths at which writing the values from live also avoids the harm. That edit is preferred.
	set  []attr.Path
	live attr.Value
}

// replaceHazards lists the harm that managing a live mount would cause. The
// executor's preview decides in the end, but it cannot plan an import before the
// mount has its config, and it cannot name the edit that helps.
func (s *scan) replaceHazards(r *resource, values attr.Value, m vaultapi.Mount, importing bool) []replaceHazard {
	var hazards []replaceHazard
	if h, ok := kvHazard(values, m, importing); ok {
		hazards = append(hazards, h)
	}
	live := attr.Object(map[string]attr.Value{
		"local": attr.Bool(m.Local), "seal_wrap": attr.Bool(m.SealWrap),
		"external_entropy_access": attr.Bool(m.Entropy),
		"description":             attr.String(m.Description), "options": m.Options,
	})
	for _, forceNew := range s.fixedArguments(r) {
		planned := values.Get(forceNew.argument)
		switch {
		case planned.IsUnknown():
		case forceNew.unread && importing && !detect.IsZeroUntyped(planned):
			hazards = append(hazards, replaceHazard{
				harm: fmt.Sprintf(
					"this provider's import does not read `%s`, so the next plan would replace the mount",
					forceNew.argument),
				arguments: []string{forceNew.argument},
			})
		case forceNew.unread || !slices.Contains(values.Keys(), forceNew.argument):
		case !detect.EquivalentUntyped(planned, live.Get(forceNew.argument)):
			hazards = append(hazards, differing(forceNew.argument, live.Get(forceNew.argument)))
		}
	}
	ignored := s.IgnoredChanges(r.addr)
	return slices.DeleteFunc(hazards, func(h replaceHazard) bool { return h.coveredBy(ignored) })
}

// fixedArguments lists the arguments that the provider cannot change in place.
func (s *scan) fixedArguments(r *resource) []forceNewArgument {
	if r.table == vaultapi.Audit {
		return []forceNewArgument{{argument: "description"}, {argument: "options"}, {argument: "local", unread: true}}
	}
	fixed := []forceNewArgument{{argument: "local"}, {argument: "seal_wrap"}, {argument: "external_entropy_access"}}
	if len(r.forceNew) == 0 {
		return fixed
	}
	type key struct{}
	selected, _ := remember(s, key{}, func() (*version.Version, error) {
		return s.Config.ProviderVersion("vault"), nil
	})
	for _, forceNew := range r.forceNew {
		if selected != nil && selected.LessThan(version.Must(version.NewVersion(forceNew.before))) {
			fixed = append(fixed, forceNew)
		}
	}
	return fixed
}

func differing(argument string, live attr.Value) replaceHazard {
	h := replaceHazard{
		harm: fmt.Sprintf("the mount's `%s` differs from the configuration, "+
			"so the next plan would replace the mount", argument),
		arguments: []string{argument},
	}
	// An audit device's options can hold an address with a password in it.
	if live.Kind() != attr.KindObject && !live.IsNull() {
		h.set, h.live = []attr.Path{{argument}}, attr.At(attr.Path{argument}, live)
	}
	return h
}

func kvHazard(values attr.Value, m vaultapi.Mount, importing bool) (replaceHazard, bool) {
	have, alias := m.KVVersion(), kvAliases[values.Get("type").Text()]
	option, _ := values.Get("options", "version").Int()
	versionPath := attr.Path{"options", "version"}
	live := attr.At(versionPath, attr.String(strconv.Itoa(have))).With("type", attr.String("kv"))
	h := replaceHazard{arguments: []string{"options"}, live: live}
	if alias != 0 {
		h.arguments, h.set = []string{"type", "options"}, []attr.Path{{"type"}}
	}
	switch {
	case !values.Get("options").IsEmpty():
		h.set = append(h.set, versionPath)
	case !m.Options.IsEmpty():
		h.set = append(h.set, attr.Path{"options"})
	}
	switch want := cmp.Or(alias, int(option)); {
	case have == 0 || !importing:
		return h, false
	case alias != 0:
		h.harm = fmt.Sprintf("an import reads the type as \"kv\", not %s, so the next plan would replace the mount",
			values.Get("type"))
	case want == 2 && have == 1:
		h.harm = "the configuration would irreversibly upgrade the mount to KV v2, " +
			"and every path that clients now read would break"
	case want == 1 && have == 2:
		h.harm = "the configuration asks for KV v1, and Vault cannot downgrade the mount"
	}
	return h, h.harm != ""
}

// coveredBy reports whether the resource already ignores all the arguments at fault.
func (h replaceHazard) coveredBy(ignored detect.IgnoredChanges) bool {
	return !slices.ContainsFunc(h.arguments, func(argument string) bool { return !ignored.Covers(attr.Path{argument}) })
}

// hazardEdit returns the edit that removes the hazards. It writes the live values where
// that is allowed, and otherwise adds the arguments to ignore_changes.
func (s *scan) hazardEdit(addr addrs.Address, hazards []replaceHazard) *detect.BlockEdit {
	edit := s.EditBlock(addr)
	for _, h := range hazards {
		if len(h.set) > 0 && edit.Set(h.live, h.set...) == nil {
			continue
		}
		for _, argument := range h.arguments {
			edit.Ignore(h.live, attr.Path{argument})
		}
	}
	return edit
}
