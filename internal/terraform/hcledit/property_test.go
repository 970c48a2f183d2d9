package hcledit_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/hcledit"
)

// TestMain fixes the defaults; -rapid.seed and -rapid.checks still override them.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var hostile = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{
			"$", "%", "{", "}", "${", "%{", "~", `"`, `\`, "\n", "\r", "\x1b[2J", "\u202e", "\ufeff", "#", "for",
		}),
		rapid.StringN(0, 2, -1))
	return strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), "")
})

func values(depth int) *rapid.Generator[attr.Value] {
	scalar := rapid.OneOf(rapid.Map(hostile, attr.String), rapid.Map(rapid.Int64(), attr.Int),
		rapid.Map(rapid.Bool(), attr.Bool))
	if depth == 0 {
		return scalar
	}
	return rapid.OneOf(scalar,
		rapid.Map(rapid.SliceOfN(values(depth-1), 0, 3), func(items []attr.Value) attr.Value {
			return attr.List(items...)
		}),
		rapid.Map(rapid.MapOfN(rapid.Map(hostile, cty.NormalizeString), values(depth-1), 0, 3), attr.Object))
}

func firstBlock(t *rapid.T, src string) *hclsyntax.Body {
	f, diags := hclsyntax.ParseConfig([]byte(src), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v in\n%s", diags, src)
	}
	return f.Body.(*hclsyntax.Body).Blocks[0].Body
}

func TestQuoteEvaluatesToItsInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := hostile.Draw(t, "s")
		quoted := hcledit.Quote(s)
		if strings.ContainsFunc(quoted, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%q is not printable", quoted)
		}
		got, diags := firstBlock(t, "b { v = "+quoted+" }").Attributes["v"].Expr.Value(nil)
		if diags.HasErrors() || !got.RawEquals(cty.StringVal(s)) {
			t.Fatalf("%s evaluates to %#v, %v", quoted, got, diags)
		}
	})
}

func TestAnyInstanceKeySurvivesABlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := hostile.Draw(t, "key")
		text, err := hcledit.Import{To: "a.b[" + hcledit.Quote(key) + "]", ID: "id"}.Text()
		if err != nil {
			t.Fatal(err)
		}
		steps, diags := hcl.AbsTraversalForExpr(firstBlock(t, text).Attributes["to"].Expr)
		if diags.HasErrors() || !steps[2].(hcl.TraverseIndex).Key.RawEquals(cty.StringVal(key)) {
			t.Fatalf("the key is lost in\n%s%v", text, diags)
		}
	})
}

// body draws the inside of a resource block, with at most one each of v and lifecycle.
func body(t *rapid.T) []string {
	items := []string{
		rapid.SampledFrom([]string{"v = 1", "v=\"a\" # old", "v = <<EOT\n  x  = 1\nEOT", "v = [\n1,\n2]",
			"v = (\n1\n)"}).Draw(t, "v"),
		rapid.SampledFrom([]string{"lifecycle {}", "lifecycle {\nignore_changes = [\na,\n]\n}",
			"lifecycle { ignore_changes = [a] }"}).Draw(t, "lifecycle"),
		"long_name   = var.x // c", "h = <<-EOT\n   k   = ${var.y}\n  EOT", "", "# v = 2", "/* }\n */", "n { v = 3 }",
		"m = {\n a=1\n}",
	}
	return rapid.Permutation(items).Draw(t, "order")[:rapid.IntRange(0, len(items)).Draw(t, "count")]
}

func TestEditsTouchNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		saved := strings.NewReplacer("\n", newline).Replace
		head := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + saved("#  é\n\n\n")
		tail := saved(" # end\nresource  a  c {\n\tv=1\n  long =2\n}")
		items := body(t)
		block := saved("resource \"a\" \"b\" {\n" + strings.Join(items, "\n") + "\n}")
		formatted := rapid.Bool().Draw(t, "formatted")
		if formatted {
			block = string(hclwrite.Format([]byte(block)))
		}
		want := values(2).Draw(t, "value")
		setter := hcledit.SetAttribute{Type: "a", Name: "b", Path: attr.Path{"v"}, Value: want}
		change := rapid.SampledFrom([]hcledit.Change{setter, remove("v"), ignore("v")}).Draw(t, "change")

		out, err := change.Apply([]byte(head + block + tail))
		if err != nil {
			t.Fatal(err)
		}
		edited, headKept := strings.CutPrefix(string(out), head)
		edited, tailKept := strings.CutSuffix(edited, tail)
		if !headKept || !tailKept || strings.Count(edited, "\n") != strings.Count(edited, newline) {
			t.Fatalf("bytes outside the edit changed:\n%q", out)
		}
		if formatted && edited != string(hclwrite.Format([]byte(edited))) {
			t.Fatalf("no longer formatted:\n%s", edited)
		}
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		for _, item := range items {
			if !strings.HasPrefix(item, "v") && !strings.HasPrefix(item, "lifecycle") &&
				!strings.Contains(squeeze(edited), squeeze(item)) {
				t.Fatalf("%q is lost from\n%s", item, edited)
			}
		}
		heredoc := "   k   = ${var.y}" + newline
		if strings.Contains(block, heredoc) != strings.Contains(edited, heredoc) {
			t.Fatalf("a heredoc changed:\n%s", edited)
		}
		if attributes := firstBlock(t, edited).Attributes; fmt.Sprint(change) == setter.String() {
			if got, _ := attributes["v"].Expr.Value(nil); !got.RawEquals(want.Cty()) {
				t.Fatalf("v is %#v in\n%s", got, edited)
			}
		}
	})
}
