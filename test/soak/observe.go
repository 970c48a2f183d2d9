package soak

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// An observation is the estate at one moment.
type observation struct {
	plans  map[site]plan
	states map[site][]resource
	live   live
}

// planInputs are what a plan depends on. Most of a seed's time goes on plans, so
// none is made twice from the same ones.
type planInputs struct {
	site                site
	state, files, vault string
}

func (e *estate) observe() observation {
	o := observation{plans: map[site]plan{}, states: map[site][]resource{}}
	stateTexts := map[site]string{}
	for _, s := range e.sites {
		stateTexts[s] = e.in(s).State().Text
		o.states[s] = resourcesOf(e.t, stateTexts[s])
		e.learn(o.states[s])
	}
	o.live = e.readVault()
	files := fmt.Sprint(e.configFiles())
	for s, state := range stateTexts {
		inputs := planInputs{s, state, files, e.vaultText(e.name(s), o.live)}
		if _, made := e.plans[inputs]; !made {
			e.plans[inputs] = e.plan(e.in(s))
		}
		o.plans[s] = e.plans[inputs]
	}
	return o
}

// learn notes the secrets and the tokens that providers have made.
func (e *estate) learn(state []resource) {
	for _, r := range state {
		switch r.resourceType {
		case "random_password":
			e.secrets[r.Result] = r.address
		case "vault_token":
			e.secrets[r.ClientToken], e.accessors[r.ID] = r.address, r.object(r.resourceType)
		}
	}
}

func (e *estate) configFiles() map[string]string { return e.filesBelow(e.top.Dir, ".tf") }

// writings returns the files that tfrepair may write and that must hold no secret:
// the configuration and the journal's records. The journal's backups may hold any.
func (e *estate) writings() map[string]string {
	texts := e.configFiles()
	maps.Copy(texts, e.filesBelow(e.top.Home, "entry.json"))
	return texts
}

func (e *estate) filesBelow(dir, suffix string) map[string]string {
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, suffix) {
			texts[name] = e.top.Read(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		e.t.Fatal(err)
	}
	return texts
}
