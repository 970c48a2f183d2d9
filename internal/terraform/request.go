package terraform

import (
	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/cliconfig"
	"tfrepair/internal/terraform/hcledit"
)

// A PlanRequest describes a plan of the root, with or without an Overlay.
type PlanRequest struct {
	// Targets limits the plan. If it is empty, the plan has the user's targets.
	Targets     []addrs.Address
	Replace     []addrs.Address
	RefreshOnly bool
	NoRefresh   bool
	// Install makes a plan with an Overlay.State install its providers in the temporary copy, if the root lacks
	// any.
	Install bool
	Overlay Overlay
	Env     Env      // additions
	Flags   []string // further flags, such as -generate-config-out
	// Reuse lets a plain plan skip the refresh of the objects that have not changed since an
	// earlier one. Such a plan cannot be applied.
	Reuse *EarlierRefresh
}

// IsPlain reports whether the request is for a whole, normal plan, in the root's own environment.
func (r PlanRequest) IsPlain() bool {
	return len(r.Targets)+len(r.Replace)+len(r.Env)+len(r.Flags) == 0 && !r.RefreshOnly && !r.NoRefresh && !r.Install
}

// An Import names a remote object and the address to import it to.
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

// A LockRequest asks for the hashes of one provider's package for this platform.
type LockRequest struct {
	Provider addrs.Provider
	Version  string
	From     cliconfig.Method
}
