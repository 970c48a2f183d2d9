package eval

import (
	"slices"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// Declared returns the sorted instances of the resource blocks for which keep returns true. It needs no plan. If the
// count or for_each of a block or a module call cannot be evaluated, Declared assumes one instance with no key.
func (e *Evaluator) Declared(keep func(addrs.Address) bool) []addrs.Address {
	e.mu.Lock()
	defer e.mu.Unlock()
	declared := e.declaredIn("", keep)
	slices.SortFunc(declared, addrs.Address.Compare)
	return declared
}

func (e *Evaluator) declaredIn(at addrs.Module, keep func(addrs.Address) bool) []addrs.Address {
	module := e.Config.Module(at)
	if module == nil {
		return nil
	}
	var declared []addrs.Address
	for addr, resource := range module.Resources {
		addr.Module = at
		if !keep(addr) {
			continue
		}
		for _, key := range e.likelyKeys(at, resource.Body) {
			addr.Key = key
			declared = append(declared, addr)
		}
	}
	for name, call := range module.Calls {
		for _, key := range e.likelyKeys(at, call) {
			declared = append(declared, e.declaredIn(at.Child(name, key), keep)...)
		}
	}
	return declared
}

func (e *Evaluator) likelyKeys(module addrs.Module, block *tfconfig.Body) []addrs.Key {
	if repeats(block) {
		if keys, known := e.keys(module, block); known {
			return keys
		}
	}
	return []addrs.Key{""}
}
