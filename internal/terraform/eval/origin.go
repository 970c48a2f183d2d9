package eval

import (
	"slices"

	"tfrepair/internal/terraform/addrs"
)

// An Origin is an attribute that a value comes from, perhaps by way of other
// resources. Its Argument is the one at which the value finally arrives, and its
// Via covers the whole way there, with the resources on it.
type Origin struct {
	Flow
	// Intermediates are the resources and data sources that pass the value on.
	Intermediates []addrs.Address
}

// A TraceStep tells a Tracer what to do with a flow.
type TraceStep uint8

const (
	// SkipFlow leaves the flow out, with all that is upstream of it.
	SkipFlow TraceStep = iota
	// StopAtFlow reports the flow's source as an origin, and looks no further.
	StopAtFlow
	// FollowFlow reports it too, after the origins of what that source was given.
	FollowFlow
)

// A Tracer walks flows upstream. It evaluates each block on the way once, for
// any number of walks, and is not safe for concurrent use.
type Tracer struct {
	evaluator *Evaluator
	flows     map[addrs.Address][]Flow
}

// NewTracer returns a Tracer.
func (e *Evaluator) NewTracer() *Tracer { return &Tracer{e, map[addrs.Address][]Flow{}} }

// Origins returns the attributes that the flows come from, each by the first way
// that leads to it. decide is given each flow with the intermediate that it
// arrives at, which is the zero address for the flows that the walk starts from.
func (t *Tracer) Origins(flows []Flow, decide func(into addrs.Address, flow Flow) TraceStep) []Origin {
	w := originWalk{Tracer: t, decide: decide, seen: map[instanceAttribute]bool{}}
	for _, flow := range flows {
		w.visit(addrs.Address{}, flow, Origin{Flow: Flow{Argument: flow.Argument}})
	}
	return w.origins
}

type instanceAttribute struct {
	address   addrs.Address
	attribute string
}

type originWalk struct {
	*Tracer
	decide  func(addrs.Address, Flow) TraceStep
	seen    map[instanceAttribute]bool
	origins []Origin
}

// visit extends the way that has been walked so far by one flow.
func (w *originWalk) visit(into addrs.Address, flow Flow, way Origin) {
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
	w.origins = append(w.origins, way)
}

func (t *Tracer) flowsInto(addr addrs.Address) []Flow {
	flows, evaluated := t.flows[addr]
	if !evaluated {
		flows = t.evaluator.Configured(addr).Flows
		t.flows[addr] = flows
	}
	return flows
}

// passesOn reports whether what a resource is given as an argument comes out in an attribute.
func passesOn(addr addrs.Address, argument, attribute string) bool {
	return addr.Data || argument == attribute || addr.Type == "terraform_data" && argument == "input"
}
