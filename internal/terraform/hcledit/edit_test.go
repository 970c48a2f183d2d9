package hcledit_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/hcledit"
)

func value(json string) attr.Value {
	v, err := attr.Parse([]byte(json))
	if err != nil {
		panic(err)
	}
	return v
}

func set(path, json string) hcledit.Change {
	return hcledit.SetAttribute{Type: "a", Name: "b", Path: strings.Split(path, "."), Value: value(json)}
}

func remove(path string) hcledit.Change {
	return hcledit.RemoveAttribute{Type: "a", Name: "b", Path: strings.Split(path, ".")}
}

func ignore(attributes ...string) hcledit.Change {
	return hcledit.IgnoreChanges{Type: "a", Name: "b", Attributes: attributes}
}

func add(blocks ...hcledit.Block) hcledit.Change { return hcledit.Append{Blocks: blocks} }

// resource wraps a body, braces included, between blocks that fmt would change.
func resource(body string) string {
	return "locals {\n x=1 # café\n}\n\nresource \"a\" \"b\" " + body + "\nresource \"a\" \"c\" {   v=1 }\n"
}

// check applies the change to the file as Unix and Windows editors save it.
func check(t *testing.T, change hcledit.Change, src, want string) {
	t.Helper()
	for name, save := range map[string]func(string) string{
		"LF":           func(s string) string { return s },
		"CRLF and BOM": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		if name != "LF" && !strings.Contains(src, "\n") {
			continue
		}
		got := []byte(save(src))
		for _, round := range []string{"once", "twice"} {
			var err error
			got, err = change.Apply(got)
			if err != nil {
				t.Fatalf("%s, %s: %v", name, round, err)
			}
			if diff := cmp.Diff(save(want), string(got)); diff != "" {
				t.Fatalf("%s, %s (-want +got):\n%s", name, round, diff)
			}
		}
	}
}

