package soak

import (
	"fmt"
	"strings"
)

// A layout is the shape of an estate before it breaks. Its fields are exported for the templates.
type layout struct {
	Placement  placement
	Backend    backend
	Prod       bool // the first root has a second workspace
	SecondRoot bool // a second root uses the same service files
	Keys       [2]string
	Moved      blockStatus // the status of a moved block
	Import     blockStatus // the status of an import block
	Triggers   bool
	Token      bool // a vault_token configures a provider
	TokenCopy  bool // a KV secret has a copy of that token
	Tfvars     bool // a tfvars file sets the length of the passwords
	Large      bool // the state has so many objects that a repair reuses its first refresh

	// Each of these adds resources that only some breakages need. Those breakages set it.
	Teams     bool // a password and a KV secret for each team, with count
	Billing   bool // a mount, a password and a KV secret that only the first root declares
	Release   bool // a random_id, and a resource that is replaced together with it
	Twin      bool // a second resource for the policy
	Timestamp bool // an argument that calls timestamp()
	PKIRole   bool // a duration that Vault stores in another format
	Ordered   bool // one resource depends on another
	Members   bool // two resources set the members of one group
	Waiting   bool // a password's length comes from a data source that has depends_on
	Spare     bool // a policy that nothing else uses
	Legacy    bool // a module that configures its own providers, which only the first root calls
	OldData   bool // a data source whose provider has no other use
	Authority bool // a root CA that signs an intermediate CA
	Cluster   bool // a ConfigMap and a Helm release, which only the first root declares
}

// A placement says where the service's resources are declared.
type placement string

const (
	inRoot       placement = "in the root module"
	linkedFile   placement = "in a linked file"
	moduleInside placement = "in a module inside the root"
	moduleBeside placement = "in a module beside the root"
	moduleLinked placement = "in a linked module"
)

// Source returns the source of the module, or "" if the resources belong to the root module.
func (p placement) Source() string {
	switch p {
	case moduleInside, moduleLinked:
		return "./service"
	case moduleBeside:
		return "../" + sharedDir
	default:
		return ""
	}
}

// shared reports whether the service's file is outside the root, where a second root can use it.
func (p placement) shared() bool { return p != inRoot && p != moduleInside }

// A blockStatus says whether a moved or an import block exists, and whether it has been applied.
type blockStatus string

const (
	absent  blockStatus = ""
	pending blockStatus = "pending"
	applied blockStatus = "applied"
)

// oddKeys are for_each keys with characters that are special in an address, a pattern, a shell or HCL.
var oddKeys = []string{
	"plain", "*.example.com", "www.example.com", `say "hi"`, "a/b", "a.b[0]", "${x}", "it's", `back\slash`, "ключ", "0",
}

func drawLayout(d dice) layout {
	keys := d.Perm(len(oddKeys))
	l := layout{
		Placement: pick(d, inRoot, linkedFile, moduleInside, moduleBeside, moduleLinked),
		Backend:   pick(d, localBackend, localBackend, pgBackend),
		Prod:      d.percent(25),
		Keys:      [2]string{oddKeys[keys[0]], oddKeys[keys[1]]},
		Moved:     pick(d, absent, absent, pending, applied),
		Import:    pick(d, absent, absent, pending, applied),
		Triggers:  d.percent(60),
		Token:     d.percent(10),
		TokenCopy: d.percent(50),
		Tfvars:    d.percent(30),
		Large:     d.percent(50),
	}
	l.SecondRoot = l.Placement.shared() && d.percent(25)
	return l
}

func (l layout) String() string {
	parts := []string{fmt.Sprintf("resources %s; %s backend; keys %q", l.Placement, l.Backend, l.Keys)}
	add := func(present bool, part string) {
		if present {
			parts = append(parts, part)
		}
	}
	add(l.Prod, "a workspace prod")
	add(l.SecondRoot, "a second root")
	add(l.Moved != absent, "a moved block ("+string(l.Moved)+")")
	add(l.Import != absent, "an import block ("+string(l.Import)+")")
	add(l.Triggers, "triggers")
	add(l.Token, "a token that configures a provider")
	add(l.Token && l.TokenCopy, "a copy of the token")
	add(l.Tfvars, "a tfvars file")
	add(l.Large, "a large state")
	add(l.Cluster, "objects in a cluster")
	return strings.Join(parts, "; ")
}
