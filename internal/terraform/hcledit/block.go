package hcledit

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"tfrepair/internal/attr"
)

// A Block is a top-level block that can be written out.
type Block interface {
	// Text returns the block as `terraform fmt` would lay it out, ending in a newline.
	Text() (string, error)
	// String names the block. The result contains no secret.
	String() string
}

// Moved is a moved block. Its addresses are relative to the module that contains it.
type Moved struct{ From, To string }

func (b Moved) String() string { return "a moved block from " + b.From + " to " + b.To }

// Text implements Block.
func (b Moved) Text() (string, error) {
	var w blockWriter
	w.reference("from", b.From)
	w.reference("to", b.To)
	return w.finish("moved")
}

// Removed is a removed block that forgets the objects of a resource, and destroys none.
type Removed struct {
	From string
	// Bare leaves out the lifecycle block, for an engine that does not accept it and never destroys.
	Bare bool
}

func (b Removed) String() string { return "a removed block for " + b.From }

// Text implements Block.
func (b Removed) Text() (string, error) {
	var w blockWriter
	w.reference("from", b.From)
	if !b.Bare {
		w.body.WriteString("\nlifecycle {\ndestroy = false\n}\n")
	}
	return w.finish("removed")
}

// Import is an import block. It has either an ID or an Identity, which is an object.
type Import struct {
	To       string
	ID       string
	Identity attr.Value
	Provider string // such as vault.eu; empty to use the resource's provider
}

func (b Import) String() string { return "an import block for " + b.To }

// Text implements Block.
func (b Import) Text() (string, error) {
	var w blockWriter
	if b.Provider != "" {
		w.reference("provider", b.Provider)
	}
	w.reference("to", b.To)
	switch {
	case b.ID != "" && b.Identity.IsNull():
		w.value("id", attr.String(b.ID))
	case b.ID == "" && b.Identity.Kind() == attr.KindObject:
		w.value("identity", b.Identity)
	default:
		return "", ErrInvalid.Errorf("an import needs either an ID or an identity")
	}
	return w.finish("import")
}

// Resource is a resource block. Attributes is an object, whose null fields are left out.
type Resource struct {
	Type, Name string
	Provider   string // such as vault.eu; empty for the default
	Attributes attr.Value
}

func (b Resource) String() string { return "a resource block for " + b.Type + "." + b.Name }

// Text implements Block.
func (b Resource) Text() (string, error) {
	var w blockWriter
	w.identifier(b.Type)
	w.identifier(b.Name)
	if b.Provider != "" {
		w.reference("provider", b.Provider)
	}
	for _, name := range b.Attributes.Keys() {
		if value := b.Attributes.Get(name); !value.IsNull() {
			w.value(name, value)
		}
	}
	return w.finish("resource " + Quote(b.Type) + " " + Quote(b.Name))
}

// Ignore is an ignore block of .tfrepair.hcl. Empty fields are left out.
type Ignore struct {
	Rule, Address string
	Attributes    []string
	Reason        string
	Until         time.Time // only the date is used
}

func (b Ignore) String() string {
	return "an ignore block for " + strings.TrimSpace(b.Rule+" "+b.Address)
}

// Text implements Block.
func (b Ignore) Text() (string, error) {
	if strings.TrimSpace(b.Reason) == "" {
		return "", ErrInvalid.Errorf("ignoring a finding needs a reason")
	}
	var w blockWriter
	w.optional("rule", b.Rule)
	w.optional("address", b.Address)
	if len(b.Attributes) > 0 {
		names := make([]attr.Value, len(b.Attributes))
		for i, name := range b.Attributes {
			names[i] = attr.String(name)
		}
		w.value("attributes", attr.List(names...))
	}
	w.optional("reason", b.Reason)
	if !b.Until.IsZero() {
		w.optional("until", b.Until.Format(time.DateOnly))
	}
	return w.finish("ignore")
}

// A blockWriter gathers a block's attributes, and the errors in them.
type blockWriter struct {
	body strings.Builder
	errs []error
}

func (w *blockWriter) identifier(name string) {
	if !isIdentifier(name) {
		w.errs = append(w.errs, ErrInvalid.Errorf("%q is not a valid name", name))
	}
}

func (w *blockWriter) reference(name, address string) {
	text, err := reference(address)
	w.set(name, text, err)
}

func (w *blockWriter) value(name string, value attr.Value) {
	text, err := literal(value)
	w.set(name, text, err)
}

func (w *blockWriter) optional(name, text string) {
	if text != "" {
		w.set(name, Quote(text), nil)
	}
}

func (w *blockWriter) set(name, text string, err error) {
	w.identifier(name)
	if err != nil {
		w.errs = append(w.errs, fmt.Errorf("%s: %w", name, err))
	}
	w.body.WriteString(name + " = " + text + "\n")
}

func (w *blockWriter) finish(header string) (string, error) {
	if err := errors.Join(w.errs...); err != nil {
		return "", err
	}
	return format(header + " {\n" + w.body.String() + "}\n"), nil
}