func TestEditResource(t *testing.T) {
	for _, tt := range []struct {
		name      string
		change    hcledit.Change
		src, want string
	}{
		{"replace", set("v", `"new"`), "{\n  v = \"old\" # why\n}", "{\n  v = \"new\" # why\n}"},
		{"replace keeps odd spacing", set("v", `2`), "{\n  v   =1\n  long = 1\n}", "{\n  v   =2\n  long = 1\n}"},
		{
			"replace realigns comments", set("v", `1000`), "{\n  v = 1 # a\n  w = 2 # b\n}",
			"{\n  v = 1000 # a\n  w = 2    # b\n}",
		},
		{
			"a heredoc cannot hold its marker", set("v", `"EOT\n"`), "{\n  v = <<-EOT\n    a = 1\n  EOT\n  w = 1\n}",
			"{\n  v = \"EOT\\n\"\n  w = 1\n}",
		},
		{"replace in a one-line block", set("v", `-2.5`), "{ v = -1 }", "{ v = -2.5 }"},
		{
			"an equal value keeps its spelling", set("v", `[1,2]`), "{\n  v = [\n    1, # one\n    2,\n  ]\n}",
			"{\n  v = [\n    1, # one\n    2,\n  ]\n}",
		},
		{
			"add realigns its run only", set("longer", `true`), "{\n  a=1\n\n  v  = 1\n  ww = 2\n}",
			"{\n  a=1\n\n  v      = 1\n  ww     = 2\n  longer = true\n}",
		},
		{"add leaves a ragged run", set("x", `1`), "{\n  v = 1\n  long = 2\n}", "{\n  v = 1\n  long = 2\n  x = 1\n}"},
		{
			"add goes before nested blocks", set("x", `1`), "{\n  v = 1 /* a\n b */\n\n  n {}\n}",
			"{\n  v = 1 /* a\n b */\n  x = 1\n\n  n {}\n}",
		},
		{"add after a heredoc", set("x", `1`), "{\n  v = <<EOT\na\nEOT\n}", "{\n  v = <<EOT\na\nEOT\n  x = 1\n}"},
		{"add follows tabs", set("m", `{"for":1,"a b":[{"c":null}]}`), "{\n\tv = 1\n}",
			"{\n\tv = 1\n\tm = {\n\t\t\"a b\" = [\n\t\t\t{\n\t\t\t\tc = null\n\t\t\t},\n\t\t]\n\t\t\"for\" = 1\n\t}\n}"},
		{"add to an empty block", set("x", `1`), "{}", "{\n  x = 1\n}"},
		{"add to a one-line block", set("xx", `1`), "{ v = 1 } # c", "{\n  v  = 1\n  xx = 1\n} # c"},
		{
			"map key beside a reference", set("tags.Name", `"n"`),
			"{\n  tags = {\n    \"Name\" = \"o\"\n    Env    = var.env\n  }\n}",
			"{\n  tags = {\n    \"Name\" = \"n\"\n    Env    = var.env\n  }\n}",
		},
		{
			"new map key", set("tags.Owner", `"n"`), "{\n  tags = {\n    A = 1 # c\n  }\n}",
			"{\n  tags = {\n    A     = 1 # c\n    Owner = \"n\"\n  }\n}",
		},
		{
			"new key among commas", set("tags.B", `2`), "{\n  tags = {\n    A = 1,\n  }\n}",
			"{\n  tags = {\n    A = 1,\n    B = 2,\n  }\n}",
		},
		{
			"new key on one line", set("tags.a/b", `2`), "{\n  tags = { A = 1 }\n}",
			"{\n  tags = { A = 1, \"a/b\" = 2 }\n}",
		},
		{"first key", set("tags.A", `1`), "{\n  tags = {}\n}", "{\n  tags = { A = 1 }\n}"},
		{"first key on its own line", set("tags.A", `1`), "{\n  tags = {\n  }\n}", "{\n  tags = {\n    A = 1\n  }\n}"},
		{
			"nested block by index", set("tune.0.ttl", `"2h"`), "{\n  tune {\n    ttl = \"1h\"\n  }\n}",
			"{\n  tune {\n    ttl = \"2h\"\n  }\n}",
		},
		{
			"nested one-line block", set("tune.x", `2`), "{\n  tune { v = 1 }\n}",
			"{\n  tune {\n    v = 1\n    x = 2\n  }\n}",
		},
		{"list of one object", set("tune.0.v", `2`), "{\n  tune = [{ v = 1 }]\n}", "{\n  tune = [{ v = 2 }]\n}"},

		{
			"remove realigns", remove("longer"), "{\n  v      = 1\n  longer = 2\n  w      = 3\n}",
			"{\n  v = 1\n  w = 3\n}",
		},
		{"remove keeps the comment", remove("v"), "{\n  v = 1 # why\n}", "{\n  # why\n}"},
		{"remove from a one-line block", remove("v"), "{ v = 1 }", "{}"},
		{"remove the first key", remove("m.a"), "{\n  m = { a = 1, b = 2 }\n}", "{\n  m = { b = 2 }\n}"},
		{"remove the last key", remove("m.b"), "{\n  m = { a = 1, b = 2 }\n}", "{\n  m = { a = 1 }\n}"},
		{
			"remove a key's line", remove("m.a"), "{\n  m = {\n    a = 1,\n    b = 2,\n  }\n}",
			"{\n  m = {\n    b = 2,\n  }\n}",
		},

		{
			"new lifecycle", ignore("v", `tags["a b"]`), "{\n  v = 1\n}",
			"{\n  v = 1\n\n  lifecycle {\n    ignore_changes = [v, tags[\"a b\"]]\n  }\n}",
		},
		{
			"new lifecycle in a one-line block", ignore("v"), "{ v = 1 }",
			"{\n  v = 1\n\n  lifecycle {\n    ignore_changes = [v]\n  }\n}",
		},
		{"new lifecycle in an empty block", ignore("v"), "{}", "{\n  lifecycle {\n    ignore_changes = [v]\n  }\n}"},
		{
			"join a lifecycle", ignore("v"), "{\n  lifecycle { prevent_destroy = true }\n}",
			"{\n  lifecycle {\n    prevent_destroy = true\n    ignore_changes  = [v]\n  }\n}",
		},
		{
			"join an empty list", ignore("v"), "{\n  lifecycle { ignore_changes = [] }\n}",
			"{\n  lifecycle { ignore_changes = [v] }\n}",
		},
		{
			"join a tall list", ignore("tags_all"),
			"{\n  lifecycle {\n    ignore_changes = [\n      tags # why\n    ]\n  }\n}",
			"{\n  lifecycle {\n    ignore_changes = [\n      tags, # why\n      tags_all\n    ]\n  }\n}",
		},
		{
			"covered by its parent", ignore(`tags["a"]`), "{\n  lifecycle { ignore_changes = [tags] }\n}",
			"{\n  lifecycle { ignore_changes = [tags] }\n}",
		},
		{
			"covered by all", ignore("v"), "{\n  lifecycle { ignore_changes = all }\n}",
			"{\n  lifecycle { ignore_changes = all }\n}",
		},
	} {
		t.Run(tt.name, func(t *testing.T) { check(t, tt.change, resource(tt.src), resource(tt.want)) })
	}
}

