package eval

import (
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// A Provisioner is a provisioner block of one resource instance.
type Provisioner struct {
	Location addrs.Location
	// Source is its arguments as written. It is for searching and not for
	// showing, since a command may hold a secret.
	Source string
	Flows  []Flow
}

// Provisioners returns the provisioners of an instance. Those in a JSON file
// are not read.
func (e *Evaluator) Provisioners(addr addrs.Address) []Provisioner {
	resource := e.Config.Resource(addr)
	if resource == nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	var found []Provisioner
	for _, body := range resource.Blocks["provisioner"] {
		in := e.repeated(scope{module: addr.Module}, resource.Body, addr.Key)
		var block Block
		block.fill(in, e, body, attr.Path{"provisioner"}, nil)
		var source strings.Builder
		for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
			arg := body.Arguments[name]
			source.WriteString(arg.Source() + "\n")
		}
		if strings.Contains(source.String(), "self.") { // whatever reaches the resource may reach it too
			block.fill(in, e, resource.Body, nil, nil)
		}
		found = append(found, Provisioner{body.Location, source.String(), block.Flows})
	}
	return found
}
