package vault

import (
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform"
)

// crashedIn reports whether the provider panicked in the code of a resource's
// type. Its stack trace, unlike the diagnostics, names the culprit.
func (s *scan) crashedIn(addr terraform.Address) bool {
	file := "/resource_" + strings.TrimPrefix(addr.Type, "vault_") + ".go"
	return s.Plan.Change(addr) == nil && strings.Contains(s.Plan.Crash, file)
}

// fails reports whether the plan failed because of this resource.
func (s *scan) fails(addr terraform.Address) bool {
	type key struct{}
	blamed := detect.Memo(s.Pass, key{}, func() map[terraform.Address]bool {
		blamed := map[terraform.Address]bool{}
		for _, d := range s.Plan.Diagnostics.Errors() {
			blamed[d.Address] = blamed[d.Address] || !d.IsCrash() || s.Plan.Crash == ""
		}
		return blamed
	})
	return blamed[addr] || s.crashedIn(addr)
}

// blamedOn matches the errors of these resources and, if one of them crashed the
// provider, those of the bystanders.
func (s *scan) blamedOn(addrs ...terraform.Address) func(terraform.Diagnostic) bool {
	crashed := slices.ContainsFunc(addrs, func(addr terraform.Address) bool {
		return s.crashedIn(addr) || s.Plan.Crash == "" && s.fails(addr)
	})
	return func(d terraform.Diagnostic) bool {
		if d.IsCrash() {
			return crashed
		}
		return slices.Contains(addrs, d.Address)
	}
}
