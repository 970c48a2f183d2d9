package detect_test

import (
	"fmt"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

func TestPair(t *testing.T) {
	objects := lists.Map([]string{`a.old[0]`, `a.older`, `a.dns["*.x"]`, `a.dns["w.x"]`, `module.m["k=v"].a.b`},
		func(text string) addrs.Address { return detecttest.Address(t, text) })
	for text, want := range map[string]string{
		`a.old=a.new`:                   `map[a.old[0]:a.new[0]]`,
		`a.old[*]=a.new["k*"]`:          `map[a.old[0]:a.new["k0"]]`,
		`a.old*=module.x.a.new*`:        `map[a.old[0]:module.x.a.new[0] a.older:module.x.a.newer]`,
		`a.dns["*.x"]=a.wild`:           `map[a.dns["*.x"]:a.wild]`,
		`a.dns["*.x"]=a.net["*.x"]`:     `map[a.dns["*.x"]:a.net["*.x"]]`,
		`module.m["k=v"]=module.single`: `map[module.m["k=v"].a.b:module.single.a.b]`,
		`a.none=a.new`:                  `map[]`,
	} {
		pair, err := detect.ParsePair(text)
		if got := fmt.Sprint(pair.Among(objects)); err != nil || got != want {
			t.Errorf("%s gives %s and %v, want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "a.old", "a.old=", "a.b=a.c=a.d", "a.*=a.new", "a.b[k]=a.c", "old=new"} {
		if _, err := detect.ParsePair(text); err == nil {
			t.Errorf("%q is taken for a pair", text)
		}
	}
}
