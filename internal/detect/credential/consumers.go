package credential

import (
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
}

// findConsumers evaluates only the resources that depend on some credential, once each.
func (s *credentialIndex) findConsumers() map[*credential]*secretConsumers {
	var sources []addrs.Address
	for _, c := range s.credentials {
		sources = append(sources, c.address)
		if c.stored != nil {
			sources = append(sources, c.stored.Address) // which dependents record, while a move is pending
		}
	}
	found := map[*credential]*secretConsumers{}
	for _, consumer := range s.DirectConsumers(sources, eval.StoredResources|eval.RootOutputs) {
		for _, c := range s.secretsKeptBy(consumer) {
			if found[c] == nil {
				found[c] = &secretConsumers{}
			}
			if consumer.Output != "" {
				found[c].outputs = append(found[c].outputs, "output "+strconv.Quote(consumer.Output))
			} else {
				found[c].resources = append(found[c].resources, consumer.Resource.String())
			}
		}
	}
	return found
}

// secretsKeptBy lists the credentials whose old secret a consumer would keep. A
// data source is read again, and an intermediate is applied with the credential.
func (s *credentialIndex) secretsKeptBy(consumer eval.Consumer) []*credential {
	var kept []*credential
	for _, flow := range consumer.Flows {
		c := s.byAddress[flow.From]
		if c == nil || !c.isSecret(flow.Attribute) || slices.Contains(kept, c) {
			continue
		}
		if !consumer.Resource.Data && !slices.Contains(c.intermediates(), consumer.Resource) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (h *secretConsumers) evidence() string {
	return "its secret is also in " + list(slices.Concat(h.resources, h.outputs))
}

// afterwards names every consumer, however many: each is something to put right.
func (h *secretConsumers) afterwards() string {
	var resources, outputs string
	if len(h.resources) > 0 {
		resources = "The old secret stays in " + words.And(h.resources) + " until the next full apply."
	}
	if len(h.outputs) > 0 {
		outputs = "Whatever has read " + words.And(h.outputs) +
			" still holds the old secret, and must read it again after a full apply."
	}
	return sentences(resources, outputs)
}
