package eval

import (
	"maps"
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A ConsumerKind is a kind of block that can use a value. Callers combine the kinds that they need with |, because each
// kind costs an evaluation of its blocks.
type ConsumerKind uint8

const (
	// StoredResources are the instances in state, data sources included.
	StoredResources ConsumerKind = 1 << iota
	// PlannedResources are the instances that the plan changes.
	PlannedResources
	// ProviderConfigs are the provider configurations.
	ProviderConfigs
	// RootOutputs are the outputs of the root module.
	RootOutputs
)

// A Consumer is a block whose arguments are computed from certain resource instances.
type Consumer struct {
	// Exactly one of these three fields names the consumer.
	Resource addrs.Address
	Provider addrs.ProviderConfig
	Output   string
	// Flows says which attributes of those instances the block uses, and in which arguments.
	Flows []Flow
}

// DirectConsumers lists the blocks that use a value of the sources with no other resource in between: first resources,
// then providers, then outputs.
func (e *Evaluator) DirectConsumers(sources []addrs.Address, kinds ConsumerKind) []Consumer {
	set := lists.Set(sources)
	return append(e.resourceConsumers(set, kinds, nil), e.finalConsumers(set, kinds)...)
}

// TransitiveConsumers is like DirectConsumers, but also follows the value through the resources that use it. Each
// consumer is listed once, with the flows through which the value first reaches it.
func (e *Evaluator) TransitiveConsumers(sources []addrs.Address, kinds ConsumerKind) []Consumer {
	var all []Consumer
	reached := lists.Set(sources)
	for {
		next := e.resourceConsumers(reached, kinds, reached)
		if len(next) == 0 {
			return append(all, e.finalConsumers(reached, kinds)...)
		}
		for _, consumer := range next {
			reached[consumer.Resource] = true
		}
		all = append(all, next...)
	}
}

// Consumers lists the managed resources in state that store a value computed from the given instances, directly or
// through other resources. A resource that depends on them only through its provider configuration stores no such
// value.
func (e *Evaluator) Consumers(sources []addrs.Address) []addrs.Address {
	var managed []addrs.Address
	for _, consumer := range e.TransitiveConsumers(sources, StoredResources) {
		if !consumer.Resource.Data {
			managed = append(managed, consumer.Resource)
		}
	}
	return managed
}

type addressSet = map[addrs.Address]bool

func (e *Evaluator) resourceConsumers(sources addressSet, kinds ConsumerKind, skip addressSet) []Consumer {
	if len(sources) == 0 {
		return nil
	}
	var candidates []addrs.Address
	if kinds&StoredResources != 0 {
		candidates = e.storedDependents(sources)
	}
	if kinds&PlannedResources != 0 {
		for _, change := range e.Plan.Active() {
			candidates = append(candidates, change.Address)
		}
	}
	var consumers []Consumer
	seen := addressSet{}
	for _, addr := range candidates {
		if !skip[addr] && !seen[addr] {
			seen[addr] = true
			consumers = appendConsumer(consumers, Consumer{Resource: addr}, e.Configured(addr), sources)
		}
	}
	return consumers
}

// storedDependents lists the objects in state whose recorded dependencies include a source, so that not every block
// must be evaluated. It also lists every data source, because the state records no dependencies for them.
func (e *Evaluator) storedDependents(sources addressSet) []addrs.Address {
	blocks := map[string]bool{}
	for source := range sources {
		blocks[source.Block().String()] = true
	}
	isSource := func(block string) bool { return blocks[block] }
	var dependents []addrs.Address
	for _, object := range e.State.Objects {
		if object.Address.Data || slices.ContainsFunc(object.Dependencies, isSource) {
			dependents = append(dependents, object.Address)
		}
	}
	return dependents
}

// finalConsumers lists the consuming providers and outputs. They do not pass a value on.
func (e *Evaluator) finalConsumers(sources addressSet, kinds ConsumerKind) []Consumer {
	var consumers []Consumer
	if kinds&ProviderConfigs != 0 {
		for _, provider := range e.Providers() {
			consumers = appendConsumer(consumers, Consumer{Provider: provider}, e.Provider(provider), sources)
		}
	}
	if kinds&RootOutputs != 0 {
		for _, name := range slices.Sorted(maps.Keys(e.Config.Root.Outputs)) {
			consumers = appendConsumer(consumers, Consumer{Output: name}, e.Output(name), sources)
		}
	}
	return consumers
}

// appendConsumer adds the candidate if its block uses any of the sources.
func appendConsumer(consumers []Consumer, candidate Consumer, block Block, sources addressSet) []Consumer {
	candidate.Flows = lists.Where(block.Flows, func(flow Flow) bool { return sources[flow.From] })
	if len(candidate.Flows) == 0 {
		return consumers
	}
	return append(consumers, candidate)
}
