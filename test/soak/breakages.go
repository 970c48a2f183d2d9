package soak

import (
	"slices"
	"strings"
)

// A breakage is one thing that goes wrong, in the default workspace of the first root.
type breakage struct {
	story string   // with a %s for the form, if there are any
	forms []string // the scenario's variant chooses one
	do    func(e *estate, form string)

	needs func(*Scenario) // changes the layout or the flags to suit it
	group string          // no scenario has two breakages of one group
	kinds []string        // of the fixes that it may be offered besides the recommended one
}

func (b breakage) form(v variant) string {
	if b.forms == nil {
		return ""
	}
	return v.of(b.forms...)
}

func (b breakage) describe(v variant) string { return strings.Replace(b.story, "%s", b.form(v), 1) }

// drawBreakages keeps the order of the catalogue.
func drawBreakages(d dice) []breakage {
	var chosen []int
	for count := pick(d, 1, 2, 2, 3, 3); len(chosen) < count; {
		next := d.IntN(len(catalogue))
		clashes := func(i int) bool {
			return i == next || catalogue[i].group != "" && catalogue[i].group == catalogue[next].group
		}
		if !slices.ContainsFunc(chosen, clashes) {
			chosen = append(chosen, next)
		}
	}
	slices.Sort(chosen)
	var breakages []breakage
	for _, i := range chosen {
		breakages = append(breakages, catalogue[i])
	}
	return breakages
}

// The catalogue is in an order in which any of its breakages can follow the others:
// those that apply, then those in Vault, in the state and in the files, and last new sites.
var catalogue = []breakage{
	{story: "an apply leaves errored.tfstate, and %s", forms: []string{noLaterApply, laterRotation}, do: loseWrite},

	{story: "someone sets a secret by hand", kinds: edit, do: setSecret},
	{story: "someone widens a policy", kinds: edit, do: widenPolicy},
	{story: "someone changes the description of the %s", forms: mounts, kinds: edit, do: changeDescription},
	{story: "someone pastes a secret into the description of the %s", forms: mounts, kinds: edit, do: pasteSecret},
	{story: "someone deletes the %s", forms: []string{policy, secret, authMount}, group: "mount", do: deleteObject},
	{story: "someone moves the %s", forms: mounts, group: "mount", kinds: edit, do: moveMount},
	{story: "someone makes the KV mount again, %s", forms: []string{asItWas, asLocal}, group: "mount", do: remake},
	{story: "an apply leaves a half-made auth mount", kinds: []string{"park"}, do: halfMakeMount},
	{story: "someone revokes the token", needs: withToken, do: revokeToken},

	{story: "the %s is tainted", forms: resources, group: "state", kinds: []string{"apply"}, do: taint},
	{story: "the %s is removed from the state", forms: resources, group: "state", kinds: edit, do: forget},
	{story: "the state is lost, %s", forms: []string{wholly, inPart}, group: "state", needs: adopting, do: loseState},

	{story: "the %s is renamed", forms: []string{kvMount, secret, policy}, kinds: move, do: renameResource},
	{story: "the module is renamed", needs: withModule, kinds: move, do: renameModule},
	{story: "a for_each key is renamed", kinds: move, do: renameKey},
	{story: "one user leaves and a stranger joins", do: replaceUser},
	{story: "an edit replaces the %s", forms: []string{kvMount, password}, do: forceReplace},
	{story: "an edit replaces the token", needs: withToken, do: shortenToken},
	{story: "a provider's error quotes a secret", do: misuseSecret},

	{story: "a new, empty workspace is selected", group: "site", do: selectWrongWorkspace},
	{story: "another root declares the same paths", group: "site", needs: recursing, do: addRival},
}

var edit, move = []string{"edit"}, []string{"move"}

func adopting(s *Scenario) { s.options.adopt = true }

// recursing is for another root's state, which tfrepair promises to read only with --recursive.
func recursing(s *Scenario) { s.options.recursive = true }

func withToken(s *Scenario) { s.layout.Token = true }

func withModule(s *Scenario) {
	switch s.layout.Placement {
	case inRoot:
		s.layout.Placement = moduleInside
	case linkedFile:
		s.layout.Placement = moduleLinked
	}
}
