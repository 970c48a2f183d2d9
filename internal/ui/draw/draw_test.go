package draw

import (
	"errors"
	"flag"
	"image/color"
	"math"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// TestMain seeds the property tests; -rapid.seed still overrides that.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

func bare(lines []Line) []string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.String())
	}
	return texts
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":                          nil,
		"apply -refresh-only now":   {"apply", "-refresh-only", "now"},
		"module.edge.vault_mount.a": {"module.edge.", "vault_mount.a"},
		"0123456789abcdefg":         {"0123456789abc", "defg"},
		"a {\n\tb = c d e f\n}\n":   {"a {", "    b = c d e", "    f", "}"},
		"one\r\n\r\ntwo":            {"one", "", "two"},
		"日本語日本語日本":                  {"日本語日本語", "日本"},
		"\x1b[31mred\x1b]0;x\a\a":   {"red"},
	} {
		if diff := cmp.Diff(want, bare(Plain.Wrap(text, 13))); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestLayoutKeepsItsWidthAndLosesNothing(t *testing.T) {
	squeeze := strings.NewReplacer(" ", "", "\n", "").Replace
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab.- \n日é"))).Draw(t, "text")
		width := rapid.IntRange(4, 30).Draw(t, "width")
		lines := Plain.Wrap(text, width)
		for _, line := range lines {
			if line.Width() > width {
				t.Fatalf("%q is too wide", line)
			}
		}
		if got := squeeze(strings.Join(bare(lines), "")); got != squeeze(text) {
			t.Fatalf("wrapping left %q", got)
		}
		whole := Join(Strong.Text(text), Plain.Text(text))
		for _, line := range (Box{Title: whole, Body: []Line{whole},
			Foot: []Line{Spread(whole, Bad.Text("x"), width)}}).Draw(width+Margin, 6) {
			if line.Width() != width+Margin {
				t.Fatalf("the box has the line %q", line)
			}
		}
	})
}

func TestAbridgeKeepsBothEnds(t *testing.T) {
	if got, want := Abridge(`module.platform.vault_mount.team["payments"]`, 25),
		`module.platf…["payments"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// contrast is as WCAG 2 defines it.
func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(channel uint32) float64 {
			v := float64(channel) / 0xffff
			if v <= 0.04045 {
				return v / 12.92
			}
			return math.Pow((v+0.055)/1.055, 2.4)
		}
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a), luminance(b)) / min(luminance(a), luminance(b))
}

func TestColoursAreLegible(t *testing.T) {
	for _, test := range []struct {
		palette
		backgrounds []color.Color
	}{
		{onDark, []color.Color{color.Black, lipgloss.Color("#002b36"), lipgloss.Color("#282c34")}},
		{onLight, []color.Color{color.White, lipgloss.Color("#fdf6e3"), lipgloss.Color("#eeeeee")}},
	} {
		for tone, ink := range test.tones {
			for _, background := range append(test.backgrounds, test.highlight) {
				if ratio := contrast(ink, background); ratio < 4.5 && tone != Rule {
					t.Errorf("tone %d on %v has a contrast of %.1f", tone, background, ratio)
				}
			}
		}
	}
}