func TestHeredocStaysOne(t *testing.T) {
	got, err := set("v", `"a {\n\n  ${b}\n}\n"`).Apply([]byte(resource("{\n  v = <<-EOT\n    old\n  EOT\n}")))
	if want := resource("{\n  v = <<-EOT\n    a {\n\n      $${b}\n    }\n  EOT\n}"); err != nil || string(got) != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

func TestAppend(t *testing.T) {
	moved := hcledit.Moved{From: "a.b[0]", To: `module.m["x y"].a.b`}
	const movedText = "moved {\n  from = a.b[0]\n  to   = module.m[\"x y\"].a.b\n}\n"
	const respelt = "moved {\n to=module.m[ \"x y\" ].a.b # c\n from=a.b[0]\n}"
	for _, tt := range []struct {
		name      string
		change    hcledit.Change
		src, want string
	}{
		{"new file", add(moved, moved), "", movedText},
		{"after a blank line", add(moved), "x   {}\n", "x   {}\n\n" + movedText},
		{"blank line is there", add(moved), "x {}\n\n", "x {}\n\n" + movedText},
		{"no final newline", add(moved), "x {}\n# end", "x {}\n# end\n\n" + movedText},
		{"already there", add(moved), respelt, respelt},
		{
			"import by ID", add(hcledit.Import{To: "a.b", ID: "${x}\"\n"}), "",
			"import {\n  to = a.b\n  id = \"$${x}\\\"\\n\"\n}\n",
		},
		{
			"import by identity", add(hcledit.Import{To: "a.b", Identity: value(`{"name":"n"}`)}), "",
			"import {\n  to = a.b\n  identity = {\n    name = \"n\"\n  }\n}\n",
		},
		{"resource with its import",
			add(hcledit.Resource{Type: "a", Name: "b", Provider: "a.eu",
				Attributes: value(`{"path":"p","unset":null}`)}, hcledit.Import{To: "a.b", ID: "p"}), "",
			"resource \"a\" \"b\" {\n  provider = a.eu\n  path     = \"p\"\n}\n\nimport {\n  to = a.b\n  id = \"p\"\n}\n"},
		{"ignore", add(hcledit.Ignore{Rule: "drift", Address: "a.*", Attributes: []string{"size"}, Reason: "scaled",
			Until: time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)}), "ignore {}\n",
			"ignore {}\n\nignore {\n  rule       = \"drift\"\n  address    = \"a.*\"\n  attributes = [\"size\"]\n  reason     = \"scaled\"\n  until      = \"2030-01-02\"\n}\n"},
	} {
		t.Run(tt.name, func(t *testing.T) { check(t, tt.change, tt.src, tt.want) })
	}
}

