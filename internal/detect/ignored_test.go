package detect_test

import (
	"strings"
	"testing"

	"tfrepair/internal/detect/detecttest"
)

func TestIgnoredChanges(t *testing.T) {
	for _, tt := range []struct {
		ignore, path   string
		covers, partOf bool
	}{
		{`[]`, "tags", false, false},
		{`all`, "tags.a", true, true},
		{`[tags]`, "tags", true, true},
		{`[tags]`, "tags.a", true, true},
		{`[tags]`, "tags_all", false, false},
		{`[tags["a"]]`, "tags.a", true, true},
		{`[tags["a"]]`, "tags.b", false, false},
		{`[tags["a"]]`, "tags", false, true},
		{`[rule[0].port]`, "rule.0.port", true, true},
		{`[rule[0].port]`, "rule.1.port", false, false},
		{`[unreadable(1)]`, "tags", false, false},
	} {
		pass := root{files: mainFile(block("lifecycle { ignore_changes = " + tt.ignore + " }"))}.pass(t)
		ignored, path := pass.IgnoredChanges(detecttest.Address(t, "a_b.c")), strings.Split(tt.path, ".")
		covers, partOf := ignored.Covers(path), ignored.CoversPartOf(path)
		if covers != tt.covers || partOf != tt.partOf {
			t.Errorf("%s covers %s: %t, and part of it: %t", tt.ignore, tt.path, covers, partOf)
		}
		if pass.IgnoredChanges(detecttest.Address(t, "a_b.undeclared")).CoversPartOf(path) {
			t.Errorf("a resource with no block ignores %s", tt.path)
		}
	}
}
