package vault

import (
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// crashedIn reports whether the provider panicked in the code of a resource's type.
// The stack trace names that type, and the diagnostics do not.
func (s *scan) crashedIn(addr addrs.Address) bool {
	file := "/resource_" + strings.TrimPrefix(addr.Type, "vault_") + ".go"
	return s.Plan.Change(addr) == nil && strings.Contains(s.Plan.Crash, file)
}

// fails reports whether the plan failed because of this resource.
func (s *scan) fails(addr addrs.Address) bool {
	type key struct{}
	blamed := detect.Memo(s.Pass, key{}, func() map[addrs.Address]bool {
		blamed := map[addrs.Address]bool{}
		for _, d := range s.Plan.Diagnostics.Errors() {
			blamed[d.Address] = blamed[d.Address] || !d.IsCrash() || s.Plan.Crash == ""
		}
		return blamed
	})
	return blamed[addr] || s.crashedIn(addr)
}

// blamedOn matches the errors of these resources. If one of them crashed the provider, it
// also matches the errors of the other resources that failed in the crash.
func (s *scan) blamedOn(addresses ...addrs.Address) func(tfdiags.Diagnostic) bool {
	crashed := slices.ContainsFunc(addresses, func(addr addrs.Address) bool {
		return s.crashedIn(addr) || s.Plan.Crash == "" && s.fails(addr)
	})
	return func(d tfdiags.Diagnostic) bool {
		if d.IsCrash() {
			return crashed
		}
		return slices.Contains(addresses, d.Address)
	}
}
