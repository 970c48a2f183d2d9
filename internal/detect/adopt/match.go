package adopt

import (
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/tfplan"
)

// A match is a candidate that the provider imported.
type match struct {
	candidate
	// change is what the next plan would do to it, with every other match imported too.
	change *tfplan.Change
}

func (m *match) live() attr.Value { return m.change.Before() }

// A comparison sorts what the next plan would do to an imported object.
type comparison struct {
	agree    []string          // arguments
	differ   []attr.Difference // what the next apply would really change
	defaults []attr.Difference // settings of the provider's own, which no import reads
	unread   []attr.Difference // secrets that the provider cannot read back
}

func (s *suspect) compare() (c comparison) {
	change, changed := s.match.change, map[string]bool{}
	for _, d := range change.Diff() {
		name := d.Path[0]
		switch configured := s.configures(name); {
		case !configured && d.After.IsUnknown(), name == "tags_all" && changed["tags"]:
			continue // computed from the rest
		case d.After.IsSensitive() && !d.After.HasUnknown() && !d.After.IsEmpty() && unreadable(d.Before):
			c.unread = append(c.unread, d)
		case d.Before.IsNull() && (d.After.Kind() == attr.KindBool || d.After.Kind() == attr.KindNumber), !configured && isZero(d.Before) && name != "tags_all":
			c.defaults = append(c.defaults, d)
		default:
			c.differ = append(c.differ, d)
		}
		changed[name] = true
	}
	for _, name := range s.arguments() {
		// The plan is also silent about what ignore_changes hides.
		if planned := s.planned.Get(name); !changed[name] && (!s.ignores(name) || !planned.HasUnknown() && agrees(planned, s.match.live().Get(name))) {
			c.agree = append(c.agree, name)
		}
	}
	return c
}

func (s *suspect) ignores(argument string) bool {
	return s.lifecycle.IgnoreAll || slices.ContainsFunc(s.lifecycle.IgnoreChanges, func(path attr.Path) bool { return len(path) > 0 && path[0] == argument })
}

// unreadable reports whether an import gave no secret, or only a hash of it.
func unreadable(live attr.Value) bool {
	return live.IsEmpty() || strings.HasPrefix(live.Text(), "SCRAM-SHA-256$") || strings.HasPrefix(live.Text(), "md5") && len(live.Text()) == len("md5")+32
}

func isZero(v attr.Value) bool {
	return v.IsEmpty() || v.Kind() != attr.KindString && (v.Text() == "false" || v.Text() == "0")
}

// agrees reports whether a live value holds all that is wanted of it. It may hold
// more, in any order, and need not show what a service never returns.
func agrees(want, live attr.Value) bool {
	switch want.Kind() {
	case attr.KindObject:
		return !slices.ContainsFunc(want.Keys(), func(name string) bool { return !agrees(want.Get(name), live.Get(name)) })
	case attr.KindList:
		return !slices.ContainsFunc(want.Items(), func(item attr.Value) bool {
			return !slices.ContainsFunc(live.Items(), func(other attr.Value) bool { return agrees(item, other) })
		})
	case attr.KindString:
		return want.IsEmpty() || want.IsSensitive() && live.IsEmpty() || attr.Equivalent(want, live) ||
			strings.TrimSuffix(want.Text(), ".") == strings.TrimSuffix(live.Text(), ".") // a domain name
	case attr.KindBool, attr.KindNumber:
		return live.IsNull() || want.Text() == live.Text()
	default:
		return true
	}
}

// identical reports whether a live object also has the planned defaults, and
// nothing that the configuration leaves out.
func identical(planned, live attr.Value) bool {
	return !slices.ContainsFunc(planned.Keys(), func(name string) bool {
		want, have := planned.Get(name), live.Get(name)
		same := isZero(want) && isZero(have) || agrees(want, have) && agrees(have, want)
		return !want.HasUnknown() && !have.IsNull() && !same
	})
}
