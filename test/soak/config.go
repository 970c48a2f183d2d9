package soak

import (
	_ "embed"
	"strconv"
	"strings"
	"text/template"
)

// A config is what the estate's files say now. A breakage edits it, and the files are written again.
type config struct {
	layout

	Module, Mount, Secret, Policy string // the names of blocks
	Users                         [2]user
	ImportBlock, MovedBlock       bool
	LocalMount                    bool
	PasswordLength                int
	TokenTTL                      string

	// These declare one more resource each.
	SecondLogin, LatePolicy, Misused bool
}

// A user has a generated password, and a KV secret that holds it.
type user struct{ Key, Name string }

// The key and the name of a user who joins as another leaves.
const newcomer = "newcomer"

func (l layout) config() config {
	c := config{
		layout: l, Module: "service", Mount: "kv", Secret: "db", Policy: "app",
		Users:       [2]user{{l.Keys[0], "ann"}, {l.Keys[1], "bob"}},
		ImportBlock: l.Import == applied, MovedBlock: l.Moved == applied,
		PasswordLength: 20, TokenTTL: "720h",
	}
	if l.Moved == pending {
		c.Policy = "former"
	}
	return c
}

// address returns the full address of one of the service's resources.
func (c config) address(resource string) string {
	if c.Placement.Source() == "" {
		return resource
	}
	return "module." + c.Module + "." + resource
}

// instance returns the address of the first user's instance of a resource.
func (c config) instance(resource string) string {
	return c.address(resource + "[" + quote(c.Users[0].Key) + "]")
}

func quote(text string) string { return strings.ReplaceAll(strconv.Quote(text), "${", "$${") }

//go:embed config.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{"quote": quote}).Parse(templateText))

func (c config) render(name string) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, c); err != nil {
		panic(err) // the templates are fixed, and so is the type that they are given
	}
	return strings.TrimSpace(text.String()) + "\n"
}
