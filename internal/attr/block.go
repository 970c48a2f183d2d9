package attr

// SingleBlock returns a nested block that can occur only once. Terraform writes such a block
// as an object in some places, and as a list of one object in others.
func (v Value) SingleBlock() Value {
	if v.kind == KindList {
		return v.Get("0")
	}
	return v
}

// Texts returns the Text of each item of a list, in order. It returns nil if there are no items.
func (v Value) Texts() []string {
	var texts []string
	for _, item := range v.items {
		texts = append(texts, item.Text())
	}
	return texts
}
