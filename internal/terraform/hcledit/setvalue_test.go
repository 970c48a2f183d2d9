package hcledit_test

import (
	"errors"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/hcledit"
)

func TestSetValue(t *testing.T) {
	t.Parallel()
	const blocks = "locals {\n  a = 1\n}\nlocals {\n  b = { k = \"x\" }\n  c = var.c\n}\nvariable \"b\" { default = \"y\" }\n"
	for name, c := range map[string]struct {
		src, block, path, want string
		err                    error
	}{
		"a file as Windows saves it": {
			src: "\ufeffa = 1 # why\r\nb = 2\r\n", path: "a", want: "\ufeffa = \"old\" # why\r\nb = 2\r\n",
		},
		"a key in the second locals": {
			src: blocks, block: "locals", path: "b k", want: strings.Replace(blocks, `"x"`, `"old"`, 1),
		},
		"a default": {
			src: blocks, block: "variable b", path: "default", want: strings.Replace(blocks, `"y"`, `"old"`, 1),
		},
		"no change":        {src: `a = "old"`, path: "a", want: `a = "old"`},
		"an expression":    {src: blocks, block: "locals", path: "c", err: hcledit.ErrNotLiteral},
		"another variable": {src: blocks, block: "variable c", path: "default", err: hcledit.ErrNoSuchPlace},
		"a missing key":    {src: blocks, block: "locals", path: "b l", err: hcledit.ErrNoSuchPlace},
		"JSON":             {src: `{"a": 1}`, path: "a", err: hcledit.ErrJSON},
	} {
		change := hcledit.SetValue{
			Block: strings.Fields(c.block), Path: strings.Fields(c.path), Value: attr.String("old"),
		}
		if got, err := change.Apply([]byte(c.src)); string(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q and %v, want %q and %v", name, got, err, c.want, c.err)
		}
	}
}
