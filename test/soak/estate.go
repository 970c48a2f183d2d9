package soak

import (
	"fmt"
	"os"
	"path"
	"testing"

	"tfrepair/internal/lab"
)

// The estate's directories. --recursive does not treat a directory under modules/ as a root.
const (
	firstRoot  = "app"
	secondRoot = "edge"
	rivalRoot  = "rival"
	splitRoot  = "split"
	sharedDir  = "modules/service"
	legacyDir  = "modules/legacy"
)

// Servers are shared by all seeds. Postgres and Cluster may be nil if no scenario needs them.
type Servers struct {
	Vault    *lab.Vault
	Postgres *lab.Postgres
	Cluster  *lab.Cluster
}

// A site is one workspace of one root. Each site has a state and a plan.
type site struct{ root, workspace string }

func (s site) String() string { return s.root + "@" + s.workspace }

// An estate is a scenario's files, states, and objects in Vault and in the cluster.
type estate struct {
	t        testing.TB
	vault    *lab.Vault
	postgres *lab.Postgres
	cluster  *lab.Cluster
	config   config

	prefix string // starts every name in Vault, and every namespace in the cluster
	top    *lab.Stack
	roots  map[string]*lab.Stack
	sites  []site

	secrets   secrets
	accessors map[string]object // every token that has been in a state, by its accessor
	plans     map[planInputs]plan
	readable  map[site]state // the last state that Terraform could read in each site
	healthy   live           // the data before the breakages, if the scenario is reversible
}

// build writes the scenario's files, and applies them in every site.
func (s Scenario) build(t testing.TB, servers Servers) *estate {
	e := &estate{
		t: t, vault: servers.Vault.For(t), config: s.layout.config(), prefix: fmt.Sprintf("seed%d-", s.Seed),
		roots: map[string]*lab.Stack{}, secrets: secrets{}, accessors: map[string]object{},
		plans: map[planInputs]plan{}, readable: map[site]state{},
	}
	if s.NeedsPostgres() {
		e.postgres = servers.Postgres.Database(t, fmt.Sprintf("seed%d", s.Seed))
	}
	options := []lab.Option{e.vault, lab.Env{"TF_VAR_password": e.secrets.plant("the variable")}}
	if s.NeedsCluster() {
		e.cluster = servers.Cluster.For(t)
		options = append(options, e.cluster)
	}
	e.top = lab.NewStack(t, options...)
	e.addRoot(firstRoot)
	if s.layout.SecondRoot {
		e.addRoot(secondRoot)
	}
	if s.layout.Prod {
		e.addWorkspace("prod")
		e.roots[firstRoot].Terraform("workspace", "select", "default").WantExit(0)
	}
	for _, site := range e.sites {
		if s.layout.Import != absent {
			e.writePolicy(e.name(site)+"-legacy", `path "legacy/*" { capabilities = ["read"] }`)
		}
		if s.layout.Cluster && site.root == firstRoot {
			e.addNamespace(e.name(site))
		}
		e.in(site).Apply()
		e.writeSecret(e.name(site)+"-kv", "by-hand")
	}
	e.edit(func(c *config) {
		c.Policy, c.MovedBlock, c.ImportBlock = "app", c.Moved != absent, c.Import != absent
	})
	if s.reversible() {
		e.healthy = e.read().live
	}
	return e
}

func (e *estate) addRoot(dir string) {
	e.writeFiles(dir)
	switch e.config.Placement {
	case linkedFile:
		e.link(path.Join(dir, "service.tf"), path.Join("..", sharedDir, "service.tf"))
	case moduleLinked:
		e.link(path.Join(dir, "service"), path.Join("..", sharedDir))
	}
	e.initRoot(dir)
}

// addRootWithoutService adds a root whose only file comes from the template with the root's name.
func (e *estate) addRootWithoutService(dir string) {
	c := e.config
	c.Tfvars = false
	e.top.Write(path.Join(dir, "main.tf"), c.render(dir))
	e.initRoot(dir)
}

func prefixFile(prefix string) string { return "prefix = " + quote(prefix) + "\n" }

func (e *estate) initRoot(dir string) {
	files := lab.Files{"terraform.tfvars": prefixFile(e.rootPrefix(dir))}
	if b := e.config.Backend; b != localBackend {
		files["backend.tf"] = backendBlock(b, e.backendSettings(dir)...)
	}
	e.roots[dir] = e.top.Root(dir, files)
	e.sites = append(e.sites, site{dir, "default"})
}

// addWorkspace leaves the new workspace selected.
func (e *estate) addWorkspace(name string) {
	e.roots[firstRoot].Terraform("workspace", "new", name).WantExit(0)
	e.sites = append(e.sites, site{firstRoot, name})
}

func (e *estate) link(name, target string) {
	if err := os.Symlink(target, e.top.Path(name)); err != nil {
		e.t.Fatal(err)
	}
}

func (e *estate) writeFiles(root string) {
	dir := root
	switch placement := e.config.Placement; {
	case placement.shared():
		dir = sharedDir
	case placement == moduleInside:
		dir = path.Join(root, "service")
	}
	c := e.config
	c.InFirstRoot = root == firstRoot
	e.top.Write(path.Join(dir, "service.tf"), c.render("service"))
	e.top.Write(path.Join(root, "main.tf"), c.render("root"))
	if c.Legacy && c.InFirstRoot {
		e.top.Write(path.Join(legacyDir, "main.tf"), c.render("legacy"))
	}
	if c.Cluster && c.InFirstRoot {
		e.copyChart()
	}
	if c.Tfvars {
		e.top.Write(path.Join(root, "sizes.auto.tfvars"), c.render("tfvars"))
	}
}

// edit changes the configuration of every root that declares the service.
func (e *estate) edit(change func(*config)) {
	module := e.config.Module
	change(&e.config)
	for dir, root := range e.roots {
		if dir != firstRoot && dir != secondRoot {
			continue
		}
		e.writeFiles(dir)
		if e.config.Module != module {
			root.Init()
		}
	}
}

// in returns a stack whose commands run in the site's workspace, even if another workspace is selected.
func (e *estate) in(s site) *lab.Stack {
	return e.roots[s.root].With(lab.Env{"TF_WORKSPACE": s.workspace})
}

// name returns the site's value of local.name.
func (e *estate) name(s site) string {
	if s.workspace == "prod" {
		return e.rootPrefix(s.root) + "-prod"
	}
	return e.rootPrefix(s.root) + "-main"
}

// rootPrefix returns the root's value of var.prefix. A root that a breakage adds has the prefix of the first root.
func (e *estate) rootPrefix(root string) string {
	if root != secondRoot {
		root = firstRoot
	}
	return e.prefix + root
}
