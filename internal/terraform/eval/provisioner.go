package eval

import (
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A Provisioner is a provisioner block of one resource instance.
type Provisioner struct {
	Type      string // such as local-exec
	OnDestroy bool
	Location  addrs.Location
	// Source is its arguments as written. It is for searching and not for
	// showing, since a command may hold a secret.
	Source string
	// Settings is its arguments as they come out, and is not for showing either.
	Settings attr.Value
	Flows    []Flow
}

// Provisioners returns the provisioners of an instance.
func (e *Evaluator) Provisioners(addr addrs.Address) []Provisioner {
	owner := &tfconfig.Body{} // a removed block has no arguments to offer
	if resource := e.Config.Resource(addr); resource != nil {
		owner = resource.Body
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	var found []Provisioner
	for _, provisioner := range e.Config.Provisioners(addr) {
		in, body := e.repeated(scope{module: addr.Module}, owner, addr.Key), provisioner.Body
		var block Block
		settings := block.fill(in, e, body, attr.Path{"provisioner"}, nil)
		var source strings.Builder
		for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
			arg := body.Arguments[name]
			source.WriteString(arg.Source() + "\n")
		}
		if strings.Contains(source.String(), "self.") { // whatever reaches the resource may reach it too
			block.fill(in, e, owner, nil, nil)
		}
		found = append(found, Provisioner{
			Type: provisioner.Type, OnDestroy: provisioner.OnDestroy(), Location: body.Location,
			Source: source.String(), Settings: settings, Flows: block.Flows,
		})
	}
	return found
}