func TestRefusals(t *testing.T) {
	secret := attr.String("hunter2").AsSensitive()
	for _, tt := range []struct {
		change hcledit.Change
		src    string
		want   error
	}{
		{set("v", `1`), "\ufeff {\"resource\": {}}", hcledit.ErrJSON},
		{add(hcledit.Moved{From: "a.b", To: "a.c"}), "{}", hcledit.ErrJSON},
		{set("v", `1`), "\n\nx = \"hunter2", hcledit.ErrSyntax},
		{set("v", `1`), `data "a" "b" {}`, hcledit.ErrNoSuchPlace},
		{set("v", `1`), resource("{ v = var.v }"), hcledit.ErrNotLiteral},
		{set("v", `1`), resource("{ v = true ? 1 : var.v }"), hcledit.ErrNotLiteral},
		{remove("v"), resource(`{ v = upper("a") }`), hcledit.ErrNotLiteral},
		{set("m.a", `1`), resource("{ m = merge({ a = 2 }) }"), hcledit.ErrNotLiteral},
		{set("m.a", `1`), resource("{ m = { (var.k) = 2 } }"), hcledit.ErrNotLiteral},
		{set("n.0.v", `1`), resource("{\ndynamic \"n\" {}\n}"), hcledit.ErrNotLiteral},
		{set("n.0.v", `1`), resource("{\nn {}\nn {}\n}"), hcledit.ErrAmbiguous},
		{set("n", `1`), resource("{\nn {}\n}"), hcledit.ErrAmbiguous},
		{set("m.a", `1`), resource("{}"), hcledit.ErrNoSuchPlace},
		{set("v.a", `1`), resource("{ v = 1 }"), hcledit.ErrNoSuchPlace},
		{set("x = 1\ny", `1`), resource("{}"), hcledit.ErrInvalid},
		{
			hcledit.SetAttribute{Type: "a", Name: "b", Path: attr.Path{"v"}, Value: attr.List(secret)}, resource("{}"),
			hcledit.ErrSensitive,
		},
		{
			hcledit.SetAttribute{Type: "a", Name: "b", Path: attr.Path{"v"}, Value: attr.Unknown()}, resource("{}"),
			hcledit.ErrUnknown,
		},
		{ignore("v]\nx = [y"), resource("{}"), hcledit.ErrInvalid},
		{ignore("v"), resource("{\nlifecycle { ignore_changes = 1 }\n}"), hcledit.ErrAmbiguous},
		{add(hcledit.Moved{From: "a.b\n}\nx {", To: "a.c"}), "", hcledit.ErrInvalid},
		{add(hcledit.Moved{From: `a.b["${file("x")}"]`, To: "a.c"}), "", hcledit.ErrInvalid},
		{
			add(hcledit.Moved{From: "a.b", To: "a.c"}), "moved {\nfrom = a.b\nto = a.d\n}",
			hcledit.ErrConflict,
		},
		{
			add(hcledit.Import{To: "a.b", ID: "1"}, hcledit.Import{To: "a.b", ID: "2"}), "",
			hcledit.ErrConflict,
		},
		{add(hcledit.Import{To: "a.b"}), "", hcledit.ErrInvalid},
		{add(hcledit.Resource{Type: "a", Name: "b"}), resource("{ v = 1 }"), hcledit.ErrConflict},
		{add(hcledit.Resource{Type: "a", Name: "1"}), "", hcledit.ErrInvalid},
		{
			add(hcledit.Resource{Type: "a", Name: "b", Attributes: attr.Value{}.With("v", secret)}),
			"", hcledit.ErrSensitive,
		},
		{add(hcledit.Ignore{Rule: "drift"}), "", hcledit.ErrInvalid},
	} {
		_, err := tt.change.Apply([]byte(tt.src))
		if !errors.Is(err, tt.want) {
			t.Errorf("%s on %q: got error %v, want %q", tt.change, tt.src, err, tt.want)
		} else if strings.Contains(err.Error()+tt.change.String(), "hunter2") {
			t.Errorf("%s: the secret is in %q", tt.change, err)
		}
	}
}
