package terraform

// Blamed returns the provider configuration that a diagnostic comes from: that
// of the resource which it names, or the one in whose block it points. It is the
// zero value for any other diagnostic.
func (s *Snapshot) Blamed(d Diagnostic) ProviderAddress {
	if !d.Address.IsZero() {
		return s.ProviderOf(d.Address)
	}
	var blamed ProviderAddress
	for addr, module := range s.Config.Modules {
		for ref, body := range module.providers {
			// Calls of one module share its lines, so take the same one each time.
			if body.hasLine(d.Location) && (blamed.Type == "" || addr < blamed.Module) {
				blamed = ProviderAddress{addr, module.providerType(ref.name), ref.alias}
			}
		}
	}
	return blamed
}

// hasLine reports whether the block, or an argument or a block in it, starts there.
func (b *Body) hasLine(at Location) bool {
	for _, arg := range b.Arguments {
		if arg.Location == at {
			return true
		}
	}
	for _, blocks := range b.Blocks {
		for _, block := range blocks {
			if block.hasLine(at) {
				return true
			}
		}
	}
	return !at.IsZero() && b.Location == at
}
