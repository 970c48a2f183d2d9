package adopt

import (
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
)

// An input is an argument whose value waits for another resource to be applied.
type input struct {
	argument string
	output
}

// An output is one attribute of one instance.
type output struct {
	from      addrs.Address
	attribute string
}

// providerArgument is the input of a resource whose provider's settings wait.
const providerArgument = "provider"

// knownIn reports whether a plan has the output's value.
func (o output) knownIn(plan *tfplan.Plan) bool {
	if change := plan.Change(o.from); change != nil {
		return !change.After().Get(o.attribute).HasUnknown()
	}
	_, read := plan.Refreshed(o.from)
	return read
}

// A tracer follows unknown values back to the resources that they wait for.
type tracer struct {
	*detect.Pass
	reads     map[addrs.Address][]input
	providers map[addrs.ProviderConfig][]input
}

func newTracer(pass *detect.Pass) tracer {
	return tracer{pass, map[addrs.Address][]input{}, map[addrs.ProviderConfig][]input{}}
}

func (t tracer) arguments(change *tfplan.Change, flows []eval.Flow) []input {
	var inputs []input
	for _, flow := range flows {
		if argument := flow.Argument[0]; change.After().Get(argument).HasUnknown() {
			inputs = append(inputs, t.follow(argument, flow)...)
		}
	}
	return inputs
}

func (t tracer) provider(addr addrs.ProviderConfig) []input {
	if _, traced := t.providers[addr]; !traced {
		t.providers[addr] = nil
		for _, flow := range t.Provider(addr).Flows {
			t.providers[addr] = append(t.providers[addr], t.follow(providerArgument, flow)...)
		}
	}
	return t.providers[addr]
}

// follow looks through data sources, such as a policy document that is read only
// after apply because it names a new bucket.
func (t tracer) follow(argument string, flow eval.Flow) []input {
	source, origin := t.Plan.Change(flow.From), output{flow.From, flow.Attribute}
	if source == nil || origin.knownIn(t.Plan) {
		return nil
	}
	if _, traced := t.reads[flow.From]; flow.From.Data && !traced {
		t.reads[flow.From] = nil
		t.reads[flow.From] = t.arguments(source, t.Configured(flow.From).Flows)
	}
	inputs := append(slices.Clone(t.reads[flow.From]), input{output: origin})
	for i := range inputs {
		inputs[i].argument = argument
	}
	return inputs
}

// unsettled returns the settings of the suspect's provider that are still unknown.
// Until there are none it is not asked, for it would fall back on its default server.
func (x *search) unsettled(s *suspect) []input {
	return slices.DeleteFunc(slices.Clone(s.inputs), func(in input) bool { return in.argument != providerArgument || in.knownIn(x.latest) })
}
