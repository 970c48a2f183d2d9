package config

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/wildcard"
)

type ignore struct {
	rule, address string
	attributes    []string
	live          map[string]attr.Value // the values that are accepted, by attribute
	reason        string
	end           time.Time // zero for never
	exact         bool      // a star in the address is not a wildcard
}

// WithExact returns a copy of the file in which an ignore block's address is matched literally if isExact
// accepts that address.
func (f *File) WithExact(isExact func(address string) bool) *File {
	with := *f
	with.ignores = slices.Clone(f.ignores)
	for i, block := range with.ignores {
		with.ignores[i].exact = wildcard.Has(block.address) && isExact(block.address)
	}
	return &with
}

// A LiveValue returns the current value of a finding's attribute, or false if that value must not be compared.
type LiveValue func(rule, address, attribute string) (attr.Value, bool)

// WithLive returns a copy of the file that can compare the values which its ignore blocks accept with the live
// values.
func (f *File) WithLive(live LiveValue) *File {
	with := *f
	with.live = live
	return &with
}

// Outdated lists the attributes of a finding whose live value differs from the value that an ignore block
// accepts.
func (f *File) Outdated(rule, address string, attributes []string, now time.Time) []string {
	return lists.Where(attributes, func(attribute string) bool {
		_, ignored := f.Ignored(rule, address, []string{attribute}, now)
		return !ignored && slices.ContainsFunc(f.ignores, func(block ignore) bool {
			_, named := block.live[attribute]
			return named && block.selects(rule, address, now)
		})
	})
}

// Ignored reports whether the file ignores a finding, and why. The attributes
// are the dotted paths that the finding is about. Blocks that name attributes
// ignore a finding only when together they cover all of its attributes, so that
// a known change cannot hide a new change to the same resource.
func (f *File) Ignored(rule, address string, attributes []string, now time.Time) (reason string, ok bool) {
	uncovered := slices.Clone(attributes)
	var reasons []string
	for _, block := range f.ignores {
		if !block.selects(rule, address, now) {
			continue
		}
		if len(block.attributes)+len(block.live) == 0 {
			return block.reason, true
		}
		before := len(uncovered)
		uncovered = slices.DeleteFunc(uncovered, func(attribute string) bool {
			if accepted, named := block.live[attribute]; named {
				return f.hasValue(rule, address, attribute, accepted)
			}
			return block.covers(attribute)
		})
		if len(uncovered) < before && !slices.Contains(reasons, block.reason) {
			reasons = append(reasons, block.reason)
		}
	}
	if len(attributes) == 0 || len(uncovered) > 0 {
		return "", false
	}
	return strings.Join(reasons, "; "), true
}

func (f *File) hasValue(rule, address, attribute string, accepted attr.Value) bool {
	if f.live == nil {
		return false
	}
	live, ok := f.live(rule, address, attribute)
	return ok && (attr.Loose|attr.AllowConversion|attr.AllowReordering).Match(accepted, live)
}

func (i ignore) selects(rule, address string, now time.Time) bool {
	matches := i.address == address || !i.exact && within(i.address, address)
	return matches && wildcard.Match(i.rule, rule) && (i.end.IsZero() || now.Before(i.end))
}

func (i ignore) covers(attribute string) bool {
	return slices.ContainsFunc(i.attributes, func(pattern string) bool { return within(pattern, attribute) })
}

// within reports whether the pattern matches path or a parent of path. A module is the parent of its
// resources, a resource of its instances, and a map of its keys.
func within(pattern, path string) bool {
	return wildcard.Match(pattern, path) || wildcard.Match(pattern+".*", path) || wildcard.Match(pattern+"[*", path)
}

type ignoreBlock struct {
	Rule       *string    `hcl:"rule"`
	Address    *string    `hcl:"address"`
	Attributes *[]string  `hcl:"attributes"`
	Live       *cty.Value `hcl:"live"`
	Reason     string     `hcl:"reason"`
	Until      *string    `hcl:"until"`

	Range           hcl.Range `hcl:",def_range"`
	RuleRange       hcl.Range `hcl:"rule,attr_range"`
	AddressRange    hcl.Range `hcl:"address,attr_range"`
	AttributesRange hcl.Range `hcl:"attributes,attr_range"`
	LiveRange       hcl.Range `hcl:"live,attr_range"`
	ReasonRange     hcl.Range `hcl:"reason,attr_range"`
	UntilRange      hcl.Range `hcl:"until,attr_range"`
}

// convert refuses empty selectors. If they counted as absent, the block would ignore more than the user meant.
func (b ignoreBlock) convert(ruleIDs []string) (ignore, hcl.Diagnostics) {
	everything := "*"
	out := ignore{
		rule:    strings.TrimSpace(*cmp.Or(b.Rule, &everything)),
		address: strings.TrimSpace(*cmp.Or(b.Address, &everything)),
		reason:  strings.Join(strings.Fields(b.Reason), " "),
	}
	switch {
	case b.Rule == nil && b.Address == nil:
		return out, problem(b.Range, "an ignore block needs a rule, an address or both")
	case out.address == "":
		return out, problem(b.AddressRange, "address is empty; leave it out to match every address")
	case out.reason == "":
		return out, problem(b.ReasonRange, "reason is empty; say why these findings are ignored")
	case b.Rule != nil && !slices.ContainsFunc(ruleIDs, func(id string) bool { return wildcard.Match(out.rule, id) }):
		if id := nearest(out.rule, ruleIDs); id != "" {
			return out, problem(b.RuleRange, "unknown rule %q; did you mean %q?", out.rule, id)
		}
		return out, problem(b.RuleRange, "unknown rule %q; `tfrepair rules` lists them", out.rule)
	}
	if b.Attributes != nil {
		out.attributes = *b.Attributes
		if len(out.attributes) == 0 || slices.Contains(out.attributes, "") {
			return out, problem(b.AttributesRange,
				"attributes is empty or has an empty name; leave it out to ignore the whole finding")
		}
	}
	if b.Live != nil {
		live := attr.FromCty(*b.Live)
		out.live = map[string]attr.Value{}
		for _, name := range live.Keys() {
			out.live[name] = live.Get(name)
		}
		if len(out.live) == 0 {
			return out, problem(b.LiveRange,
				`live must give a value for each attribute, such as { "tags.Name" = "web" }`)
		}
	}
	if b.Until != nil {
		day, err := time.Parse(time.DateOnly, strings.TrimSpace(*b.Until))
		if err != nil {
			return out, problem(b.UntilRange, `until must be a quoted date in the form "YYYY-MM-DD", not %q`, *b.Until)
		}
		out.end = day.AddDate(0, 0, 1)
	}
	return out, nil
}
