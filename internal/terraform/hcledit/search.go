package hcledit

import (
	"tfrepair/internal/attr"
)

// Data is a data block. Arguments is an object.
type Data struct {
	Type, Name string
	Provider   string // such as aws or aws.eu
	Arguments  attr.Value
	Blocks     bool // an argument that is a list of objects is written as blocks
}

func (b Data) String() string { return "a data block for " + b.Type + "." + b.Name }

// Text implements Block.
func (b Data) Text() (string, error) {
	var w blockWriter
	w.reference("provider", b.Provider)
	for _, name := range b.Arguments.Keys() {
		value := b.Arguments.Get(name)
		if b.Blocks && value.Kind() == attr.KindList && value.Get("0").Kind() == attr.KindObject {
			w.blocks(name, value.Items())
		} else {
			w.value(name, value)
		}
	}
	return w.finish("data " + Quote(b.Type) + " " + Quote(b.Name))
}

// List is a list block of a .tfquery.hcl file, which asks for whole objects.
// Config is an object.
type List struct {
	Type, Name string
	Provider   string // such as aws or aws.eu
	Config     attr.Value
	Limit      int64
}

func (b List) String() string { return "a list block for " + b.Type + "." + b.Name }

// Text implements Block.
func (b List) Text() (string, error) {
	var w blockWriter
	w.reference("provider", b.Provider)
	w.value("include_resource", attr.Bool(true))
	w.value("limit", attr.Int(b.Limit))
	if b.Config.Len() > 0 {
		w.blocks("config", []attr.Value{b.Config})
	}
	return w.finish("list " + Quote(b.Type) + " " + Quote(b.Name))
}

func (w *blockWriter) blocks(kind string, objects []attr.Value) {
	w.identifier(kind)
	for _, object := range objects {
		w.body.WriteString(kind + " {\n")
		w.values(object)
		w.body.WriteString("}\n")
	}
}

func (w *blockWriter) values(object attr.Value) {
	for _, name := range object.Keys() {
		w.value(name, object.Get(name))
	}
}
