package attr

import "github.com/zclconf/go-cty/cty"

type sensitiveMark struct{}

// SensitiveMark marks a cty value as sensitive.
var SensitiveMark = sensitiveMark{}

// Cty converts the value for HCL: lists become tuples, and sensitive parts
// carry SensitiveMark.
func (v Value) Cty() cty.Value {
	out := cty.NullVal(cty.DynamicPseudoType)
	switch v.kind {
	case KindNull:
	case KindUnknown:
		out = cty.DynamicVal
	case KindString:
		out = cty.StringVal(v.text)
	case KindNumber:
		out = cty.MustParseNumberVal(v.text) // only valid numbers are ever stored
	case KindBool:
		out = cty.BoolVal(v.True())
	case KindList:
		items := make([]cty.Value, len(v.items))
		for i, item := range v.items {
			items[i] = item.Cty()
		}
		out = cty.TupleVal(items)
	case KindObject:
		fields := make(map[string]cty.Value, len(v.fields))
		for name, field := range v.fields {
			fields[name] = field.Cty()
		}
		out = cty.ObjectVal(fields)
	}
	if v.sensitive {
		return out.Mark(SensitiveMark)
	}
	return out
}

// FromCty is the inverse of Cty. Marks other than SensitiveMark are dropped.
func FromCty(in cty.Value) Value {
	sensitive := in.HasMark(SensitiveMark)
	in, _ = in.Unmark()
	var out Value
	switch ty := in.Type(); {
	case !in.IsKnown(), in.RawEquals(cty.PositiveInfinity), in.RawEquals(cty.NegativeInfinity): // JSON has no infinity
		out = Unknown()
	case in.IsNull():
	case ty == cty.String:
		out = String(in.AsString())
	case ty == cty.Number:
		out = Value{kind: KindNumber, text: in.AsBigFloat().Text('f', -1)}
	case ty == cty.Bool:
		out = Bool(in.True())
	case ty.IsObjectType() || ty.IsMapType():
		out = Object(map[string]Value{})
		for name, field := range in.AsValueMap() {
			out.fields[name] = FromCty(field)
		}
	case in.CanIterateElements():
		out = List()
		for _, item := range in.AsValueSlice() {
			out.items = append(out.items, FromCty(item))
		}
	}
	out.sensitive = sensitive
	return out
}
