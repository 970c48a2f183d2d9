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
	states map[site]state
	live   live
}

// planInputs are what a plan depends on. Most of a seed's time goes on plans, so
// none is made twice from the same ones.
type planInputs struct {
	site                site
	state, files, vault string
}

func (e *estate) observe() observation {
	o := e.read()
	files := fmt.Sprint(e.configFiles())
	for _, s := range e.sites {
		inputs := planInputs{s, o.states[s].text, files, e.vaultText(e.name(s), o.live)}
		if _, made := e.plans[inputs]; !made {
			e.plans[inputs] = e.plan(e.in(s))
		}
		o.plans[s] = e.plans[inputs]
	}
	return o
}

// read observes all but the plans.
func (e *estate) read() observation {
	o := observation{plans: map[site]plan{}, states: map[site]state{}, live: live{}}
	for _, s := range e.sites {
		o.states[s] = e.pull(s)
		for _, r := range o.states[s].resources {
			// A generated password lives in the state itself.
			if r.resourceType == "random_password" {
				o.live[r.Result] = datum{object: r.object(r.resourceType), value: r.Result, secret: true}
			}
		}
	}
	maps.Copy(o.live, e.readVault())
	return o
}

// pull reads a state, and notes the secrets and the tokens that providers have made.
func (e *estate) pull(s site) state {
	pulled := decodeState(e.t, e.in(s).State().Text)
	for _, r := range pulled.resources {
		switch r.resourceType {
		case "random_password":
			e.secrets[r.Result] = r.address
		case "vault_token":
			e.secrets[r.ClientToken], e.accessors[r.ID] = r.address, r.object(r.resourceType)
		}
	}
	return pulled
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
