package hcledit

import (
	"errors"
	"testing"
)

func TestTurnOff(t *testing.T) {
	const first, second = "import {\n  to = a.b\n}\n", "import {\n  to = a.c\n}\n"
	const off = "# import {\n#   to = a.b\n# }\n"
	for name, c := range map[string]struct {
		change    TurnOff
		src, want string
	}{
		"only the block that fits": {
			TurnOff{Type: "import", To: "a.b"}, second + first + second, second + off + second,
		},
		"a repeat": {
			TurnOff{Type: "import", To: "a.b", Keep: 1}, first + first + first, first + off + off,
		},
		"line ends, a mark and a heredoc": {
			TurnOff{Type: "resource", Labels: []string{"a", "b"}},
			"\ufeffresource \"a\" \"b\" {\r\n\r\n  x = <<E\r\n}\r\nE\r\n} # why\r\nresource \"a\" \"c\" {}",
			"\ufeff# resource \"a\" \"b\" {\r\n#\r\n#   x = <<E\r\n# }\r\n# E\r\n# } # why\r\nresource \"a\" \"c\" {}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, src := range []string{c.src, c.want} {
				if got, err := c.change.Apply([]byte(src)); err != nil || string(got) != c.want {
					t.Errorf("%q gives %q, %v; want %q", src, got, err, c.want)
				}
			}
		})
	}
	_, err := TurnOff{Type: "moved"}.Apply([]byte("moved {} /*\nlocals {}\n# */\n"))
	if !errors.Is(err, ErrAmbiguous) {
		t.Errorf("an edit that would turn another block on gives %v", err)
	}
}
