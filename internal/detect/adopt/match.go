package adopt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
)

// A match is a candidate that the provider imported.
type match struct {
	candidate
	// change is what the next plan would do to the object, if all other matches were imported too.
	change *tfplan.Change
}

func (m *match) live() attr.Value { return m.change.Before() }

func (m *match) evidence() string {
	return fmt.Sprintf("the provider imports %s; that ID %s", m.name(), m.source)
}

// A comparison groups the changes that the next plan would make to an imported object.
type comparison struct {
	agree    []string          // arguments
	hidden   []string          // arguments that differ, but are in ignore_changes
	differ   []attr.Difference // what the next apply would really change
	defaults []attr.Difference // settings that only the provider uses, which an import cannot read
	unread   []attr.Difference // secrets that the provider cannot read back
}

// changed returns the differences whose new value is known and is not a secret.
func (c comparison) changed() []attr.Difference {
	return lists.Where(c.differ, func(d attr.Difference) bool {
		return !d.After.HasUnknown() && !d.After.IsSensitive()
	})
}

func (s *plannedCreate) compare() (c comparison) {
	change, changed := s.match.change, map[string]bool{}
	for _, d := range change.Diff() {
		name := d.Path[0]
		switch configured := s.configures(name); {
		case !configured && d.After.IsUnknown(), name == "tags_all" && changed["tags"]:
			continue // the provider computes it from the other attributes
		case s.restatesDefaultTag(d):
			continue
		case s.restatesObject(d), s.restatesLabel(d), s.restatesBinaryData(d):
			changed[name] = true
			continue
		case objectType(s.addr.Type) == "kubernetes_secret" && name == "binary_data" && d.Before.IsEmpty() &&
			!d.After.IsEmpty():
			d.Before = s.match.live().Get("data").AsSensitive() // the import has read the live values into data
			c.differ = append(c.differ, d)
		case d.After.IsSensitive() && !d.After.HasUnknown() && !d.After.IsEmpty() && unreadable(d.Before),
			s.writesToEndpoint() && name == "data_json" && agreesAsFarAsRead(d):
			c.unread = append(c.unread, d)
		case d.Before.IsNull() && (d.After.Kind() == attr.KindBool || d.After.Kind() == attr.KindNumber),
			onlyForProvider(name), !configured && d.Before.IsZero() && name != "tags_all":
			c.defaults = append(c.defaults, d)
		default:
			c.differ = append(c.differ, d)
		}
		changed[name] = true
	}
	for _, name := range s.arguments() {
		// The plan shows no difference for an argument in ignore_changes, so that argument is compared here.
		planned, hidden := s.planned.Get(name), s.ignored.CoversPartOf(attr.Path{name})
		if changed[name] || hidden && planned.HasUnknown() {
			continue
		}
		if !hidden || detect.Describes(planned, s.match.live().Get(name)) {
			c.agree = append(c.agree, name)
		} else {
			c.hidden = append(c.hidden, name)
		}
	}
	return c
}

// restatesBinaryData reports whether a Kubernetes Secret differs only because an import reads the keys of
// binary_data into data.
func (s *plannedCreate) restatesBinaryData(d attr.Difference) bool {
	after := s.match.change.After()
	data, binary, live := after.Get("data"), after.Get("binary_data"), s.match.live().Get("data")
	if objectType(s.addr.Type) != "kubernetes_secret" || d.Path[0] != "data" && d.Path[0] != "binary_data" ||
		binary.Len() == 0 || binary.HasUnknown() || s.configures("data") && data.HasUnknown() {
		return false
	}
	if !s.configures("data") {
		data = attr.Value{} // the plan repeats the imported keys
	}
	for _, key := range binary.Keys() {
		text := fromBase64(binary.Get(key))
		// A plan has U+FFFD in place of each byte that is not UTF-8, so two different values can look equal.
		if strings.ContainsRune(text.Text(), utf8.RuneError) {
			return false
		}
		data = data.With(key, text)
	}
	return data.Len() == live.Len() && !slices.ContainsFunc(data.Keys(), func(key string) bool {
		return live.Get(key).IsNull() || data.Get(key).Text() != live.Get(key).Text()
	})
}

// onlyForProvider matches the arguments that control the provider's behaviour, and that no server stores.
var onlyForProvider = regexp.MustCompile(
	`^(timeouts|wait_for_\w+|force_(destroy|delete|detach_policies)|skip_(destroy|final_snapshot)|instance_refresh|` +
		`final_snapshot_identifier|delete_automated_backups|(deletion|recovery)_window_in_days)$`,
).MatchString

// unreadable reports whether an import gave no secret, or only a hash of it.
func unreadable(live attr.Value) bool {
	isMD5 := strings.HasPrefix(live.Text(), "md5") && len(live.Text()) == len("md5")+32
	return live.IsEmpty() || isMD5 || strings.HasPrefix(live.Text(), "SCRAM-SHA-256$")
}
