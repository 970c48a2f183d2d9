package addrs

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]Address{
		`a_b.c`:                         {Type: "a_b", Name: "c"},
		`data.a_b.c[3]`:                 {Data: true, Type: "a_b", Name: "c", Key: IntKey(3)},
		`a_b.module["x.y"]`:             {Type: "a_b", Name: "module", Key: StringKey("x.y")},
		`module.m["a\"]"].module.n.a.b`: {Module: `module.m["a\"]"].module.n`, Type: "a", Name: "b"},
		`module.data.data.data_x.data`:  {Module: "module.data", Data: true, Type: "data_x", Name: "data"},
		`a.b["$${x} é/ "]`:              {Type: "a", Name: "b", Key: StringKey("${x} é/ ")},
	} {
		got, err := ParseAddress(text)
		if err != nil || got != want || got.String() != text {
			t.Errorf("ParseAddress(%s) = %#v, %v; want %#v", text, got, err, want)
		}
	}
	for _, text := range []string{
		"", "a", "a.b.c", "module.m", "data.a", "a[0].b", "a.b[0][1]", "a.b[true]", `a.b["${x}"]`, `provider["x/y"]`,
		"a.b\nc",
	} {
		if got, err := ParseAddress(text); err == nil {
			t.Errorf("ParseAddress(%q) = %s, want an error", text, got)
		}
	}
}

// Whatever a key contains, its address is one line that parses back to the same address.
func TestAddressesSurviveAnyKey(t *testing.T) {
	pieces := []string{
		`"`, `\`, "${", "%{", "$", "}", "\n", "\r", "\x1b[31m", "\u202e", " ", "/", "é", "日本", "]", "[", ".", "module.",
		"'", "a",
	}
	random := rand.New(rand.NewPCG(1, 2))
	key := func() string {
		var text strings.Builder
		for range random.IntN(6) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return norm.NFC.String(text.String())
	}
	for range 2000 {
		outer, inner := key(), key()
		addr := Address{Module: Module("").Child("m", StringKey(outer)), Type: "t", Name: "n", Key: StringKey(inner)}
		parsed, err := ParseAddress(addr.String())
		if err != nil || parsed != addr || strings.ContainsAny(addr.String(), "\n\r\x1b\u202e") {
			t.Fatalf("keys %q and %q: %s reads back as %s, %v", outer, inner, addr, parsed, err)
		}
		if got := parsed.Key.Value().Text(); got != inner || parsed.Module.Calls()[0].Key.Value().Text() != outer {
			t.Fatalf("keys %q and %q: the inner one reads back as %q", outer, inner, got)
		}
		if got := addr.Block().String(); got != "module.m.t.n" {
			t.Fatalf("the block of %s is %s", addr, got)
		}
	}
}
