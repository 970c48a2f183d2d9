package kvs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
)

var keyConflict = detect.Rule{
	ID:       "kvs-key-conflict",
	Title:    "Key has two owners",
	Severity: detect.Error,
	Doc: "Two resources manage one key, and undo each other's writes.\n\n" +
		"A `_keys_exclusive` resource manages every key of its store, and deletes the keys that it does not list. If " +
		"the store also has a `_key` resource, every apply exits 0, but one apply deletes the key and the next " +
		"creates it again. Deleting a `_key` block deletes its key, even if another resource manages that key too. " +
		"The finding is a warning while both resources set the same value.\n\n" +
		"Only a change to the configuration helps: another apply would only change the key again.",
	Run: detect.Each(loadStores, findConflicts),
}

const adviseRemoved = " Deleting a _key block deletes its key, so replace the block with a removed block that has " +
	"lifecycle { destroy = false }, or run `terraform state rm` on the resource before the next apply."

func findConflicts(_ context.Context, _ *detect.Pass, s *store) []detect.Finding {
	if s.arn == "" && s.change == nil {
		return nil // these writers may belong to different stores
	}
	all := slices.Concat(s.writers, s.foreign)
	exclusives := lists.Where(all, func(w *writer) bool { return w.exclusive() && w.stays() })
	singles := lists.Where(all, func(w *writer) bool { return !w.exclusive() && w.action != tfplan.Forget })
	var findings []detect.Finding
	switch {
	case len(exclusives) > 1:
		findings = conflictingLists(s, exclusives)
	case len(exclusives) == 1 && !exclusives[0].unknownKeys:
		findings = listAgainstKeys(s, exclusives[0], singles)
	}
	owners := map[string][]*writer{}
	for _, w := range singles {
		for key := range w.pairs {
			owners[key] = append(owners[key], w)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(owners)) {
		findings = append(findings, conflictingKeys(s, key, owners[key])...)
	}
	return findings
}

// conflict returns the finding at the address of the first writer that belongs to
// this root. If no writer does, the other roots report the conflict.
func conflict(writers []*writer, harmful bool, f detect.Finding) []detect.Finding {
	ours := lists.Where(writers, func(w *writer) bool { return w.root == "" })
	if len(ours) == 0 {
		return nil
	}
	f.Address, f.Severity = ours[0].address, detect.Warning
	if harmful { // a warning must not hide other findings about these writers
		f.Severity, f.Covers = detect.Error, detect.AddressesOf(ours)
	}
	return []detect.Finding{f}
}

func conflictingLists(s *store, exclusives []*writer) []detect.Finding {
	harmful := slices.ContainsFunc(exclusives[1:], func(w *writer) bool {
		return !maps.EqualFunc(w.pairs, exclusives[0].pairs, func(a, b pair) bool {
			return detect.Identical(a.value, b.value)
		})
	})
	return conflict(exclusives, harmful, detect.Finding{
		Summary: fmt.Sprintf("%d resources each own all the keys of %s, "+
			"and each deletes the keys that it does not list", len(exclusives), s),
		Evidence: []string{"the owners are " + list(exclusives)},
		Advice: "Put all the pairs in one resource, and delete the other blocks. Deleting a _keys_exclusive block " +
			"does not delete its keys.",
	})
}

func listAgainstKeys(s *store, exclusive *writer, singles []*writer) []detect.Finding {
	var unlisted, differing, deleted, agreed []pair
	var others []*writer
	for _, w := range singles {
		for key, p := range w.pairs {
			listed, ok := exclusive.pairs[key]
			switch {
			case !w.stays() && !ok:
				continue
			case !w.stays():
				deleted = append(deleted, p)
			case !ok:
				unlisted = append(unlisted, p)
			case detect.Identical(listed.value, p.value):
				agreed = append(agreed, p)
			default:
				differing = append(differing, p)
			}
			others = append(others, w)
		}
	}
	if len(others) == 0 {
		return nil
	}
	harmed := slices.Concat(unlisted, differing, deleted)
	f := detect.Finding{
		Summary: fmt.Sprintf("%s and %s both own the key %s in %s, so applies undo each other",
			exclusive, others[0], others[0].pairs[others[0].keys()[0]], s),
		Evidence: slices.Concat(
			[]string{
				exclusive.String() + " owns every key of the store", "the store is also written by " + list(others),
			},
			clause("the _keys_exclusive deletes %s that it does not list", unlisted),
			clause("the _keys_exclusive sets another value for %s", differing),
			clause("the _keys_exclusive lists %s that the plan deletes with a _key resource", deleted),
			clause("both resources set the same value for %s", agreed),
		),
		Advice: "List those pairs in the _keys_exclusive, and remove the _key resources." + adviseRemoved,
	}
	if len(harmed) == 0 {
		f.Summary = fmt.Sprintf("%s and %s both own keys in %s, and agree only until one of them changes",
			exclusive, others[0], s)
	} else if len(others) > 1 {
		f.Summary = fmt.Sprintf("%s and %d _key resources own the same keys in %s, so applies undo each other",
			exclusive, len(others), s)
	}
	for _, v := range s.views {
		if exclusive.writes() && slices.Contains(v.writers, exclusive) && v.unread(exclusive) == nil {
			f.Evidence = append(f.Evidence, clause("the pending write of the _keys_exclusive deletes "+
				"%s", v.impact(exclusive).deleted)...)
		}
	}
	return conflict(append([]*writer{exclusive}, others...), len(harmed) > 0, f)
}

func conflictingKeys(s *store, key string, owners []*writer) []detect.Finding {
	staying := lists.Where(owners, (*writer).stays)
	leaving := lists.Where(owners, func(w *writer) bool { return !w.stays() })
	if len(owners) < 2 || len(staying) == 0 {
		return nil
	}
	p := staying[0].pairs[key]
	agreed := !slices.ContainsFunc(owners[1:], func(w *writer) bool {
		return !detect.Identical(w.pairs[key].value, owners[0].pairs[key].value)
	})
	f := detect.Finding{
		Summary:  fmt.Sprintf("%d resources write the key %s in %s, and the last write wins", len(staying), p, s),
		Evidence: []string{"the owners are " + list(owners), "their values differ"},
		Advice:   "Keep one owner." + adviseRemoved,
	}
	if agreed {
		f.Evidence[1] = "their values are the same"
	}
	if len(leaving) > 0 {
		f.Summary = fmt.Sprintf("deleting %s deletes the key %s in %s, which %s should keep",
			leaving[0], p, s, staying[0])
		f.Advice = "Remove the old resource from the state, and do not destroy it." + adviseRemoved
		if staying[0].arrives() {
			f.Evidence = append(f.Evidence, "the delete and the create can run in either order, and the apply exits 0")
			f.Advice = fmt.Sprintf("Move the key from %s to %s with a moved block or `terraform state mv`. If "+
				"count has shifted the keys, use for_each.", leaving[0], staying[0])
		}
	}
	return conflict(slices.Concat(staying, leaving), !agreed || len(leaving) > 0, f)
}
