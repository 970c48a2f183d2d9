package tfconfig

// A Label is the type and the name of an ephemeral or action block. Neither is
// ever in a state, so neither has an addrs.Address.
type Label struct{ Type, Name string }

// triggerBlocks returns the action_trigger blocks of a resource's lifecycle.
func (b *Body) triggerBlocks() []*Body {
	if lifecycle := b.children("lifecycle"); len(lifecycle) > 0 {
		return lifecycle[0].children("action_trigger")
	}
	return nil
}
