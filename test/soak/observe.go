package soak

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An observation is the estate at one moment.
type observation struct {
	plans   map[site]plan
	states  map[site]state
	live    live
	cluster map[object]string // the contents of each object in the cluster
}

// planInputs are everything that a plan depends on. Plans take most of a seed's time, so
// a plan is made only once for the same inputs.
type planInputs struct {
	site                 site
	state, files, vault  string
	remoteState, cluster string
	unreadable           bool
}

func (e *estate) observe() observation {
	o := e.read()
	files := fmt.Sprint(e.configFiles())
	for _, s := range e.sites {
		inputs := planInputs{
			site: s, state: o.states[s].text, unreadable: o.states[s].unreadable, files: files,
			vault: e.vaultText(e.name(s), o.live), cluster: fmt.Sprint(o.cluster),
		}
		if e.config.RemoteState != "" {
			inputs.remoteState = o.states[site{secondRoot, "default"}].text
		}
		if _, made := e.plans[inputs]; !made {
			e.plans[inputs] = e.plan(e.in(s))
		}
		o.plans[s] = e.plans[inputs]
	}
	return o
}

// filledIn returns the observation with each failed plan's changes taken from an earlier observation.
// A breakage that stops the plan hides the changes that were pending before it, and the oracle needs those.
// The failed plan keeps its own deletes and replacements, since the repair did not cause them.
func (o observation) filledIn(earlier observation) observation {
	o.plans = maps.Clone(o.plans)
	for s, p := range earlier.plans {
		if !o.plans[s].failed {
			continue
		}
		p.failed, p.changes = true, maps.Clone(p.changes)
		for address, c := range o.plans[s].changes {
			if c.action.destroys() {
				p.changes[address] = c
			}
		}
		o.plans[s] = p
	}
	return o
}

// read is like observe, but makes no plans.
func (e *estate) read() observation {
	o := observation{plans: map[site]plan{}, states: map[site]state{}, live: live{}}
	for _, s := range e.sites {
		o.states[s] = e.pull(s)
		for _, r := range o.states[s].resources {
			// A generated password is stored only in the state.
			if r.resourceType == "random_password" {
				o.live[r.Result] = datum{object: r.object(r.resourceType), value: r.Result, secret: true}
			}
		}
	}
	maps.Copy(o.live, e.readVault())
	objects := e.readCluster()
	maps.Copy(o.live, objects.live())
	o.cluster = objects.contents()
	return o
}

// pull reads a state, and records the passwords and the tokens in it. If Terraform cannot read the state,
// pull returns the last one that it could read, so that a repair must bring back everything that was in that one.
func (e *estate) pull(s site) state {
	run := e.in(s).Terraform("state", "pull")
	if last, known := e.readable[s]; known && run.Exit != 0 {
		last.unreadable = true
		return last
	}
	pulled := decodeState(e.t, run.WantExit(0).Stdout)
	e.readable[s] = pulled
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

func (e *estate) configFiles() map[string]string {
	return e.filesBelow(e.top.Dir, ".tf", ".tfvars", lockFile)
}

// publicFiles returns the files that tfrepair may write and that must not contain a secret:
// the configuration and the journal's records. The journal's backups are allowed to contain secrets.
func (e *estate) publicFiles() map[string]string {
	texts := e.configFiles()
	maps.Copy(texts, e.filesBelow(e.top.Home, "entry.json"))
	return texts
}

func (e *estate) filesBelow(dir string, suffixes ...string) map[string]string {
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && slices.ContainsFunc(suffixes, func(end string) bool { return strings.HasSuffix(name, end) }) {
			texts[name] = e.top.Read(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		e.t.Fatal(err)
	}
	return texts
}
