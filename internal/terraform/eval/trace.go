package eval

import (
	"slices"

	"tfrepair/internal/terraform/addrs"
)

// A TracedFlow is an attribute that a value comes from, possibly through other resources. Its Argument is the argument
// that finally uses the value. Its Via lists the whole path, including the resources on it.
type TracedFlow struct {
	Flow
	// Intermediates are the resources and data sources that pass the value on.
	Intermediates []addrs.Address
}

// A TraceStep tells a Tracer what to do with a flow.
type TraceStep uint8

const (
	// SkipFlow skips the flow and everything that is upstream of it.
	SkipFlow TraceStep = iota
	// StopAtFlow reports the flow, and does not follow it further.
	StopAtFlow
	// FollowFlow first follows the flows into the flow's source, and then reports the flow.
	FollowFlow
)

// A Tracer follows flows upstream. It evaluates each block only once, for any number of traces. It is not safe for
// concurrent use.
type Tracer struct {
	evaluator *Evaluator
	flows     map[addrs.Address][]Flow
}

// NewTracer returns a Tracer.
func (e *Evaluator) NewTracer() *Tracer { return &Tracer{e, map[addrs.Address][]Flow{}} }

// Trace returns the attributes that the flows come from, each with the first path that leads to it. It calls decide
// for each flow, with the intermediate resource that uses the flow. For the initial flows, that address is zero.
func (t *Tracer) Trace(flows []Flow, decide func(into addrs.Address, flow Flow) TraceStep) []TracedFlow {
	w := traceWalk{Tracer: t, decide: decide, seen: map[instanceAttribute]bool{}}
	for _, flow := range flows {
		w.visit(addrs.Address{}, flow, TracedFlow{Flow: Flow{Argument: flow.Argument}})
	}
	return w.traced
}

type instanceAttribute struct {
	address   addrs.Address
	attribute string
}

type traceWalk struct {
	*Tracer
	decide func(addrs.Address, Flow) TraceStep
	seen   map[instanceAttribute]bool
	traced []TracedFlow
}

// visit extends the current path by one flow.
func (w *traceWalk) visit(into addrs.Address, flow Flow, way TracedFlow) {
	at := instanceAttribute{flow.From, flow.Attribute}
	step := w.decide(into, flow)
	if step == SkipFlow || w.seen[at] {
		return
	}
	w.seen[at] = true
	way.From, way.Attribute, way.Via = flow.From, flow.Attribute, slices.Concat(flow.Via, way.Via)
	if step == FollowFlow {
		through := way
		through.Via = slices.Concat([]string{flow.From.String()}, way.Via)
		through.Intermediates = slices.Concat([]addrs.Address{flow.From}, way.Intermediates)
		for _, upstream := range w.flowsInto(flow.From) {
			if passesOn(flow.From, upstream.Argument[0], flow.Attribute) {
				w.visit(flow.From, upstream, through)
			}
		}
	}
	w.traced = append(w.traced, way)
}

func (t *Tracer) flowsInto(addr addrs.Address) []Flow {
	flows, evaluated := t.flows[addr]
	if !evaluated {
		flows = t.evaluator.Configured(addr).Flows
		t.flows[addr] = flows
	}
	return flows
}

// passesOn reports whether the value of a resource's argument appears in one of its attributes.
func passesOn(addr addrs.Address, argument, attribute string) bool {
	return addr.Data || argument == attribute || addr.Type == "terraform_data" && argument == "input"
}
