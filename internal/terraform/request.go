package terraform

import (
	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
)

// A PlanRequest describes a plan of the root, with or without an Overlay.
type PlanRequest struct {
	// Targets limits the plan. With none it has the scope of the user's own.
	Targets     []addrs.Address
	Replace     []addrs.Address
	RefreshOnly bool
	NoRefresh   bool
	// Install has a plan with an Overlay.State install its providers in the temporary
	// copy, if the root lacks any.
	Install bool
	Overlay Overlay
	Env     Env      // additions
	Flags   []string // further flags, such as -generate-config-out
}

// An Import names a remote object and the address that is to hold it.
type Import struct {
	Address addrs.Address
	// ID is what `terraform import` takes. Identity is the alternative for
	// providers that have one, and is used if ID is "".
	ID       string
	Identity attr.Value
}

// Block returns the import block.
func (i Import) Block() hcledit.Import {
	if i.ID != "" {
		return hcledit.Import{To: i.Address.String(), ID: i.ID}
	}
	return hcledit.Import{To: i.Address.String(), Identity: i.Identity}
}

// A LockRequest says which checksums to add to the dependency lock file.
type LockRequest struct {
	Platforms []string // such as linux_amd64; none for this machine's
	Sources   []string // the providers' source addresses; none for all
	// FSMirror and NetMirror name a source of packages other than their
	// registries. The command ignores the mirrors in the CLI's configuration.
	FSMirror, NetMirror string
}
