package kvs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// The quotas of a store, in bytes. The provider checks none of them.
const (
	maxKeyBytes   = 512
	maxValueBytes = 1 << 10
	maxStoreBytes = 5 << 20
)

var keyInvalid = detect.Rule{
	ID:       "kvs-key-invalid",
	Title:    "Key not accepted",
	Severity: detect.Error,
	Doc: "A key exceeds a quota, or this version of the provider cannot read the key back.\n\n" +
		"The limits are 512 bytes for a key, 1 KB for a value and 5 MB for a store. The plan checks none of them. " +
		"Version 5 of the AWS provider can write a key that contains a comma, but cannot read it back. Every later " +
		"plan then fails.",
	Run: detect.Each(loadStores, findOversized, findOverfull, findUnreadable),
}

func findOversized(_ context.Context, _ *detect.Pass, s *store) []detect.Finding {
	var findings []detect.Finding
	for _, w := range lists.Where(s.writers, func(w *writer) bool { return w.stays() && w.writes() }) {
		var faults []string
		for _, key := range w.keys() {
			p := w.pairs[key]
			if len(key) > maxKeyBytes {
				faults = append(faults, fmt.Sprintf("the key %s has %d bytes, and the limit is %d",
					p, len(key), maxKeyBytes))
			}
			if size := len(p.value.Text()); size > maxValueBytes {
				faults = append(faults, fmt.Sprintf("the value of %s has %d bytes, and the limit is %d",
					p, size, maxValueBytes))
			}
		}
		if len(faults) > 0 {
			findings = append(findings, detect.Finding{
				Severity: detect.Error, Address: w.address, Covers: []addrs.Address{w.address},
				Summary:  faults[0] + ", so apply will fail",
				Evidence: faults[:min(len(faults), maxNamed)],
				Advice: "Shorten the key or the value, or split the value over several keys. The limits count " +
					"bytes of UTF-8, not characters.",
				Explains: s.explains(saysQuota),
			})
		}
	}
	return findings
}

func findOverfull(_ context.Context, _ *detect.Pass, s *store) []detect.Finding {
	if !slices.ContainsFunc(s.writers, func(w *writer) bool { return w.stays() && w.writes() }) {
		return nil
	}
	size := s.sizeAfterApply()
	if size <= maxStoreBytes {
		return nil
	}
	return []detect.Finding{{
		Severity: detect.Error, Address: s.subject(),
		Subject: s.subject().String() + "/size", Title: "Store over its quota",
		Summary: fmt.Sprintf("%s would hold %d bytes, and the limit is %d, so apply will fail",
			s, size, maxStoreBytes),
		Evidence: []string{"the plan writes " + list(detect.AddressesOf(lists.Where(s.writers, (*writer).writes)))},
		Advice:   "Remove keys, or move some to another store.",
		Explains: s.explains(saysQuota),
	}}
}

// sizeAfterApply returns the store's size after the apply. A value that is not known counts as empty.
func (s *store) sizeAfterApply() int {
	total := func(pairs map[string]pair) (size int) {
		for _, p := range pairs {
			size += p.size()
		}
		return size
	}
	seen := &view{}
	if i := slices.IndexFunc(s.views, func(v *view) bool { return v.err == nil }); i >= 0 {
		seen = s.views[i]
	}
	size := int(seen.contents.Bytes)
	for _, w := range lists.Where(s.writers, (*writer).writes) {
		if w.exclusive() {
			return total(w.pairs)
		}
		size -= total(w.before)
		if w.stays() {
			size += total(w.pairs)
		}
		for _, key := range w.keys() {
			if value, ok := seen.live[key]; ok && w.arrives() {
				size -= len(key) + len(value.Text())
			}
		}
	}
	return size
}

// unreadable reports whether the provider cannot parse the writer's ID, ARN,KEY. Version 5 never can.
// Only some releases of version 6 can, so for that version the plan's error decides.
func unreadable(pass *detect.Pass, w *writer) bool {
	if w.exclusive() || w.unknownKeys || !strings.Contains(w.keys()[0], ",") {
		return false
	}
	type key struct{}
	version := detect.Memo(pass, key{}, func() int {
		if v := pass.Config.ProviderVersion("aws"); v != nil {
			return v.Segments()[0]
		}
		return 0
	})
	return version > 0 && version < 6 ||
		slices.ContainsFunc(pass.Plan.Diagnostics, func(d tfdiags.Diagnostic) bool {
			return d.Address == w.address && d.Mentions(saysBadID)
		})
}

func findUnreadable(_ context.Context, pass *detect.Pass, s *store) []detect.Finding {
	var findings []detect.Finding
	for _, w := range lists.Where(s.writers, func(w *writer) bool { return w.stays() && unreadable(pass, w) }) {
		outcome := "every plan fails"
		if w.arrives() {
			outcome = "apply will pass and every later plan will fail"
		}
		findings = append(findings, detect.Finding{
			Severity: detect.Error, Address: w.address, Covers: []addrs.Address{w.address}, Title: "Comma in a key",
			Summary: fmt.Sprintf("this AWS provider cannot read back the key %s, so %s",
				w.pairs[w.keys()[0]], outcome),
			Evidence: []string{
				"the key has a comma", "the provider stores the ID as ARN,KEY, and splits it at every comma",
			},
			Advice: "Upgrade the AWS provider: 6.46.0 reads such a key from the same state. Removing the resource " +
				"from the state helps only until the next apply, unless you also rename the key.",
			Explains: func(d tfdiags.Diagnostic) bool { return d.Address == w.address && d.Mentions(saysBadID) },
		})
	}
	return findings
}
