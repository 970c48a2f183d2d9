package soak

import (
	_ "embed"
	"strconv"
	"strings"
	"text/template"
)

// A config holds the values for the templates. A breakage changes them, and then the files are written again.
type config struct {
	layout

	Module, Mount, Secret, Policy string // the names of blocks
	Users                         [2]user
	ImportBlock, MovedBlock       bool
	LocalMount                    bool
	PasswordLength                int
	TokenTTL                      string
	TeamNames                     []string
	TeamsByName                   bool // for_each has replaced count
	ReleaseBytes                  int
	BillingMoved, TwinRemoved     bool
	OrderChanged, OrderReversed   bool
	MountImported, MountInCycle   bool
	MoveToItself, RemovedButThere bool
	ImportToNowhere               bool
	OutputRemoved, Protected      bool
	AuthorityRenamed              bool
	GateChanged, SpareMoved       bool
	LegacyRemoved, LegacyInlined  bool
	Bundle, AlwaysBuilt           bool     // a provisioner writes a file that a resource reads
	Releases                      []string // the names of the Helm releases
	VersionedType                 bool     // the ConfigMap's type ends in _v1
	Held, Taken                   string   // the kind of object that is being deleted, or already exists
	RemoteState                   string   // the arguments with which the first root reads the second root's state

	// Each of these declares more resources or data sources.
	SecondLogin, LatePolicy, Misused, UnknownKeys, ReadsMissingSecret bool

	InFirstRoot bool // the files that are being written belong to the first root
}

// A user has a generated password, and a KV secret that holds it.
type user struct{ Key, Name string }

// newcomer is the key and the name of a new user or team, who must not get anyone else's password.
const newcomer = "newcomer"

func (l layout) config() config {
	c := config{
		layout: l, Module: "service", Mount: "kv", Secret: "db", Policy: "app",
		Users:       [2]user{{l.Keys[0], "ann"}, {l.Keys[1], "bob"}},
		ImportBlock: l.Import == applied, MovedBlock: l.Moved == applied,
		PasswordLength: 20, TokenTTL: "720h",
		TeamNames: []string{"red", "green", "blue"}, ReleaseBytes: 4, Releases: []string{"web"},
	}
	if l.Moved == pending {
		c.Policy = "former"
	}
	return c
}

// Address returns the full address of one of the service's resources.
func (c config) Address(resource string) string {
	if c.Placement.Source() == "" {
		return resource
	}
	return "module." + c.Module + "." + resource
}

// instance returns the address of the first user's instance of a resource.
func (c config) instance(resource string) string {
	return c.Address(resource + "[" + quote(c.Users[0].Key) + "]")
}

func quote(text string) string { return strings.ReplaceAll(strconv.Quote(text), "${", "$${") }

//go:embed config.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{"quote": quote}).Parse(templateText))

func (c config) render(name string) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, c); err != nil {
		panic(err) // only a mistake in config.tmpl can cause this
	}
	return strings.TrimSpace(text.String()) + "\n"
}
