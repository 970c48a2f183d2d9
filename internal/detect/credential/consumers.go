package credential

import (
	"maps"
	"slices"
	"strconv"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/words"
)

// secretConsumers are the other places in a root that keep a credential's secret.
type secretConsumers struct {
	resources []string
	outputs   []string
	// commands are the provisioners and actions, which may have copied the secret anywhere.
	commands []string
}

type consumerIndex map[*credential]*secretConsumers

func (found consumerIndex) of(c *credential) *secretConsumers {
	if found[c] == nil {
		found[c] = &secretConsumers{}
	}
	return found[c]
}

const consumerKinds = eval.StoredResources | eval.RootOutputs

// findConsumers evaluates only the resources that depend on some credential, once each.
func (s *credentialIndex) findConsumers() consumerIndex {
	var sources []addrs.Address
	for _, c := range s.credentials {
		sources = append(sources, c.address)
		if c.stored != nil {
			sources = append(sources, c.stored.Address) // dependents record this address while a move is pending
		}
	}
	found := consumerIndex{}
	// A data source is read again, and an intermediate is applied with the credential. Neither
	// keeps an old secret, but both pass the secret on to other resources.
	passedOn := map[addrs.Address][]*credential{}
	for len(sources) > 0 {
		var next []addrs.Address
		for _, consumer := range s.DirectConsumers(sources, consumerKinds) {
			addr := consumer.Resource
			for _, c := range s.secretsIn(consumer.Flows, passedOn) {
				switch {
				case consumer.Output != "":
					addOnce(&found.of(c).outputs, "output "+strconv.Quote(consumer.Output))
				case !addr.Data && !slices.Contains(c.intermediates(), addr):
					addOnce(&found.of(c).resources, addr.String())
				case !slices.Contains(passedOn[addr], c):
					passedOn[addr], next = append(passedOn[addr], c), append(next, addr)
				}
			}
		}
		sources = next
	}
	commands := s.commandFlows()
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		for _, c := range s.secretsIn(commands[name], passedOn) {
			addOnce(&found.of(c).commands, name)
		}
	}
	return found
}

func addOnce(names *[]string, name string) {
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}

// commandFlows returns the inputs of the provisioners and actions of the applied resources and modules, by name.
func (s *credentialIndex) commandFlows() map[string][]eval.Flow {
	flows, modules := map[string][]eval.Flow{}, map[addrs.Module]bool{"": true}
	for _, object := range s.State.Managed() {
		modules[object.Address.Module] = true
		for _, provisioner := range s.Provisioners(object.Address) {
			name := "the provisioner of " + object.Address.String()
			flows[name] = append(flows[name], provisioner.Flows...)
		}
	}
	for addr := range modules {
		if module := s.Config.Module(addr); module != nil {
			for label := range module.Actions {
				name := "action." + label.Type + "." + label.Name
				flows[addr.Qualify(name)] = s.Action(addr, label).Flows
			}
		}
	}
	return flows
}

// secretsIn lists the credentials whose secret the flows contain, directly or through a resource that passes it on.
func (s *credentialIndex) secretsIn(flows []eval.Flow, passedOn map[addrs.Address][]*credential) []*credential {
	var found []*credential
	for _, flow := range flows {
		found = append(found, passedOn[flow.From]...)
		if c := s.byAddress[flow.From]; c != nil && c.isSecret(flow.Attribute) {
			found = append(found, c)
		}
	}
	return found
}

func (c *secretConsumers) evidence() string {
	return "its secret is also in " + list(slices.Concat(c.resources, c.commands, c.outputs))
}

// afterwards names every consumer, however many there are, because the user must update each one.
func (c *secretConsumers) afterwards() string {
	var resources, commands, outputs string
	if len(c.resources) > 0 {
		resources = "The old secret stays in " + words.And(c.resources) + " until the next full apply."
	}
	if len(c.commands) > 0 {
		commands = "Any system that received the old secret from " + words.And(c.commands) + " gets the new secret " +
			"only when that command runs again."
	}
	if len(c.outputs) > 0 {
		outputs = "Any system that has read " + words.And(c.outputs) + " still has the old secret, and must read the " +
			"output again after a full apply."
	}
	return sentences(resources, commands, outputs)
}
