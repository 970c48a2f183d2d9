package executor_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/hcledit"
)

func TestWhichRoundsKeepTheEarlierRefresh(t *testing.T) {
	const values = `locals {
  region = "a"
  size   = "a"
}
provider "x" {
  region  = local.region
  profile = "a"
}`
	setting := func(block []string, name string) fix.Step {
		change := hcledit.SetValue{Block: block, Path: attr.Path{name}, Value: attr.String("b")}
		return fix.Edit{File: "values.tf", Changes: []hcledit.Change{change}}
	}
	for name, c := range map[string]struct {
		step         fix.Step
		waits, fails bool
		keeps        bool
	}{
		"a move":                           {step: moving("a", "b"), keeps: true},
		"a value that no provider uses":    {step: setting([]string{"locals"}, "size"), keeps: true},
		"a value that a provider uses":     {step: setting([]string{"locals"}, "region")},
		"a provider's own setting":         {step: setting([]string{"provider", "x"}, "profile")},
		"an init":                          {step: fix.Init{}},
		"a preview that a person has read": {step: moving("a", "b"), waits: true},
		"a fix that has failed":            {step: moving("a", "b"), fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t, "a")
			f.must(os.WriteFile(filepath.Join(f.dir, "values.tf"), []byte(values), 0o600))
			preview := f.preview([]fix.Step{c.step})
			if c.waits {
				preview.Expire()
			}
			want := "done"
			if c.fails {
				want = "failed"
				f.fail = func(call string) error { return map[string]error{"push": errors.New("refused")}[call] }
			}
			f.run(preview)
			wantOutcomes(t, preview, want)
			wantEqual(t, "the refresh is kept", preview.EarlierRefresh() != nil, c.keeps)
		})
	}
}

// A provider may take its settings from the outputs that the refresh of another root saves.
func TestARefreshOfAnotherRootEndsTheReuse(t *testing.T) {
	for root, name := range map[fix.Root]string{fix.OwnRoot: "db", "b": "own"} {
		a, _ := twoRoots(t)
		preview := a.preview(steps(fix.Refresh{Root: root, Targets: all(data(name).String())}))
		a.run(preview)
		wantOutcomes(t, preview, "done")
		wantEqual(t, "the refresh is kept", preview.EarlierRefresh() != nil, root == fix.OwnRoot)
	}
}
