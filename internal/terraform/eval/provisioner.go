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
	// Source is the source text of the arguments. Use it only for searching and never show it, because a command may
	// contain a secret.
	Source string
	// Settings has the evaluated arguments. It must not be shown either.
	Settings attr.Value
	Flows    []Flow
}

// Provisioners returns the provisioners of an instance.
func (e *Evaluator) Provisioners(addr addrs.Address) []Provisioner {
	owner := &tfconfig.Body{} // a removed block has no arguments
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
		if strings.Contains(source.String(), "self.") { // through self, the provisioner may use any argument
			block.fill(in, e, owner, nil, nil)
		}
		found = append(found, Provisioner{
			Type: provisioner.Type, OnDestroy: provisioner.OnDestroy(), Location: body.Location,
			Source: source.String(), Settings: settings, Flows: block.Flows,
		})
	}
	return found
}
