package terraform

// A Nesting says how the parts of a value are reached.
type Nesting string

// The nestings. A map and a single value have none.
const (
	// NestingList is by index. In a NestingSet, an item has no address.
	NestingList Nesting = "list"
	NestingSet  Nesting = "set"
	// NestingObject is by attribute name. NestingDynamic is a value with no fixed type, whose parts are also
	// reached by name.
	NestingObject  Nesting = "object"
	NestingDynamic Nesting = "dynamic"
)

// A Shape describes what a schema says about a value and the value's JSON does not show. Primitive values, and
// maps and lists of them, have a nil Shape, which every method accepts.
type Shape struct {
	Nesting Nesting `json:"n,omitempty"`
	// Block is set if it is written as nested blocks, and ReadOnly if it cannot be written.
	Block    bool `json:"b,omitempty"`
	ReadOnly bool `json:"r,omitempty"`
	// Parts are the attributes of the object, or of each object in the collection.
	Parts map[string]*Shape `json:"p,omitempty"`
}

// Part returns the shape of an attribute.
func (s *Shape) Part(name string) *Shape {
	if s == nil {
		return nil
	}
	return s.Parts[name]
}

// Is reports whether the value has that nesting.
func (s *Shape) Is(nesting Nesting) bool { return s != nil && s.Nesting == nesting }
