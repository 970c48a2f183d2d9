package wildcard

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, tt := range []struct {
		pattern, s string
		want       bool
	}{
		{"", "", true},
		{"*", "", true},
		{"drift", "drift", true},
		{"drift", "drifted", false},
		{"vault-*", "vault-mount-moved", true},
		{"*-moved", "vault-mount-moved", true},
		{`a.b["x"]`, `a.b["x"]`, true},
		{"a.b[0]", "a.b0", false},
		{"a.b[*]", `a.b["x/y"]`, true},
		{"a?", "ab", false},
		{"ab*ba", "aba", false},
		{strings.Repeat("a*", 200) + "b", strings.Repeat("a", 5000), false},
	} {
		if got := Match(tt.pattern, tt.s); got != tt.want {
			t.Errorf("Match(%q, %q) = %v, want %v", tt.pattern, tt.s, got, tt.want)
		}
	}
}

func TestMatchAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		text := make([]byte, random.IntN(7))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	for range 3000 {
		pattern, s := word("ab*"), word("ab")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*") + "$").MatchString(s)
		if got := Match(pattern, s); got != want {
			t.Fatalf("Match(%q, %q) = %v, want %v", pattern, s, got, want)
		}
	}
}

func TestHas(t *testing.T) {
	if !Has("module.*") || Has(`a.b["x?"]`) {
		t.Error("only a star is a wildcard")
	}
}
