package adopt

import (
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
)

// An input is an argument whose value is unknown until another resource is applied.
type input struct {
	argument string
	output
	// arrived is set once an import or a recovery has made the value known.
	arrived bool
}

// An output is one attribute of one instance.
type output struct {
	from      addrs.Address
	attribute string
}

// providerArgument names the input of a resource whose provider has unknown settings.
const providerArgument = "provider"

// knownIn reports whether a plan has the output's value.
func (o output) knownIn(plan *tfplan.Plan) bool {
	if change := plan.Change(o.from); change != nil {
		return !change.After().Get(o.attribute).HasUnknown()
	}
	_, read := plan.Refreshed(o.from)
	return read
}

// An inputFinder traces unknown values back to the resources that they come from.
type inputFinder struct {
	*detect.Pass
	tracer    *eval.Tracer
	providers map[addrs.ProviderConfig][]input
}

func newInputFinder(pass *detect.Pass) inputFinder {
	return inputFinder{pass, pass.NewTracer(), map[addrs.ProviderConfig][]input{}}
}

func (f inputFinder) arguments(change *tfplan.Change, flows []eval.Flow) []input {
	var inputs []input
	for _, flow := range flows {
		if argument := flow.Argument[0]; change.After().Get(argument).HasUnknown() {
			inputs = append(inputs, f.inputs(argument, flow)...)
		}
	}
	return inputs
}

func (f inputFinder) provider(addr addrs.ProviderConfig) []input {
	if _, traced := f.providers[addr]; !traced {
		f.providers[addr] = f.inputs(providerArgument, f.Provider(addr).Flows...)
	}
	return f.providers[addr]
}

func (f inputFinder) inputs(argument string, flows ...eval.Flow) []input {
	return lists.Map(f.tracer.Trace(flows, f.whileUnknown), func(origin eval.TracedFlow) input {
		return input{argument: argument, output: output{origin.From, origin.Attribute}}
	})
}

// whileUnknown follows an unknown value through data sources, such as a policy document that is read only
// during apply because it names a new bucket.
func (f inputFinder) whileUnknown(into addrs.Address, flow eval.Flow) eval.TraceStep {
	switch {
	case f.Plan.Change(flow.From) == nil, output{flow.From, flow.Attribute}.knownIn(f.Plan):
		return eval.SkipFlow
	case !into.IsZero() && !f.Plan.Change(into).After().Get(flow.Argument[0]).HasUnknown():
		return eval.SkipFlow
	case flow.From.Data:
		return eval.FollowFlow
	}
	return eval.StopAtFlow
}

// unsettled returns the settings of the create's provider that are still unknown. The provider is not used
// until all are known, because it would connect to its default server.
func (x *search) unsettled(s *plannedCreate) []input {
	return slices.DeleteFunc(slices.Clone(s.inputs), func(in input) bool {
		return in.argument != providerArgument || in.knownIn(x.latest)
	})
}

// noteArrivedInputs marks the inputs that the latest plan has passed on to their creates.
func (x *search) noteArrivedInputs() {
	for _, s := range x.creates {
		for i, in := range s.inputs {
			s.inputs[i].arrived = in.arrived || x.latest.Change(s.addr) != nil && in.knownIn(x.latest)
		}
	}
}

// dropNullInputs stops the wait for an argument that has turned out to be null, as `exact ? var.name : null` may.
// The provider then computes the value, so every plan shows it as unknown.
func (x *search) dropNullInputs() {
	p := x.newProbe()
	for _, s := range lists.Where(x.creates, (*plannedCreate).open) {
		arrived := lists.Where(s.awaited(), func(in input) bool {
			return in.arrived && in.argument != providerArgument
		})
		// If the plan did not reach the create, it also lacks some of the resources that the block refers to.
		if len(arrived) == 0 || x.latest.Change(s.addr) == nil {
			continue
		}
		settings := p.settings(s.addr)
		for _, name := range lists.Distinct(lists.Map(arrived, func(in input) string { return in.argument })) {
			if settings.Get(name).IsNull() {
				s.settings = s.settings.With(name, attr.Value{})
				s.inputs = slices.DeleteFunc(s.inputs, func(in input) bool { return in.argument == name })
				s.noteGeneratedName()
			}
		}
	}
}
